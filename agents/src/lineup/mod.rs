//! Which engine, solver and levels each game has. A game that is not listed here gets [`Lineup::GENERAL`].

mod games;

use std::any::Any;
use std::num::NonZeroUsize;

use arena_games::Game;

use crate::engines::Engine;
use crate::solution::Solve;
use crate::{Agent, Mcts, Rng};

const REGISTRY: &[&dyn Any] =
    &[&games::OTHELLO, &games::CONNECT_FOUR, &games::TIC_TAC_TOE, &games::ULTIMATE, &games::GO];

/// The name of an agent that plays only this game, and what makes one.
type Specialist<G> = (&'static str, fn(Rng) -> Box<dyn Agent<G> + Send>);

#[derive(Clone)]
pub(crate) struct Lineup<G: 'static> {
    /// `minimax`'s, unless set.
    pub depth: u32,
    /// The agents that `level1` to `level8` stand for.
    pub ladder: [&'static str; 8],
    /// Each level's measured Elo above `random`. It never falls, and levels that play alike have one figure.
    pub ladder_elo: [u16; 8],
    /// The levels, counted from 1, that `easy`, `medium` and `hard` stand for.
    pub for_people: [usize; 3],
    /// Makes the strongest engine, from a seed.
    pub engine: fn(u64) -> Box<dyn Engine<G>>,
    /// The nodes that an analysis gives that engine for each position: about a tenth of a second's worth.
    pub analysis_nodes: u64,
    /// Makes an exact solver that uses this many threads.
    pub solver: Option<fn(NonZeroUsize) -> Solve<G>>,
    pub specialists: &'static [Specialist<G>],
}

impl<G: Game> Lineup<G> {
    const GENERAL: Self = Self {
        depth: 4,
        ladder: [
            "mcts:playouts=10,random=70",
            "mcts:playouts=10,random=30",
            "mcts:playouts=20",
            "mcts:playouts=100",
            "mcts:playouts=500",
            "mcts:playouts=2000",
            "mcts:playouts=10000",
            "mcts:playouts=50000",
        ],
        // A guess, since it cannot be measured without the game.
        ladder_elo: [220, 440, 660, 880, 1100, 1320, 1540, 1760],
        for_people: [3, 5, 7],
        engine: |seed| Box::new(Mcts::new(Mcts::MOST_PLAYOUTS, seed)),
        analysis_nodes: 10_000,
        solver: None,
        specialists: &[],
    };

    pub fn get() -> Self {
        REGISTRY.iter().copied().find_map(<dyn Any>::downcast_ref).cloned().unwrap_or(Self::GENERAL)
    }
}
