//! Exact values of positions.

use std::num::NonZeroUsize;

use arena_games::{AnyGame, Game, GameKind, Visitor};

use crate::Effort;
use crate::lineup::Lineup;
use crate::solution::{Solution, Solve};

/// An exact solver for one game. It keeps its table from one position to the next.
pub struct Solver(Solve<AnyGame>);

impl Solver {
    /// `None` for a game that is too large to solve, as Go is.
    pub fn new(game: GameKind, threads: NonZeroUsize) -> Option<Self> {
        struct Create(NonZeroUsize);

        impl Visitor for Create {
            type Output = Option<Solver>;

            fn visit<G: Game>(self) -> Option<Solver> {
                let mut solve = Lineup::<G>::get().solver?(self.0);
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
