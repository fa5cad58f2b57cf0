use arena_games::tic_tac_toe::LINES;
use arena_games::ultimate::UltimateTicTacToe;
use arena_games::{Game, Seat};

use super::Knowledge;
use super::tic_tac_toe::promise;
use crate::engines::{Exhaustive, Hybrid, solver, ultimate};

pub(super) const KNOWLEDGE: Knowledge<UltimateTicTacToe> = Knowledge {
    evaluations: &[("lines", lines)],
    ladder: [
        "minimax:depth=1,eval=none",
        "mcts:playouts=20",
        "mcts:playouts=65",
        "mcts:playouts=200",
        "max:nodes=1000",
        "max:nodes=2800",
        "max:nodes=9000",
        "max:nodes=27000",
    ],
    ladder_elo: [227, 428, 577, 775, 1032, 1301, 1531, 1731],
    for_people: [1, 3, 6],
    engine: |seed| Box::new(Hybrid::new(Exhaustive::new(may_win), provers_share, ultimate::playout, seed)),
    analysis_nodes: 80_000,
    solver: Some(|_| solver(Exhaustive::new(may_win))),
    ..Knowledge::GENERAL
};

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

/// Whether a line of sub-boards is still open to `seat`.
fn may_win(position: &UltimateTicTacToe, seat: Seat) -> bool {
    let blocked = position.won(!seat) | position.drawn();
    LINES.iter().any(|line| line & blocked == 0)
}

/// Nothing, while so many cells are left that no proof could end.
fn provers_share(position: &UltimateTicTacToe) -> u64 {
    let closed = position.won(Seat::One) | position.won(Seat::Two) | position.drawn();
    let empty = |sub| 9 - (position.marks(Seat::One, sub) | position.marks(Seat::Two, sub)).count_ones();
    let cells: u32 = (0..9).filter(|sub| closed >> sub & 1 == 0).map(empty).sum();
    if cells <= 36 { 4 } else { 0 }
}
