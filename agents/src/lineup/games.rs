//! The lineup of each game.

use std::num::NonZeroUsize;

use arena_games::Seat;
use arena_games::connect_four::ConnectFour;
use arena_games::go::Go;
use arena_games::othello::Othello;
use arena_games::tic_tac_toe::{LINES, TicTacToe};
use arena_games::ultimate::UltimateTicTacToe;

use super::Lineup;
use crate::engines::connect_four::{self, ConnectFourProver};
use crate::engines::othello::OthelloEngine;
use crate::engines::{Exhaustive, GoEngine, Hybrid, WeakestGroup, playout, solver, ultimate};

pub(super) const OTHELLO: Lineup<Othello> = Lineup {
    ladder: [
        "minimax:depth=1,random=62",
        "minimax:depth=1,random=22",
        "minimax:depth=2,random=16",
        "minimax:depth=2",
        "max:nodes=25",
        "max:nodes=250",
        "max:nodes=1500",
        "max:nodes=9000",
    ],
    ladder_elo: [274, 523, 722, 912, 1168, 1473, 1750, 2032],
    for_people: [1, 3, 6],
    engine: |seed| Box::new(OthelloEngine::new(seed)),
    analysis_nodes: 2_000_000,
    solver: Some(OthelloEngine::solver),
    ..Lineup::GENERAL
};

pub(super) const CONNECT_FOUR: Lineup<ConnectFour> = Lineup {
    ladder: [
        "mcts:playouts=10,random=70",
        "mcts:playouts=10,random=33",
        "mcts:playouts=10",
        "mcts:playouts=90",
        "mcts:playouts=420",
        "max:nodes=5000",
        "max:nodes=40000",
        "max:nodes=600000",
    ],
    ladder_elo: [173, 390, 602, 900, 1155, 1323, 1500, 1717],
    for_people: [3, 5, 7],
    engine: |seed| {
        let prover = ConnectFourProver::new(NonZeroUsize::MIN);
        Box::new(Hybrid::new(prover, |_| PROVERS_SHARE, connect_four::playout, seed))
    },
    analysis_nodes: 500_000,
    solver: Some(|threads| solver(ConnectFourProver::new(threads))),
    ..Lineup::GENERAL
};

/// Nodes for each playout, which gives the prover about four fifths of the time.
const PROVERS_SHARE: u64 = 24;

pub(super) const TIC_TAC_TOE: Lineup<TicTacToe> = Lineup {
    // From level 3 on, they never lose.
    ladder: [
        "minimax:depth=1,eval=none,random=55",
        "minimax:depth=1,eval=none,random=18",
        "minimax:depth=9",
        "minimax:depth=9",
        "minimax:depth=9",
        "minimax:depth=9",
        "minimax:depth=9",
        "minimax:depth=9",
    ],
    ladder_elo: [120, 230, 346, 346, 346, 346, 346, 346],
    for_people: [1, 2, 3],
    engine: |seed| Box::new(Hybrid::new(Exhaustive::new(|_, _| true), |_| 1000, playout, seed)),
    solver: Some(|_| solver(Exhaustive::new(|_, _| true))),
    ..Lineup::GENERAL
};

pub(super) const ULTIMATE: Lineup<UltimateTicTacToe> = Lineup {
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
    ..Lineup::GENERAL
};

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

pub(super) const GO: Lineup<Go> = Lineup {
    depth: 2,
    ladder: [
        "max:nodes=1,random=76",
        "max:nodes=1,random=52",
        "max:nodes=1,random=25",
        "max:nodes=1",
        "max:nodes=9",
        "max:nodes=25",
        "max:nodes=62",
        "max:nodes=160",
    ],
    ladder_elo: [288, 589, 830, 1093, 1356, 1603, 1854, 2084],
    for_people: [4, 6, 8],
    engine: |seed| Box::new(GoEngine::new(seed)),
    analysis_nodes: 3000,
    specialists: &[("weakest-group", |rng| Box::new(WeakestGroup(rng)))],
    ..Lineup::GENERAL
};
