//! Each tuned part, held against the rules or a slow and plain version of itself.

use arena_games::othello::Othello;
use arena_games::{BySeat, Game, Move, Seat};
use clap::Parser;
use rand::SeedableRng;

use super::board::{Board, Square, WIPE_OUT, as_move, squares};
use super::evaluation::{DISC, Evaluation};
use super::midgame::INFINITY;
use super::moves::Moves;
use super::patterns::{Patterns, SHAPES, as_set, first_weight, images};
use super::search::{Search, Tables};
use super::table::{Entry, Key, Table};
use super::training::OthelloTraining;
use super::{OthelloEngine, stability};
use crate::engines::cpu::{Portable, with_best_cpu};
use crate::{Clock, Effort, Rng};

/// The unfinished positions of some random games.
fn positions(games: u64) -> impl Iterator<Item = Othello> {
    (0..games).flat_map(|seed| {
        let mut rng = Rng::seed_from_u64(seed);
        let next = move |position: &Othello| Some(position.after(position.random_move(&mut rng)?));
        std::iter::successors(Some(Othello::default()), next).filter(|position| position.outcome().is_none())
    })
}

fn boards(games: u64) -> impl Iterator<Item = Board> {
    positions(games).map(|position| Board::of(&position))
}

/// What a move flips, found square by square.
fn plain_flips(board: Board, square: Square) -> u64 {
    let along = |(dx, dy): (i8, i8)| {
        let (mut x, mut y, mut run) = (square as i8 % 8 + dx, square as i8 / 8 + dy, 0);
        while (0..8).contains(&x) && (0..8).contains(&y) && board.empty() >> (8 * y + x) & 1 == 0 {
            if board.own >> (8 * y + x) & 1 == 1 {
                return run;
            }
            (run, x, y) = (run | 1 << (8 * y + x), x + dx, y + dy);
        }
        0
    };
    (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))).map(along).sum()
}

fn plain_children(board: Board) -> impl Iterator<Item = Board> {
    let moves = squares(board.empty()).map(move |square| (square, plain_flips(board, square)));
    moves.filter(|&(_, flips)| flips != 0).map(move |(square, flips)| board.played(square, flips))
}

/// Minimax that prunes nothing, on the evaluation's scale.
fn plain_value(board: Board, depth: u32) -> i32 {
    if depth == 0 {
        return Evaluation::trained().of(Portable, board);
    }
    match plain_children(board).map(|child| -plain_value(child, depth - 1)).max() {
        Some(value) => value,
        None if plain_children(board.passed()).next().is_some() => -plain_value(board.passed(), depth),
        None => DISC * board.final_score(),
    }
}

fn plain_score(board: Board) -> i32 {
    plain_value(board, u32::MAX) / DISC
}

fn unlimited() -> Effort {
    Effort::new(&Clock::default())
}

#[test]
fn moves_and_flips_are_those_found_square_by_square() {
    fn check(cpu: impl Moves, board: Board) {
        let mut moves = 0;
        for square in squares(board.empty()) {
            assert_eq!(cpu.flips(board, square), plain_flips(board, square), "{square} on {board:x?}");
            moves |= u64::from(plain_flips(board, square) != 0) << square;
        }
        assert_eq!(cpu.moves(board), moves, "{board:x?}");
    }
    for board in boards(300) {
        check(Portable, board);
        with_best_cpu!(cpu => check(cpu, board));
    }
}

#[test]
fn patterns_are_those_read_square_by_square() {
    for board in boards(20) {
        let digit =
            |&square: &Square| (board.own >> square & 1) as usize + 2 * (board.other >> square & 1) as usize;
        let (mut expected, mut seen) = (Vec::new(), Vec::new());
        for (nth, shape) in SHAPES.into_iter().enumerate() {
            for image in images(shape) {
                if !seen.contains(&as_set(&image)) {
                    seen.push(as_set(&image));
                    expected
                        .push(first_weight(nth) + image.iter().rev().fold(0, |sum, at| 3 * sum + digit(at)));
                }
            }
        }
        let mut features = Vec::new();
        with_best_cpu!(cpu => Patterns::get().for_each_feature(cpu, board, [0, 0], |at| features.push(at)));
        assert_eq!(features[..expected.len()], expected, "{board:x?}");
    }
}

#[test]
fn a_turned_board_has_the_same_value() {
    let all: Vec<Square> = (0..64).collect();
    for board in boards(10) {
        for image in images(&all) {
            let turned = |discs| squares(discs).map(|square| 1 << image[usize::from(square)]).sum();
            let turned = Board { own: turned(board.own), other: turned(board.other) };
            assert_eq!(plain_value(turned, 0), plain_value(board, 0), "{board:x?}");
        }
    }
}

#[test]
fn no_way_of_playing_on_flips_a_stable_disc() {
    fn keeps(board: Board, own: u64, other: u64, passed: bool) -> bool {
        board.own & own == own
            && board.other & other == other
            && plain_children(board).all(|child| keeps(child, other, own, false))
            && (passed || keeps(board.passed(), other, own, true))
    }
    let mut found = 0;
    for board in boards(100).filter(|board| board.empties() == 5) {
        let stable = stability::stable(board.own, board.empty());
        assert!(keeps(board, stable, 0, false), "{board:x?}");
        found += stable.count_ones();
    }
    assert!(found > 500, "only {found} stable discs");
}

