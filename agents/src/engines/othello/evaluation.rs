//! Guesses the final score, as the sum of a weight for each feature. `training` makes the weights.

use super::board::{Board, WIPE_OUT};
use super::moves::Moves;
use super::patterns::{Patterns, WEIGHTS};

/// Estimates count in eighths of a disc.
pub(super) const DISC: i32 = 8;

/// Each stage of the game, of four moves, has weights of its own.
pub(super) const STAGES: usize = 11;

pub(super) fn stage(empties: u32) -> usize {
    (empties.saturating_sub(5) as usize / 4).min(STAGES - 1)
}

/// The weights of each stage in turn, as signed bytes. The padding after them puts any 16-bit pattern number in
/// range, which spares a bounds check for each.
pub(super) type Weights = [u8; STAGES * WEIGHTS + PADDING];
const PADDING: usize = 1 << 16;

static TRAINED: &Weights = include_bytes!("weights.bin");

#[derive(Clone, Copy)]
pub(super) struct Evaluation<'a> {
    weights: &'a Weights,
    patterns: &'static Patterns,
}

impl<'a> Evaluation<'a> {
    pub fn trained() -> Self {
        Self::new(TRAINED)
    }

    pub fn new(weights: &'a Weights) -> Self {
        Self { weights, patterns: Patterns::get() }
    }

    /// For the mover. It is exact where the game is over.
    #[inline(never)]
    pub fn of(self, cpu: impl Moves, board: Board) -> i32 {
        cpu.run(
            #[inline(always)]
            || {
                let (board, moves, sign) = match [cpu.moves(board), cpu.moves(board.passed())] {
                    [0, 0] => return DISC * board.final_score(),
                    [0, replies] => (board.passed(), [replies, 0], -1),
                    moves => (board, moves, 1),
                };
                let weights = &self.weights[stage(board.empties()) * WEIGHTS..][..WEIGHTS + PADDING];
                let mut sum = 0;
                self.patterns.for_each_feature(
                    cpu,
                    board,
                    moves,
                    #[inline(always)]
                    |feature| sum += i32::from(weights[feature] as i8),
                );
                sign * sum.clamp(1 - DISC * WIPE_OUT, DISC * WIPE_OUT - 1)
            },
        )
    }
}
