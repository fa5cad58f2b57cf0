//! Who looks at a game, and what they see.

use arena_games::{BySeat, Score, Seat, Snapshot};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Spectator,
    /// `id` is the `player_id` under which it knows itself.
    Player {
        seat: Seat,
        id: Seat,
    },
}

impl Viewer {
    /// Whether it knows each seat under the other's number.
    pub fn is_exchanged(self) -> bool {
        matches!(self, Self::Player { seat, id } if seat != id)
    }

    /// The id under which it knows a seat.
    pub fn id_of(self, seat: Seat) -> Seat {
        if self.is_exchanged() { !seat } else { seat }
    }
}

/// The fields that a position adds to a message.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum View {
    Native(Snapshot),
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for games that are not native"))]
    Json(Map<String, Value>),
}

impl View {
    /// For a game in which nobody is to move.
    pub fn clear_actions(&mut self) {
        match self {
            Self::Native(position) => position.valid_actions.clear(),
            Self::Json(fields) => _ = fields.insert("valid_actions".to_owned(), Value::Array(Vec::new())),
        }
    }

    pub fn score(&self) -> Option<BySeat<Score>> {
        match self {
            Self::Native(position) => position.score,
            Self::Json(fields) => BySeat::deserialize(fields.get("score")?).ok(),
        }
    }

    /// SI2's pages show this, and they know only native games.
    pub fn disc_counts(&self) -> BySeat<u32> {
        match self {
            Self::Native(position) => BySeat::from_fn(|seat| position.board.count(seat)),
            Self::Json(_) => BySeat(0, 0),
        }
    }
}
