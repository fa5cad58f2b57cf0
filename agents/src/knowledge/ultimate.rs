use arena_games::ultimate::UltimateTicTacToe;
use arena_games::{Game, Seat};

use super::Knowledge;
use super::tic_tac_toe::promise;

pub(super) const KNOWLEDGE: Knowledge<UltimateTicTacToe> =
    Knowledge { evaluations: &[("lines", lines)], ..Knowledge::GENERAL };

/// Won sub-boards and the lines that they begin, then the lines begun within the open ones.
fn lines(position: &UltimateTicTacToe) -> i32 {
    let closed = position.won(Seat::One) | position.won(Seat::Two) | position.drawn();
    let worth = |seat: Seat| {
        let won = position.won(seat);
        let open = (0..9).filter(|sub_board| closed >> sub_board & 1 == 0);
        let within: i32 =
            open.map(|sub| promise(position.marks(seat, sub), position.marks(!seat, sub))).sum();
        100 * won.count_ones() as i32 + 40 * promise(won, closed & !won) + 6 * within
    };
    let free_choice = if position.active().is_none() { 50 } else { 0 };
    worth(position.turn()) - worth(!position.turn()) + free_choice
}
