use std::cmp::Reverse;

use arena_games::othello::Othello;
use arena_games::{Game, Move, Seat};

use super::Knowledge;

pub(super) const KNOWLEDGE: Knowledge<Othello> = Knowledge {
    evaluations: &[("positional", positional), ("mobility", mobility), ("discs", discs)],
    candidates,
    ..Knowledge::GENERAL
};

const CORNERS: u64 = 0x8100_0000_0000_0081;
const EDGES: u64 = 0xff81_8181_8181_81ff;
const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;

fn difference(position: &Othello, count: impl Fn(Seat) -> i32) -> i32 {
    count(position.turn()) - count(!position.turn())
}

fn discs(position: &Othello) -> i32 {
    100 * difference(position, |seat| position.discs(seat).count_ones() as i32)
}

fn mobility(position: &Othello) -> i32 {
    100 * difference(position, |seat| position.placements(seat).count_ones() as i32)
}

/// Corners are never flipped, and a disc beside an empty one tends to give it away. Discs that touch empty
/// squares give the opponent moves.
fn positional(position: &Othello) -> i32 {
    let empty = !(position.discs(Seat::One) | position.discs(Seat::Two));
    let (beside_corners, frontier) = (around(CORNERS & empty), around(empty));
    let weights = [
        (CORNERS, 800),
        (beside_corners & !EDGES, -400),
        (beside_corners & EDGES, -150),
        (EDGES, 40),
        (frontier, -35),
    ];
    let squares = difference(position, |seat| {
        weights
            .iter()
            .map(|(squares, weight)| weight * (position.discs(seat) & squares).count_ones() as i32)
            .sum()
    });
    squares + mobility(position) * 3 / 5
}

/// These squares and all that touch them.
fn around(squares: u64) -> u64 {
    let row = squares | (squares << 1) & !LEFT_COLUMN | (squares & !LEFT_COLUMN) >> 1;
    row | row << 8 | row >> 8
}

fn candidates(position: &Othello) -> Vec<Move> {
    let mut moves: Vec<Move> = position.legal_moves().collect();
    moves.sort_by_key(|mv| {
        let square = 1 << (8 * mv.y() + mv.x());
        (Reverse(square & CORNERS != 0), square & around(CORNERS) != 0)
    });
    moves
}