#[test]
fn estimates_that_cut_no_corners_are_those_of_minimax() {
    let (mut tables, effort) = (Tables::new(), unlimited());
    tables.make_room_to_estimate(6);
    let mut search = Search::new(Portable, Evaluation::trained(), &tables, &effort);
    search.selective = false;
    for (board, depth) in boards(4).zip([1, 2, 3, 4].into_iter().cycle()) {
        assert_eq!(search.value(board, depth, -INFINITY, INFINITY).unwrap(), plain_value(board, depth));
    }
}

#[test]
fn every_bound_holds_the_score_of_minimax() {
    let (mut tables, effort) = (Tables::new(), unlimited());
    tables.make_room_to_solve(10);
    for board in boards(60).filter(|board| board.empties() <= 9) {
        let score = plain_score(board);
        for alpha in (1 - WIPE_OUT..WIPE_OUT).step_by(6).chain([score - 1, score + 1]) {
            let prove = |cpu| Search::new(cpu, Evaluation::trained(), &tables, &effort).prove(board, alpha);
            let (bound, _) = prove(Portable).unwrap();
            let holds = if score > alpha {
                alpha < bound && bound <= score
            } else {
                (score..=alpha).contains(&bound)
            };
            assert!(holds, "{bound} for {score} at {alpha} on {board:x?}");
        }
    }
}

#[test]
fn threads_change_no_score_and_the_best_move_reaches_it() {
    let [mut alone, mut shared] = [1, 3].map(|threads| OthelloEngine::solver(threads.try_into().unwrap()));
    for position in positions(30).filter(|position| Board::of(position).empties() == 17) {
        let solution = shared(&position, &unlimited()).unwrap();
        assert_eq!(solution.score, alone(&position, &unlimited()).unwrap().score);
        let next = position.after(solution.best.unwrap());
        let sign = if next.turn() == position.turn() { 1 } else { -1 };
        assert_eq!(solution.score, sign * alone(&next, &unlimited()).unwrap().score);
    }
}

#[test]
fn a_mover_who_must_pass_or_is_wiped_out_has_a_solution() {
    let mut solve = OthelloEngine::solver(1.try_into().unwrap());
    let mut solution = |own, other| {
        let found =
            solve(&Othello::from_discs(BySeat(own, other), Seat::One).unwrap(), &unlimited()).unwrap();
        (found.score, found.best)
    };
    assert_eq!(solution(0b01, 0b10), (64, Some(as_move(2))));
    assert_eq!(solution(0b10, 0b01), (-64, Some(Move::PASS)));
    assert_eq!(solution(0, 0b11), (-64, None));
}

#[test]
fn the_portable_path_searches_the_very_same_nodes() {
    fn examine(cpu: impl Moves, board: Board) -> impl PartialEq + std::fmt::Debug + 'static {
        let effort = Effort::of_nodes(50_000, &Clock::default());
        let (guess, bounds) = OthelloEngine::new(1).examine(cpu, board, &effort);
        (
            guess.moves,
            guess.value,
            bounds.map(|bounds| (bounds.lower, bounds.upper, bounds.best)),
            effort.nodes(),
        )
    }
    for board in boards(2) {
        assert_eq!(
            format!("{:?}", examine(Portable, board)),
            with_best_cpu!(cpu => format!("{:?}", examine(cpu, board)))
        );
    }
}

#[test]
fn a_table_keeps_its_entries_as_it_grows_and_confuses_none() {
    let mut table = Table::new();
    table.grow(12);
    let entry = |board: Board| Entry::new(board.final_score(), -INFINITY, INFINITY, 0, board.empties());
    let (stored, unseen): (Vec<_>, Vec<_>) = boards(20).partition(|board| board.empties() % 2 == 0);
    for &board in &stored {
        table.put(Key::of(board), entry(board));
    }
    table.grow(14);
    assert!(stored.iter().all(|&board| table.get(Key::of(board)) == Some(entry(board))));
    assert!(unseen.iter().all(|&board| table.get(Key::of(board)).is_none()));
}

#[test]
fn training_learns_and_a_seed_repeats_it() {
    let train = |seed| {
        let training =
            OthelloTraining::parse_from(["", "--rounds=2", "--games=300", "--seed", seed, "unused"]);
        training.rounds().collect::<Vec<_>>()
    };
    let rounds = train("1");
    assert!(rounds == train("1") && rounds != train("2"));
    let learnt = Evaluation::new(rounds[1].0.as_slice().try_into().unwrap());
    let misses = boards(200).filter(|board| board.empties() == 6).map(|board| {
        let score = DISC * plain_score(board);
        [score.pow(2), (score - learnt.of(Portable, board)).pow(2)]
    });
    let [untrained, trained] = misses.fold([0, 0], |sums, miss| [sums[0] + miss[0], sums[1] + miss[1]]);
    assert!(2 * trained < untrained, "{trained} against {untrained}");
}
