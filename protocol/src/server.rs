//! What the server sends. The two messages of every move borrow their parts, so that sending one copies nothing.
//!
//! `G` names a game, and `P` is a position of it. Their defaults fit the native games.

use std::borrow::Cow;
use std::fmt;

use arena_games::{BySeat, GameKind, Options, Seat, Snapshot};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{ChatLine, RulesKind, Update, ViewFields};

/// Anything that the server sends.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Message<'a, G = GameKind, P = Snapshot> {
    Setup(Setup<G>),
    /// Follows `setup` before each solo game.
    Reset,
    State(State<'a, G, P>),
    GameOver(GameOver<P>),
    Error(Fault),
    OpponentLeft {
        name: String,
        /// How long its seat is held; null if it has left permanently.
        held_ms: Option<u64>,
    },
    OpponentBack {
        name: String,
    },
    Chat {
        name: String,
        text: String,
    },
    /// To a person in an unlisted room: the last lines of what has been said since they joined.
    ChatLog {
        lines: Vec<ChatLine>,
    },
    Pong {
        /// The highest `request_number` that this person has sent; 0 for any other client.
        request_number: u64,
    },
    Update(Box<Update<'a, G, P>>),
    /// A type that a later version has added.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Sent on joining, and again before every game.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Setup<G = GameKind> {
    pub player_id: Seat,
    /// The id of whoever has seat 1.
    pub first_player: Seat,
    pub room: String,
    pub game: G,
    pub options: Options,
    /// The fields of a `move` in this game.
    pub action_fields: Vec<String>,
    /// In a game that is not native: tells its rules from others of the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// In the same games: what kind of game it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena: Option<RulesKind>,
    /// The client's own name.
    pub name: String,
    pub opponent: Option<String>,
    /// For a `protocol` client: takes the seat back after a drop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume_key: Option<String>,
    /// Those that a loaded game adds.
    #[serde(flatten)]
    pub fields: Option<ViewFields>,
}

/// Sent to both players at each turn.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct State<'a, G = GameKind, P = Snapshot> {
    pub game: G,
    pub options: Cow<'a, Options>,
    pub first_player: Seat,
    pub turn_id: u64,
    /// The game so far in text notation, joined by spaces. It is absent while the moves are secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Cow<'a, str>>,
    #[serde(flatten)]
    pub time: TimeLeft,
    #[serde(flatten)]
    pub position: P,
}

/// The mover's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TimeLeft {
    /// How long this move may take, where there is a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_left_ms: Option<u64>,
    /// What is left for the whole game, where there is a clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_ms: Option<u64>,
    /// What the clock gains after each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment_ms: Option<u64>,
}

/// Follows the last move, once the game is stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GameOver<P = Snapshot> {
    pub message: String,
    pub winner: Option<Seat>,
    #[serde(deserialize_with = "any_reason")]
    pub reason: Reason,
    /// The series' wins.
    pub scores: Keyed<u32>,
    pub game_id: String,
    #[serde(flatten)]
    pub position: P,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    Finished,
    Resign,
    Timeout,
    IllegalMove,
    Disconnect,
    Crash,
    /// Cut short, with no result.
    Aborted,
    /// Of a record whose result is not known.
    Unknown,
}

/// A later server may have more reasons. A record may not, so this is for messages alone.
fn any_reason<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Reason, D::Error> {
    Ok(serde_json::from_value(Deserialize::deserialize(deserializer)?).unwrap_or(Reason::Unknown))
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A value for each player, as SI2 writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Keyed<T> {
    #[serde(rename = "1")]
    pub one: T,
    #[serde(rename = "2")]
    pub two: T,
}

impl<T> From<BySeat<T>> for Keyed<T> {
    fn from(BySeat(one, two): BySeat<T>) -> Self {
        Self { one, two }
    }
}

/// What a client did wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    IllegalMove,
    BadMessage,
    NotYourTurn,
    StaleTurn,
    NotAllowed,
    RateLimited,
    UnknownGame,
    BadOptions,
    BadOpening,
    UnknownOpponent,
    RoomFull,
    RoomMismatch,
    SeatTaken,
    Unauthorized,
    ServerFull,
    /// A code that a later version has added.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

impl ErrorCode {
    pub fn because(self, message: impl fmt::Display) -> Fault {
        Fault { code: self, message: message.to_string() }
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
