//! What the games share in judging a board that was set up, and not reached by play.

use crate::{Board, BySeat, Cell, Game, Seat};

/// Why a board and a side to move are no position of a game.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetUpError(pub(crate) String);

/// Refuses a board that is not shaped like `model`, or that holds anything but pieces.
pub(crate) fn check_shape(board: &Board, model: &Board) -> Result<(), String> {
    let shape = |board: &Board| format!("{} rows of {}", board.rows().len(), board.width());
    if shape(board) != shape(model) {
        return Err(format!("the board must have {}, not {}", shape(model), shape(board)));
    }
    let drawn = |(y, row): (usize, &[Cell])| Some((row.iter().position(|&cell| cell == Cell::Drawn)?, y));
    match board.rows().enumerate().find_map(drawn) {
        Some((x, y)) => Err(format!("board[{y}][{x}] must be 0, 1 or 2, not 3")),
        None => Ok(()),
    }
}

/// Each seat's bitboard, in which `bit(x, y)` stands for a cell.
pub(crate) fn bitboards<T: Default + std::ops::BitOrAssign>(
    board: &Board,
    bit: impl Fn(u8, u8) -> T,
) -> BySeat<T> {
    let mut pieces = BySeat::<T>::default();
    board.pieces().for_each(|([x, y], seat)| pieces[seat] |= bit(x, y));
    pieces
}

/// Refuses lines and counts that cannot come about where each move adds one piece, and a line ends the game.
pub(crate) fn check_race<G: Game>(board: &Board, turn: Seat, has_line: BySeat<bool>) -> Result<(), String> {
    let (mover, waiter) = (board.count(turn), board.count(!turn));
    let sides = G::ABOUT.sides;
    Err(if has_line == BySeat(true, true) {
        "both players have a line, but the first one ends the game".to_owned()
    } else if has_line[turn] {
        "the player to move already has a line, which would have ended the game".to_owned()
    } else if waiter != mover && waiter != mover + 1 {
        format!(
            "the player to move must have as many pieces as the other or one fewer, not {mover} to {waiter}"
        )
    } else if (waiter == mover) != (turn == Seat::One) {
        format!("{} moves first, so with these pieces it is {}'s turn", sides.0, sides[!turn])
    } else {
        return Ok(());
    })
}
