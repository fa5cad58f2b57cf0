//! A node's moves, handed out in order. Most nodes need only the first, so they are never sorted.

use arrayvec::ArrayVec;

use super::board::{Board, CORNERS, Square, squares};
use super::moves::Moves;

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    pub square: Square,
    /// The lowest is tried first.
    pub rank: i32,
}

pub(super) struct Children(pub ArrayVec<Child, 64>);

impl Children {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn add(&mut self, cpu: impl Moves, board: Board, moves: u64) {
        for square in squares(moves) {
            self.0.push(Child { board: cpu.after(board, square), square, rank: 0 });
        }
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Child> {
        self.take_least(|child| child.rank)
    }

    #[inline(always)]
    pub fn take_least(&mut self, rank: impl Fn(&Child) -> i32) -> Option<Child> {
        let ranks = self.0.iter().zip(0..).map(|(child, index)| i64::from(rank(child)) << 8 | index);
        let index = ranks.min()? as u8;
        Some(self.0.swap_remove(index.into()))
    }
}

/// How many moves these are, with corners counted twice. A move that leaves few replies is often good, and is
/// quick to search.
#[inline(always)]
pub(super) fn freedom(moves: u64) -> i32 {
    (moves.count_ones() + (moves & CORNERS).count_ones()) as i32
}

/// The move that the table suggests, and then the others, which need no ranking if that one is good enough.
#[inline(always)]
pub(super) fn hint_first(moves: u64, hint: Square) -> [u64; 2] {
    let hinted = moves & 1_u64.unbounded_shl(hint.into());
    [hinted, moves ^ hinted]
}
