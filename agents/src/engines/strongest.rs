//! What each game's strongest engine offers, and the agent `max`, which plays by it.

use std::time::Duration;

use arena_games::{Game, Move};

use crate::{Agent, Choice, Effort, Info, Turn};

/// A search that finds the best move and says what the position is worth. `max` and the analysis use it.
pub(crate) trait Engine<G: Game>: Send {
    /// Searches until the value is exact or the effort is spent, and always finds a legal move.
    fn search(&mut self, turn: &Turn<G>, effort: &Effort) -> Finding;
}

pub(crate) struct Finding {
    pub best: Move,
    pub value: Value,
    pub depth: u32,
    /// What other moves are worth, where the search learnt that, on the scale of [`Value::shown`].
    pub values: Vec<(Move, f64)>,
}

/// What a position is worth to its mover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Value {
    /// The result to expect, from -1 for a sure loss to 1 for a sure win.
    pub result: f64,
    /// In the units of the game's [solver](crate::Solution::score), where the engine has such a figure.
    pub score: Option<f64>,
    /// Whether the result, and the score if there is one, are proven.
    pub exact: bool,
}

impl Value {
    pub fn solved(score: i32) -> Self {
        Self { result: score.signum().into(), score: Some(score.into()), exact: true }
    }

    /// The one figure that goes in `info`.
    pub fn shown(self) -> f64 {
        self.score.unwrap_or(self.result)
    }
}

impl Finding {
    pub fn choice<G: Game>(self, position: &G, effort: &Effort) -> Choice {
        let rounded = |value: f64| (100.0 * value).round() / 100.0;
        let info = Info {
            eval: Some(rounded(self.value.shown())),
            depth: Some(self.depth),
            nodes: Some(effort.nodes()),
            note: self.value.exact.then(|| "exact".to_owned()),
            values: self.values.iter().map(|&(mv, value)| (position.notation(mv), rounded(value))).collect(),
            ..Info::default()
        };
        Choice::Play(self.best, info)
    }
}

/// The built-in `max`.
pub(crate) struct Strongest<G> {
    pub engine: Box<dyn Engine<G>>,
    pub nodes: u64,
    pub time: Option<Duration>,
}

impl<G: Game> Agent<G> for Strongest<G> {
    fn choose(&mut self, turn: &Turn<G>) -> Choice {
        let clock = self.time.map_or_else(|| turn.clock.clone(), |time| turn.clock.limited_to(time));
        let effort = Effort::of_nodes(self.nodes, &clock);
        self.engine.search(turn, &effort).choice(turn.position, &effort)
    }
}
