//! The analysis of stored games. What the engine found is stored; what that says of each move is worked out anew.

mod review;
mod value;

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicUsize;

use anyhow::Result;
use arena_agents::{Analyst, Appraisal, Clock};
use arena_games::AnyGame;
use serde::{Deserialize, Serialize};

pub(crate) use self::review::MISTAKE;
pub use self::review::{Mark, Review, ReviewedMove};
pub use self::value::Value;
use crate::record::Record;

pub const EFFORTS: RangeInclusive<f64> = 0.01..=1000.0;

/// How good an analysis is. A later version of the engines outranks any effort.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Depth {
    pub version: u32,
    pub effort: f64,
}

impl Depth {
    pub fn of(effort: f64) -> Self {
        Self { version: Analyst::VERSION, effort }
    }
}

#[derive(Clone, Debug)]
pub struct Analysis {
    pub depth: Depth,
    /// The start, and then the position after each move.
    pub positions: Vec<Position>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Position {
    /// In text notation; `None` where the game is over.
    pub best: Option<String>,
    /// To seat 1.
    #[serde(flatten)]
    pub value: Value,
}

impl Position {
    /// Of a native game as it stands. `None` where the clock was stopped.
    pub fn of(game: &AnyGame, effort: f64, clock: &Clock) -> Option<Self> {
        Some(Self::new(game, Analyst::new(effort).appraise_last(game, clock)?))
    }

    fn new(game: &AnyGame, found: Appraisal) -> Self {
        let value = Value { result: found.result, score: found.score, exact: found.exact };
        Self { best: found.best.map(|mv| game.notation(mv)), value }
    }
}

impl Analysis {
    /// Of a native game. `None` where the clock was stopped. Each position that is done adds 1 to `progress`.
    pub fn of(record: &Record, effort: f64, clock: &Clock, progress: &AtomicUsize) -> Result<Option<Self>> {
        let game = record.replay(|_| {})?;
        let analyst = Analyst::new(effort);
        let analyst = if is_from_elsewhere(record) { analyst.playing_on() } else { analyst };
        let Some(appraisals) = analyst.appraise(&game, clock, progress) else { return Ok(None) };
        let positions = appraisals.into_iter().map(|found| Position::new(&game, found));
        Ok(Some(Self { depth: Depth::of(effort), positions: positions.collect() }))
    }
}

/// Our referee times every move. A game with no times may have been played under rules by which two passes settle
/// nothing, and its passes may have been written by the import.
fn is_from_elsewhere(record: &Record) -> bool {
    record.times_ms.is_empty()
}
