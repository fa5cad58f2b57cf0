//! What agents have scored in a game that is ranked by score, summed up from its games in any order.

use std::collections::{BTreeMap, HashMap};

use arena_protocol::Reason;
use serde::Serialize;

use super::{FEWEST_PAIRS, Mean, Stronger, Timing};
use crate::record::Record;

const WORST_KEPT: usize = 5;

/// One agent's games.
#[derive(Debug, Default)]
pub struct ScoreSheet {
    pub name: String,
    pub scores: Vec<f64>,
    /// The lowest score first.
    pub worst: Vec<ScoredGame>,
    /// By reason.
    pub forfeits: BTreeMap<String, u64>,
    pub timing: Timing,
}

#[derive(Debug, Serialize)]
pub struct ScoredGame {
    #[serde(rename = "game_id")]
    pub id: String,
    pub score: f64,
    pub plies: usize,
    pub reason: Reason,
}

impl ScoreSheet {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// Returns the agent's score, unless it did not play this game, or the game has no result.
    pub fn add(&mut self, record: &Record) -> Option<f64> {
        let seat = record.players.seat_where(|name| *name == self.name)?;
        let score = record.score_of(seat)?;
        self.scores.push(score);
        self.worst.push(ScoredGame {
            id: record.id.clone(),
            score,
            plies: record.plies(),
            reason: record.reason,
        });
        self.worst.sort_by(|a, b| a.score.total_cmp(&b.score).then_with(|| a.id.cmp(&b.id)));
        self.worst.truncate(WORST_KEPT);
        if record.forfeiters().any(|loser| loser == seat) {
            *self.forfeits.entry(record.reason.to_string()).or_default() += 1;
        }
        self.timing.add_moves(record, seat);
        Some(score)
    }

    pub fn mean(&self) -> Option<Mean> {
        Mean::of(&self.scores)
    }
}

/// A match. A pair is the two games that the agents play on one seed, or against each other from one opening.
#[derive(Debug)]
pub struct ScoreDuel {
    pub sides: [ScoreSheet; 2],
    pub games: u64,
    /// For each whole pair: A's score in a game, minus B's.
    pub differences: Vec<f64>,
    /// The same of games that wait for the other of their pair.
    halves: HashMap<u32, f64>,
}

impl ScoreDuel {
    pub fn new(names: [String; 2]) -> Self {
        Self { sides: names.map(ScoreSheet::new), games: 0, differences: Vec::new(), halves: HashMap::new() }
    }

    pub fn add(&mut self, record: &Record) {
        let [a, b] = self.sides.each_mut().map(|side| side.add(record));
        let Some(pair) = record.pair.filter(|_| a.or(b).is_some()) else { return };
        self.games += 1;
        let half = (a.unwrap_or(0.0) - b.unwrap_or(0.0)) / record.players.seats().len() as f64;
        match self.halves.remove(&pair) {
            Some(other) => self.differences.push(half + other),
            None => _ = self.halves.insert(pair, half),
        }
    }

    pub fn difference(&self) -> Option<Mean> {
        Mean::of_samples(&self.differences, &[&self.sides[0].scores[..], &self.sides[1].scores].concat())
    }

    pub fn has_enough_pairs(&self) -> bool {
        self.differences.len() as u64 >= FEWEST_PAIRS
    }

    pub fn stronger(&self) -> Stronger {
        match self.difference().filter(|_| self.has_enough_pairs()) {
            Some(difference) if difference.low > 0.0 => Stronger::A,
            Some(difference) if difference.high < 0.0 => Stronger::B,
            _ => Stronger::Undecided,
        }
    }
}
