use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Board, BySeat, Move, Seat};

/// A position as it is sent to agents and viewers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Snapshot {
    pub board: Board,
    pub current_turn: Seat,
    /// The mover's, ordered by y and then x.
    pub valid_actions: Vec<Move>,
    /// The `[x,y]` where the last move's piece landed.
    pub last_move: Option<[u8; 2]>,
    /// The player whose turn was just skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Seat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<BySeat<Score>>,
    #[serde(flatten)]
    pub details: Details,
}

impl Snapshot {
    /// Exchanges the two players, for an agent whose id is not its seat.
    #[doc(hidden)]
    pub fn exchange(&mut self) {
        self.board.exchange();
        self.current_turn = !self.current_turn;
        self.skipped = self.skipped.map(|seat| !seat);
        self.score.iter_mut().for_each(BySeat::swap);
        for detail in self.details.values_mut() {
            match detail {
                Detail::Board(board) => board.exchange(),
                Detail::Counts(counts) => counts.swap(),
                Detail::Neutral(_) => {}
            }
        }
    }
}

/// A game's own fields of a [`Snapshot`], by name.
pub type Details = BTreeMap<Cow<'static, str>, Detail>;

/// The value of a game's own field. Its variant says how it changes when the players are exchanged, so
/// that no game has to know about that. JSON does not tell the variants apart: it is read as `Neutral`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Detail {
    /// The same for both players.
    Neutral(serde_json::Value),
    Board(Board),
    Counts(BySeat<u32>),
}

impl Detail {
    pub fn neutral(value: impl Serialize) -> Self {
        Self::Neutral(serde_json::json!(value))
    }
}

/// Points, written without a fraction where they are whole.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Score(pub f64);

impl From<u32> for Score {
    fn from(points: u32) -> Self {
        Self(points.into())
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        if f64::from(whole) == self.0 { whole.serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
