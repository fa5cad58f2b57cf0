//! Plain Monte Carlo tree search, as an agent and as the engine of a game that has no better one.

use arena_games::{Game, Move, Seat};
use rand::SeedableRng;

use super::tree::Tree;
use super::{Engine, Finding};
use crate::knowledge::Knowledge;
use crate::{Agent, Choice, Effort, Generalist, Rng, Turn};

/// The built-in `mcts`, which needs nothing of a game but its rules.
pub struct Mcts {
    playouts: u32,
    rng: Rng,
}

impl Mcts {
    /// About as many as a tree has room to learn from.
    pub(crate) const MOST_PLAYOUTS: u32 = 1_000_000;

    /// Plays this many games to the end for each move, or as many as the clock allows.
    pub fn new(playouts: u32, seed: u64) -> Self {
        Self { playouts, rng: Rng::seed_from_u64(seed) }
    }
}

impl<G: Game> Agent<G> for Mcts {
    fn choose(&mut self, turn: &Turn<G>) -> Choice {
        Generalist::choose(self, turn)
    }
}

impl Generalist for Mcts {
    fn choose<G: Game>(&mut self, turn: &Turn<G>) -> Choice {
        let effort = Effort::of_nodes(self.playouts.into(), turn.clock);
        self.search(turn, &effort).choice(turn.position, &effort)
    }
}

impl<G: Game> Engine<G> for Mcts {
    fn search(&mut self, turn: &Turn<G>, effort: &Effort) -> Finding {
        let mut tree = Tree::new(turn, playout, &mut self.rng);
        // A forced move needs only enough playouts for an evaluation.
        let playouts = if tree.ranked_moves().len() == 1 { self.playouts.min(100) } else { self.playouts };
        tree.grow(playouts.into(), effort, &mut self.rng);
        tree.finding()
    }
}

pub(crate) fn playout<G: Game>(position: &mut G, last: Move, rng: &mut Rng) -> Option<Seat> {
    (Knowledge::<G>::get().playout)(position, last, rng);
    position.outcome()?.winner()
}
