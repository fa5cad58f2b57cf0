//! The baselines, which look at most one move ahead.

use std::cmp::Reverse;

use arena_games::Game;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{tactics, value};
use crate::{Agent, Choice, Info, Rng, Turn, candidate_moves};

pub(crate) struct Random(pub Rng);

impl<G: Game> Agent<G> for Random {
    fn choose(&mut self, turn: &Turn<G>) -> Choice {
        candidate_moves(turn.position).choose(&mut self.0).map_or(Choice::Resign, |&mv| mv.into())
    }
}

/// Plays some of its moves at random, which makes the ladder's lowest steps.
pub(crate) struct Careless<G> {
    pub agent: Box<dyn Agent<G> + Send>,
    pub percent: u32,
    pub random: Random,
}

impl<G: Game> Agent<G> for Careless<G> {
    fn choose(&mut self, turn: &Turn<G>) -> Choice {
        let slips = self.random.0.random_ratio(self.percent, 100);
        if slips { self.random.choose(turn) } else { self.agent.choose(turn) }
    }
}

/// Moves to the position that its evaluation likes best.
pub(crate) struct Greedy<G> {
    pub evaluate: fn(&G) -> i32,
    pub rng: Rng,
}

impl<G: Game> Agent<G> for Greedy<G> {
    fn choose(&mut self, turn: &Turn<G>) -> Choice {
        let value_of = |next: G| {
            next.outcome().map_or_else(|| (self.evaluate)(&next), |end| value::of_end(&next, end, 1))
        };
        let moves = tactics::shuffled_candidates(turn.position, &mut self.rng);
        let mut values: Vec<_> =
            moves.into_iter().map(|mv| (mv, -value_of(turn.position.after(mv)))).collect();
        values.sort_by_key(|&(_, value)| Reverse(value));
        let info = Info {
            depth: Some(1),
            nodes: Some(values.len() as u64),
            ..value::report(turn.position, &values)
        };
        Choice::Play(values[0].0, info)
    }
}
