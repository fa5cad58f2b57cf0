//! The engine's board against the rules, and its reading against positions whose answers are known.

use arena_games::go::{Go, GoOptions, Ko};
use arena_games::{Cell, Game, Move, Seat};
use rand::SeedableRng;

use super::board::{Board, Colour};
use super::points::Point;
use super::{patterns, playout};
use crate::Rng;
use crate::knowledge::lead;

/// Black (`X`) is to move. Returns the board, and the points of the drawing that are marked `a` and `b`.
fn drawn(text: &str) -> (Board, [Point; 2]) {
    let size = text.split_whitespace().count() as u8;
    let mut options = GoOptions::default();
    (options.size, options.first) = (size, Some(Seat::One));
    let empty = Go::new(&options).unwrap();
    let marked = |wanted| {
        let marks = (0..).zip(text.split_whitespace().flat_map(str::chars));
        marks
            .filter(move |&(_, mark)| mark == wanted)
            .map(|(nth, _): (u8, _)| Move::at(nth % size, nth / size))
    };
    [options.black, options.white] =
        ['X', 'O'].map(|mark| marked(mark).map(|mv| empty.notation(mv)).collect());
    let board = Board::new(&Go::new(&options).unwrap(), &[]);
    let points = ['a', 'b'].map(|mark| board.point(marked(mark).next().unwrap_or(Move::PASS)));
    (board, points)
}

fn assert_agrees(board: &Board, rules: &Go) {
    let (ownership, counts_for) = (rules.ownership(), board.counts_for());
    for (point, &owner) in board.points().zip(ownership.rows().flatten()) {
        let mv = board.move_at(point);
        assert_eq!(board.colour(point), rules.stone(mv).map_or(Colour::Empty, Colour::from));
        for seat in Seat::BOTH {
            assert_eq!(counts_for(point, seat.into()), owner == Cell::Piece(seat));
        }
        let around = board.around(point).map(|near| board.colour(near));
        assert_eq!(
            board.surroundings(point),
            around.iter().rev().fold(0, |code, &near| code << 2 | near as u16)
        );
        let own = around.iter().filter(|&&near| near == board.mover).count();
        assert_eq!(usize::from(board.stones_around(point, board.mover)), own);
    }
    for &point in board.empties() {
        let mv = board.move_at(point);
        assert_eq!(board.is_legal(point), rules.check(mv).is_ok());
        assert_eq!(board.is_eye(point), rules.is_eye(mv, rules.turn()));
        if board.is_legal(point) {
            assert_eq!(board.self_atari(point).is_some(), rules.self_atari_size(mv) > 0);
        }
    }
    for group in rules.groups() {
        let stone = board.point(group.stones[0]);
        let ours = board.group(stone);
        assert_eq!(
            ours.liberties.iter().map(|point| board.move_at(point)).collect::<Vec<_>>(),
            group.liberties
        );
        assert_eq!(
            [ours.liberty_count, ours.size].map(usize::from),
            [group.liberties.len(), group.stones.len()]
        );
        assert_eq!(board.group_stones(stone).count(), group.stones.len());
    }
    assert_eq!(
        board.groups_in_atari().count(),
        rules.groups().filter(|group| group.liberties.len() == 1).count()
    );
    assert_eq!(
        board.empties().len(),
        board.points().filter(|&point| board.colour(point) == Colour::Empty).count()
    );
    assert_eq!(f64::from(board.lead()), lead(rules));
}

#[test]
fn the_board_agrees_with_the_rules_in_random_games_and_in_playouts() {
    let mut rng = Rng::seed_from_u64(1);
    for (size, handicap, games) in [(5, 0, 40), (6, 0, 10), (9, 3, 10), (19, 9, 2)] {
        for game in 0..games {
            let mut options = GoOptions::default();
            (options.size, options.handicap, options.ko) = (size, handicap, Ko::Simple);
            let mut rules = Go::new(&options).unwrap();
            let mut board = Board::new(&rules, &[]);
            let mut planned = Vec::new();
            if game % 2 == 0 {
                playout::play_out(&mut board.clone(), &mut rng, |point| planned.push(board.move_at(point)));
            }
            let mut planned = planned.into_iter();
            while let Some(mv) = planned.next().or_else(|| rules.random_move(&mut rng)) {
                assert_agrees(&board, &rules);
                assert_eq!(rules.check(mv), Ok(()));
                rules.play_unchecked(mv);
                board.play(board.point(mv));
                assert_eq!(board.is_over(), rules.is_over());
                assert_eq!(Board::new(&rules, &[]).lead(), board.lead());
            }
        }
    }
}

#[test]
fn a_ladder_works_unless_a_stone_breaks_it() {
    for (last_rows, works) in [("....... .......", true), (".....O. .......", false)] {
        let (board, [atari, way_out]) =
            drawn(&format!("....... .XX.... XOb.... .a..... ....... {last_rows}"));
        let stone = way_out - 1;
        assert_eq!(board.starts_ladder(stone, atari), works);
        assert_eq!(board.after(atari).can_run(stone), !works);
    }
}

#[test]
fn the_vital_point_is_found_in_dead_shapes_only() {
    let cases = [
        "ba.O. OOOO. ..... ..... .....",
        "ba.O. O.OO. OOO.. ..... .....",
        "ba.O. ..OO. OOO.. ..... .....",
        "b.O.. .a.O. O.O.. .O... .....",
    ];
    for case in cases {
        let (board, [vital, inside]) = drawn(case);
        assert_eq!(board.vital_point(inside), Some(vital), "{case}");
    }
    // Four in a row and six in a block live, and a space with a stone of the mover's is not enclosed.
    for case in
        ["b...O OOOOO ..... ..... .....", "b..O. ...O. OOOO. ..... .....", "b..X. OOOO. ..... ..... ....."]
    {
        let (board, [_, inside]) = drawn(case);
        assert_eq!(board.vital_point(inside), None, "{case}");
    }
}

#[test]
fn a_cut_is_urgent_in_any_orientation_unless_it_is_protected() {
    let cases = [
        ("..... .XO.. .Oa.. ..... .....", 4),
        ("..... ..... ..aO. ..OX. .....", 4),
        ("..... ..OX. ..aO. ..... .....", 4),
        ("..... .XO.. .OaO. ..... .....", 0),
        ("..... ..... ..a.. ..... .....", 0),
    ];
    for (case, urgency) in cases {
        let (board, [point, _]) = drawn(case);
        assert_eq!(patterns::urgency(&board, point), urgency, "{case}");
    }
}
