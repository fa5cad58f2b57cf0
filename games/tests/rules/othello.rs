use arena_games::othello::Othello;
use arena_games::{BySeat, Game, Illegal, Move, MoveError, Outcome, Seat};
use serde_json::json;

use crate::grid::{self, DIRECTIONS, Grid, Point};
use crate::{field, objection, played, reference, rng};

fn drawn(text: &str, turn: Seat) -> Othello {
    let grid = grid::drawn(text);
    let discs = |seat| grid::points(&grid, Some(seat)).map(|(y, x)| 1 << (8 * y + x)).sum();
    Othello::from_discs(BySeat::from_fn(discs), turn).unwrap()
}

#[test]
fn the_start_is_as_si2_agents_expect_it() {
    let game = played("othello", "");
    let expected = "........ ........ ........ ...OX... ...XO... ........ ........ ........";
    assert_eq!(grid::of(&game.snapshot().board), grid::drawn(expected));
    assert_eq!(field(&game, "valid_actions"), json!([[3, 2], [2, 3], [5, 4], [4, 5]]));
    assert_eq!(field(&game, "score"), json!([2, 2]));
}

#[test]
fn an_illegal_move_is_told_why() {
    let game = played("othello", "");
    assert_eq!(objection(&game, "d4"), Some(Illegal::OCCUPIED));
    assert_eq!(objection(&game, "a1"), Some(Illegal::NO_FLIP));
    assert_eq!(objection(&game, "i1"), Some(Illegal::OFF_BOARD));
    assert_eq!(objection(&game, "pass"), Some(Illegal::NEEDLESS_PASS));
}

#[test]
fn thirty_two_discs_each_is_a_draw() {
    let position = drawn(
        "XXXXXXXX
         XXXXXXXX
         XXXXXXXX
         XXXXXXXX
         OOOOOOOO
         OOOOOOOO
         OOOOOOOO
         OOOOOOOO",
        Seat::One,
    );
    assert_eq!(position.outcome(), Some(Outcome::Draw));
}

#[test]
fn wiping_a_side_out_ends_the_game() {
    let game = played("othello", "d3 c3 b3 d2 e1 d6 d7 e3 f4");
    assert_eq!(game.outcome(), Some(Outcome::Win(Seat::One)));
    assert_eq!(field(&game, "score"), json!([13, 0]));
    assert_eq!(game.snapshot().skipped, None);
}

#[test]
fn a_side_can_be_skipped_twice_running() {
    let mut position = drawn(
        "XO......
         ........
         XO......
         ........
         XO......
         ........
         ........
         ........",
        Seat::One,
    );
    for y in [0, 2] {
        position.play(Move::at(2, y)).unwrap();
        assert_eq!(position.legal_moves().collect::<Vec<_>>(), [Move::PASS]);
        position.play(Move::PASS).unwrap();
    }
    position.play(Move::at(2, 4)).unwrap();
    assert_eq!(position.outcome(), Some(Outcome::Win(Seat::One)));
}

#[test]
fn a_forced_pass_keeps_the_turn_and_may_be_written_or_not() {
    let moves = "d3 c3 b3 b2 f5 a3 a1 c1";
    let game = played("othello", moves);
    assert_eq!((game.turn(), game.snapshot().skipped), (Seat::Two, Some(Seat::One)));
    assert_eq!(played("othello", &format!("{moves} pass e3")).moves_text(), format!("{moves} e3"));
    let error = played("othello", moves).play_text("pass pass").unwrap_err();
    assert!(matches!(error, MoveError::Illegal { number: 9, reason: Illegal::NEEDLESS_PASS, .. }), "{error}");
}

#[test]
fn the_wthor_games_replay_to_their_scores() {
    let Some(table) = reference("othello/wthor-250.tsv") else { return };
    assert_eq!(table.lines().skip(1).count(), 250);
    for row in table.lines().skip(1) {
        let [moves, _, black, white, passes] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let game = played("othello", moves);
        let discs: BySeat<u32> = BySeat(black, white).map(|count| count.parse().unwrap());
        assert_eq!(field(&game, "score"), json!(discs), "{row}");
        assert_eq!(game.outcome(), Some(Outcome::by_points(discs)), "{row}");
        let skips = game.moves().windows(2).filter(|pair| pair[0].0 == pair[1].0).count();
        assert_eq!(skips.to_string(), passes, "{row}");
    }
}

fn plain_flips(grid: &Grid, at: Point, seat: Seat) -> Vec<Point> {
    let flanked = DIRECTIONS.into_iter().filter_map(|direction| {
        let run = grid::run(grid, at, direction, !seat);
        let beyond = grid::ray(at, direction).nth(run.len())?;
        (grid.get(&beyond) == Some(&Some(seat))).then_some(run)
    });
    flanked.flatten().collect()
}

fn plain_placements(grid: &Grid, seat: Seat) -> Vec<Move> {
    grid::points(grid, None)
        .filter(|&at| !plain_flips(grid, at, seat).is_empty())
        .map(grid::move_at)
        .collect()
}

#[test]
fn random_games_agree_with_plain_rules() {
    let (mut rng, mut passes) = (rng(), 0);
    for _ in 0..200 {
        let mut position = Othello::default();
        let mut grid = grid::of(&position.board());
        for seat in Seat::BOTH.into_iter().cycle() {
            let mut moves = plain_placements(&grid, seat);
            if moves.is_empty() && !plain_placements(&grid, !seat).is_empty() {
                moves.push(Move::PASS);
                passes += 1;
            }
            assert_eq!(position.legal_moves().collect::<Vec<_>>(), moves, "{position:?}");
            let Some(mv) = position.random_move(&mut rng) else { break };
            position.play(mv).unwrap();
            if !mv.is_pass() {
                let at = grid::point_of(mv);
                grid.extend(plain_flips(&grid, at, seat).into_iter().chain([at]).map(|at| (at, Some(seat))));
            }
            assert_eq!(grid::of(&position.board()), grid);
        }
        let discs = BySeat::from_fn(|seat| grid::points(&grid, Some(seat)).count());
        assert_eq!(position.outcome(), Some(Outcome::by_points(discs)));
    }
    assert!(passes > 0);
}
