//! Closes in on a position's exact score by null-window searches, each of which asks only whether it reaches a
//! threshold.

use arena_games::{Game, Move};

use crate::solution::Solve;
use crate::{Effort, Solution};

/// A search to the end of the game. It remembers what it has proven, so one that was cut short loses little.
pub(crate) trait Prover<G>: Send + 'static {
    /// What is known without a search. That is the exact score where the game is over.
    fn begin(&self, position: &G) -> Proof;

    /// A lower bound on the score that reaches `threshold`, or an upper bound below it. `None` where the effort ran
    /// out first, or its count of nodes reached `until`.
    fn bound(&mut self, position: &G, threshold: i32, effort: &Effort, until: u64) -> Option<i32>;
}

/// What is proven of a position so far: its score lies within `lower..=upper`.
pub(crate) struct Proof {
    pub lower: i32,
    pub upper: i32,
    /// The moves to try, in order. A best move is among them.
    pub moves: Vec<Move>,
    /// One that makes sure of `lower`; `None` while any would.
    pub best: Option<Move>,
}

impl Proof {
    pub fn new(lower: i32, upper: i32, moves: Vec<Move>) -> Self {
        Self { lower, upper, moves, best: None }
    }

    pub fn solution(&self) -> Option<Solution> {
        let best = self.best.or(self.moves.first().copied());
        (self.lower == self.upper).then_some(Solution { score: self.lower, best })
    }

    /// Goes on until the score is exact, or the prover has to stop.
    pub fn narrow<G: Game>(
        &mut self,
        prover: &mut impl Prover<G>,
        position: &G,
        effort: &Effort,
        until: u64,
    ) {
        'thresholds: while self.lower < self.upper {
            let (threshold, mut upper) = (self.threshold(), self.lower);
            for &mv in self.best.iter().chain(self.moves.iter().filter(|&&mv| Some(mv) != self.best)) {
                let Some(reply) = prover.bound(&position.after(mv), 1 - threshold, effort, until) else {
                    return;
                };
                if -reply >= threshold {
                    (self.lower, self.best) = (-reply, Some(mv));
                    continue 'thresholds;
                }
                upper = upper.max(-reply);
            }
            self.upper = upper;
        }
    }

    /// Halves the range, but leans away from 0: a score far from it means a quick end, and so a shallow search.
    fn threshold(&self) -> i32 {
        let middle = self.lower + (self.upper - self.lower) / 2;
        1 + if middle <= 0 { middle.min(self.lower / 2) } else { middle.max(self.upper / 2) }
    }
}

pub(crate) fn solver<G: Game>(mut prover: impl Prover<G>) -> Solve<G> {
    Box::new(move |position, effort| {
        let mut proof = prover.begin(position);
        proof.narrow(&mut prover, position, effort, u64::MAX);
        proof.solution()
    })
}
