use arena_games::connect_four::ConnectFour;
use arena_games::{Game, Move, Seat};
use rand::RngExt;

use super::board::{Board, each};
use crate::Rng;

/// Plays at random, but never allows a win in one that it can avoid. So threats last, and decide the game as they
/// do between good players.
pub(crate) fn playout(position: &mut ConnectFour, _: Move, rng: &mut Rng) -> Option<Seat> {
    let (mut board, mut mover) = (Board::of(position), position.turn());
    if board.can_win() {
        return Some(mover);
    }
    while board.playable() != 0 {
        let safe = board.safe_cells();
        if safe == 0 {
            return Some(!mover);
        }
        let cell = each(safe).nth(rng.random_range(0..safe.count_ones()) as usize)?;
        (board, mover) = (board.after(cell), !mover);
    }
    None
}
