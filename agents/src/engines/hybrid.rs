//! An engine that proves what it can, and leaves the rest to Monte Carlo tree search.
//!
//! Nobody knows beforehand whether a proof will fit the effort, so the two take ever longer turns.

use arena_games::Game;
use rand::SeedableRng;

use super::proof::{Proof, Prover};
use super::tree::{Playout, Tree};
use super::{Engine, Finding, Value};
use crate::{Effort, Rng, Turn};

const FIRST_PLAYOUTS: u64 = 32;

/// Longer turns would leave the shares uneven when the effort ends.
const MOST_PLAYOUTS_IN_A_TURN: u64 = 16_384;

pub(crate) struct Hybrid<G, P> {
    prover: P,
    share: fn(&G) -> u64,
    playout: Playout<G>,
    rng: Rng,
}

impl<G, P> Hybrid<G, P> {
    /// `share` is how many nodes the prover gets for each playout, in a search of that position.
    pub fn new(prover: P, share: fn(&G) -> u64, playout: Playout<G>, seed: u64) -> Self {
        Self { prover, share, playout, rng: Rng::seed_from_u64(seed) }
    }
}

impl<G: Game, P: Prover<G>> Engine<G> for Hybrid<G, P> {
    fn search(&mut self, turn: &Turn<G>, effort: &Effort) -> Finding {
        let mut tree = Tree::new(turn, self.playout, &mut self.rng);
        let mut proof = self.prover.begin(turn.position);
        let mut playouts = FIRST_PLAYOUTS;
        loop {
            tree.grow(playouts, effort, &mut self.rng);
            let guess = tree.finding();
            take_in(&mut proof, &guess);
            // So of equal moves, it plays the one that leaves a fallible opponent the most ways to go wrong.
            proof.moves = tree.ranked_moves();
            // A tree that is proven takes no more turns.
            let share = (self.share)(turn.position).max(guess.value.exact.into());
            proof.narrow(&mut self.prover, turn.position, effort, effort.nodes() + playouts * share);
            if proof.lower == proof.upper || !effort.spend(0) {
                return combined(&proof, guess);
            }
            playouts = MOST_PLAYOUTS_IN_A_TURN.min(playouts + playouts / 2);
        }
    }
}

/// Adds what the tree has proven.
fn take_in(proof: &mut Proof, guess: &Finding) {
    if guess.value.exact && guess.value.result < 0.0 {
        proof.upper = proof.upper.min(-1);
    } else if guess.value.exact && proof.lower < 1 {
        (proof.lower, proof.best) = (1, Some(guess.best));
    }
}

/// The guess, put right by as much as is proven.
fn combined(proof: &Proof, guess: Finding) -> Finding {
    let [worst, utmost] = [proof.lower, proof.upper].map(|score| f64::from(score.signum()));
    let value = match proof.solution() {
        Some(solution) => Value::solved(solution.score),
        None => {
            Value { result: guess.value.result.clamp(worst, utmost), score: None, exact: worst == utmost }
        }
    };
    // A move that is only proven to lose slowly is no better than the guess, unless all of them lose.
    let best = proof.best.filter(|_| worst >= 0.0 || value.exact).unwrap_or(guess.best);
    // Guesses at the other moves would mislead beside a proven value.
    let stands = best == guess.best && value == guess.value;
    Finding {
        best,
        value,
        depth: guess.depth,
        values: if stands { guess.values } else { vec![(best, value.shown())] },
    }
}
