use std::cmp::Ordering;
use std::fmt;

use arena_games::Seat;
use serde::{Deserialize, Serialize};

use crate::stats::rounded;

/// What a position is worth to one side. docs/analysis.md describes each field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub result: f64,
    pub score: Option<f64>,
    pub exact: bool,
}

impl Value {
    /// Turns seat 1's value into this seat's.
    pub fn to(self, seat: Seat) -> Self {
        // Unlike negation, this gives no -0.
        let turned = |figure: f64| if seat == Seat::One { figure } else { 0.0 - figure };
        Self { result: turned(self.result), score: self.score.map(turned), exact: self.exact }
    }
}

/// An exact value is a word, and an estimate the share of the point to expect: `win (+6)`, `62% (+3.5)`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.result.partial_cmp(&0.0).filter(|_| self.exact) {
            Some(Ordering::Greater) => f.write_str("win")?,
            Some(Ordering::Less) => f.write_str("loss")?,
            Some(Ordering::Equal) => return f.write_str("draw"),
            None => write!(f, "{}%", (50.0 + 50.0 * self.result).round().clamp(1.0, 99.0))?,
        }
        self.score.map_or(Ok(()), |score| write!(f, " ({:+})", rounded(score, 1)))
    }
}
