use arena_games::connect_four::ConnectFour;
use arena_games::{Game, Illegal, Move, Outcome, Seat};
use serde_json::json;

use crate::grid::{self, DIRECTIONS, Grid, Point};
use crate::{field, objection, played, rng};

#[test]
fn pieces_fall_to_the_bottom_row() {
    let game = played("connect-four", "443");
    let expected = "....... ....... ....... ....... ...O... ..XX...";
    assert_eq!(grid::of(&game.snapshot().board), grid::drawn(expected));
    assert_eq!(field(&game, "last_move"), json!([2, 5]));
    assert_eq!(field(&game, "valid_actions"), json!([0, 1, 2, 3, 4, 5, 6]));
}

#[test]
fn an_illegal_move_is_told_why() {
    let game = played("connect-four", "111111");
    assert_eq!(objection(&game, "1"), Some(Illegal::FULL_COLUMN));
    assert_eq!(objection(&game, "8"), Some(Illegal::OFF_BOARD));
    assert_eq!(objection(&game, "pass"), Some(Illegal::NO_PASSING));
    assert_eq!(game.check(Move::at(1, 1)), Err(Illegal::OTHER_GAME));
}

#[test]
fn the_winning_line_holds_every_piece_of_it() {
    let game = played("connect-four", "11224455 3");
    assert_eq!(game.outcome(), Some(Outcome::Win(Seat::One)));
    assert_eq!(field(&game, "winning_line"), json!([[0, 5], [1, 5], [2, 5], [3, 5], [4, 5]]));
}

fn makes_four(grid: &Grid, at: Point, seat: Seat) -> bool {
    let length = |direction| grid::run(grid, at, direction, seat).len();
    DIRECTIONS.into_iter().any(|(dy, dx)| length((dy, dx)) + length((-dy, -dx)) >= 3)
}

#[test]
fn random_games_agree_with_plain_rules() {
    let (mut rng, mut draws) = (rng(), 0);
    for _ in 0..2000 {
        let mut position = ConnectFour::default();
        let mut grid = grid::of(&position.board());
        for seat in Seat::BOTH.into_iter().cycle() {
            let open: Vec<_> = (0..7).filter(|&x| grid[&(0, x as i8)].is_none()).map(Move::column).collect();
            assert_eq!(position.legal_moves().collect::<Vec<_>>(), open);
            let threats = grid::points(&grid, None).filter(|&at| makes_four(&grid, at, seat));
            assert_eq!(position.threats(seat), threats.map(|(y, x)| 1 << (7 * x + 5 - y)).sum::<u64>());

            let Some(mv) = position.random_move(&mut rng) else {
                assert_eq!(position.outcome(), Some(Outcome::Draw));
                draws += 1;
                break;
            };
            let at = grid::points(&grid, None).filter(|&(_, x)| x == mv.x() as i8).max().unwrap();
            grid.insert(at, Some(seat));
            position.play(mv).unwrap();
            assert_eq!(grid::of(&position.board()), grid);
            if makes_four(&grid, at, seat) {
                assert_eq!(position.outcome(), Some(Outcome::Win(seat)));
                break;
            }
        }
    }
    assert!(draws > 0);
}
