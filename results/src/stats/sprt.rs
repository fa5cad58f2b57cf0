//! The sequential probability ratio test.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::FEWEST_PAIRS;
use super::pentanomial::{DistinctPairs, Pair};

/// After this many pairs in a row that only repeat earlier ones, more will tell nothing.
pub const MOST_REPEATS: u32 = 100;

/// The two hypotheses: the first agent is `elo0` stronger, or `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SprtBounds {
    pub elo0: f64,
    pub elo1: f64,
}

impl SprtBounds {
    /// ln 19, which makes each kind of error 5% likely.
    pub const LLR: f64 = 2.944_439;
}

impl FromStr for SprtBounds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        match text.split_once(',').and_then(|(elo0, elo1)| elo(elo0).zip(elo(elo1))) {
            Some((elo0, elo1)) if elo0 < elo1 => Ok(Self { elo0, elo1 }),
            Some(_) => Err("the first Elo must be below the second"),
            None => Err("write two Elo differences from -1000 to 1000, such as 0,20"),
        }
    }
}

impl fmt::Display for SprtBounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.elo0, self.elo1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    H0,
    H1,
}

#[derive(Debug)]
pub struct Sprt {
    pub bounds: SprtBounds,
    pub llr: f64,
    pub decision: Option<Decision>,
    /// How many pairs it has taken, which is also the number of the next.
    pub pairs: u32,
    counted: DistinctPairs,
    /// Pairs that finished before their turn. Taking them as they come would favour quick games.
    early: BTreeMap<u32, Pair>,
    repeats: u32,
}

impl Sprt {
    pub fn new(bounds: SprtBounds) -> Self {
        Self {
            bounds,
            llr: 0.0,
            decision: None,
            pairs: 0,
            counted: DistinctPairs::default(),
            early: BTreeMap::new(),
            repeats: 0,
        }
    }

    /// Whether it has stopped, undecided, because the agents only repeat themselves.
    pub fn is_stuck(&self) -> bool {
        self.repeats >= MOST_REPEATS
    }

    pub fn has_stopped(&self) -> bool {
        self.decision.is_some() || self.is_stuck()
    }

    pub fn add(&mut self, number: u32, pair: Pair) {
        self.early.insert(number, pair);
        while !self.has_stopped()
            && let Some(pair) = self.early.remove(&self.pairs)
        {
            self.pairs += 1;
            self.repeats = if self.counted.add(pair) { 0 } else { self.repeats + 1 };
            self.llr = self.counted.counts.llr(self.bounds.elo0, self.bounds.elo1);
            if self.counted.counts.total() >= FEWEST_PAIRS && self.llr.abs() >= SprtBounds::LLR {
                self.decision = Some(if self.llr > 0.0 { Decision::H1 } else { Decision::H0 });
            }
        }
    }
}
