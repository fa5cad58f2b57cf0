//! Connect Four's exact solver, and playouts for the positions that it has no time for.

mod board;
mod parity;
mod playout;
mod search;
mod table;

use std::num::NonZeroUsize;

use arena_games::connect_four::ConnectFour;
use arena_games::{Game, Move, Outcome};

use self::board::Board;
pub(crate) use self::playout::playout;
use self::search::Search;
use self::table::Table;
use super::cpu::with_best_cpu;
use super::crew::Crew;
use super::meter::Meter;
use super::proof::{Proof, Prover};
use crate::Effort;

/// A search that ends within this many nodes is not worth starting threads for.
const NODES_ALONE: u64 = 10_000;

pub(crate) struct ConnectFourProver {
    threads: NonZeroUsize,
    table: Table,
    /// Of all searches so far. The table grows with them, so that a small search pays for a small table.
    nodes: u64,
}

impl ConnectFourProver {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self { threads, table: Table::new(), nodes: 0 }
    }

    fn search(&self, board: Board, threshold: i32, effort: &Effort, until: u64) -> Option<i32> {
        let search = |crew: Option<&Crew>, until| {
            let meter = Meter::start(effort, until)?;
            with_best_cpu!(cpu => Search { cpu, table: &self.table, crew, meter }.bound(board, threshold))
        };
        if self.threads.get() == 1 {
            return search(None, until);
        }
        if let Some(bound) = search(None, until.min(effort.nodes() + NODES_ALONE)) {
            return Some(bound);
        }
        Crew::run(self.threads, |crew| search(Some(crew), until))
    }
}

/// The score of a game that is over, or that the mover wins at once.
fn plain_score(position: &ConnectFour) -> Option<i32> {
    let board = Board::of(position);
    match position.outcome() {
        Some(Outcome::Draw) => Some(0),
        Some(Outcome::Win(_)) => Some(-(board.empty_cells() / 2 + 1)),
        None => board.can_win().then(|| (board.empty_cells() + 1) / 2),
    }
}

impl Prover<ConnectFour> for ConnectFourProver {
    fn begin(&self, position: &ConnectFour) -> Proof {
        if let Some(score) = plain_score(position) {
            let ends = |&mv: &Move| position.after(mv).outcome().is_some();
            let moves: Vec<_> = position.legal_moves().filter(ends).collect();
            return Proof::new(score, score, moves);
        }
        let board = Board::of(position);
        let mut moves: Vec<_> = search::likeliest_columns(board).into_iter().map(Move::column).collect();
        if moves.is_empty() {
            moves.extend(position.legal_moves());
        }
        Proof::new(-(board.empty_cells() / 2), (board.empty_cells() - 1) / 2, moves)
    }

    fn bound(&mut self, position: &ConnectFour, threshold: i32, effort: &Effort, until: u64) -> Option<i32> {
        if let Some(score) = plain_score(position) {
            return Some(score);
        }
        loop {
            let (before, room) = (effort.nodes(), self.table.nodes_served().saturating_sub(self.nodes));
            let bound =
                self.search(Board::of(position), threshold, effort, until.min(before.saturating_add(room)));
            self.nodes += effort.nodes() - before;
            if bound.is_some() || self.nodes < self.table.nodes_served() {
                return bound;
            }
            self.table.grow();
        }
    }
}
