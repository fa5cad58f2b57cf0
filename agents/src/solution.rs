//! What a solver finds.

use arena_games::Move;

use crate::Effort;

/// A position's value under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The mover's: above 0 for a win, and 0 for a draw. In Othello it is the final difference in discs, with the
    /// empty squares going to the winner. In Connect Four it is 22 less the winner's stones at the end.
    pub score: i32,
    /// `None` where the game is over.
    pub best: Option<Move>,
}

/// Solves any position of one game, finished ones too; `None` where the effort ran out first.
pub(crate) type Solve<G> = Box<dyn FnMut(&G, &Effort) -> Option<Solution> + Send>;
