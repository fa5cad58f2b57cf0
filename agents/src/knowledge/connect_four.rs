use std::num::NonZeroUsize;

use arena_games::connect_four::ConnectFour;
use arena_games::{Game, Move, Seat};

use super::Knowledge;
use crate::engines::connect_four::{self, ConnectFourProver, ODD_ROWS};
use crate::engines::{Hybrid, solver};

pub(super) const KNOWLEDGE: Knowledge<ConnectFour> = Knowledge {
    evaluations: &[("threats", threats)],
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
    candidates: |position| {
        let centre_first = [3, 2, 4, 1, 5, 0, 6].map(Move::column);
        centre_first.into_iter().filter(|&mv| position.check(mv).is_ok()).collect()
    },
    engine: |seed| {
        let prover = ConnectFourProver::new(NonZeroUsize::MIN);
        Box::new(Hybrid::new(prover, |_| PROVERS_SHARE, connect_four::playout, seed))
    },
    analysis_nodes: 500_000,
    solver: Some(|threads| solver(ConnectFourProver::new(threads))),
    ..Knowledge::GENERAL
};

/// Nodes for each playout, which gives the prover about four fifths of the time.
const PROVERS_SHARE: u64 = 24;

const CENTRE_COLUMN: u64 = 0x3f << 21;
const MIDDLE_COLUMNS: u64 = CENTRE_COLUMN | CENTRE_COLUMN << 7 | CENTRE_COLUMN >> 7;

/// Counts the cells that would complete a line. As the board fills, the odd rows fall to the first player and
/// the even ones to the second, so a threat on one's own rows counts double.
fn threats(position: &ConnectFour) -> i32 {
    let mover = position.turn();
    if position.threats(mover) & position.playable() != 0 {
        return 5000;
    }
    let worth = |seat: Seat| {
        let (threats, pieces) = (position.threats(seat), position.pieces(seat));
        let own_rows = if seat == Seat::One { ODD_ROWS } else { !ODD_ROWS };
        let central = (pieces & CENTRE_COLUMN).count_ones() + (pieces & MIDDLE_COLUMNS).count_ones();
        (100 * (threats.count_ones() + (threats & own_rows).count_ones()) + 20 * central) as i32
    };
    worth(mover) - worth(!mover)
}
