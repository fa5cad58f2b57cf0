//! Exact values of positions.

use std::num::NonZeroUsize;

use arena_games::{AnyGame, Game, GameKind, Move, Visitor};

use crate::Effort;
use crate::knowledge::Knowledge;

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

/// An exact solver for one game. It keeps its table from one position to the next.
pub struct Solver(Solve<AnyGame>);

impl Solver {
    /// `None` for a game that is too large to solve, as Go is.
    pub fn new(game: GameKind, threads: NonZeroUsize) -> Option<Self> {
        struct Create(NonZeroUsize);

        impl Visitor for Create {
            type Output = Option<Solver>;

            fn visit<G: Game>(self) -> Option<Solver> {
                let mut solve = Knowledge::<G>::get().solver?(self.0);
                Some(Solver(Box::new(move |game, effort| solve(game.position()?, effort))))
            }
        }

        game.visit(Create(threads))
    }

    /// `None` where the effort ran out first, or the game is not the one that this solver was made for.
    pub fn solve(&mut self, game: &AnyGame, effort: &Effort) -> Option<Solution> {
        self.0(game, effort)
    }
}
