//! What clients send.

use std::collections::BTreeMap;

use arena_games::{GameKind, Move, Options, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Seated;

/// A client's first message.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    pub client: ClientKind,
    /// Shown and stored; up to 64 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// By default the room's, else the server's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// Take none of the server's own options: those that `options` leaves out are the game's defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_options: Option<bool>,
    /// Join this room, and create it if it does not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// If this hello opens the room, keep the room off all lists, and its chat from spectators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<bool>,
    /// Play this built-in agent at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// For a spectator: open a room in which these built-in agents play, one for each seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agents: Option<Seated<String>>,
    /// Keep this seat in every game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    /// Moves in text notation, played before each game begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<String>,
    /// Play this many games, and then be closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<std::num::NonZeroU32>,
    /// A person: each game after the first waits for their `ready`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub human: Option<bool>,
    /// For a person: if they drop, hold the seat for an hour while nobody waits for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<bool>,
    /// For a person: the opponent sits at the same screen. It counts where both say so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_screen: Option<bool>,
    /// For a person: false makes their first game wait for `ready` too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready: Option<bool>,
    /// 1: this client echoes `turn_id`, and can resume.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<u32>,
    /// Take a held seat back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume_key: Option<String>,
    /// The secret of a seat in a match or a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

/// Whether a client plays or watches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClientKind {
    #[default]
    Agent,
    Frontend,
}

/// What an agent sends after its hello.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    Move {
        /// The game's `action_fields`: `x` and `y`, `column`, or `move`.
        #[serde(flatten)]
        #[schemars(skip)]
        fields: BTreeMap<&'static str, serde_json::Value>,
        #[serde(flatten)]
        answer: MoveExtras,
    },
    Pass(MoveExtras),
    Resign {
        /// That of a `state` of the game to give up, so that a late resignation cannot end the next one.
        #[serde(skip_serializing_if = "Option::is_none")]
        turn_id: Option<u64>,
    },
    Ready,
    Restart,
    TakeBack,
    Chat {
        text: String,
    },
    /// It is no move, and gets no answer. The last one is the next move's `info`, unless that has its own.
    Telemetry {
        data: serde_json::Map<String, serde_json::Value>,
    },
    /// Answered with `pong`. A spectator may send it too.
    Ping,
}

impl Request {
    /// A move in a loaded game.
    pub fn play_named(action: String, answer: MoveExtras) -> Self {
        Self::Move { fields: [(crate::NAMED_ACTION_FIELDS[0], action.into())].into(), answer }
    }

    /// A move or a pass in this native game.
    pub fn play(game: GameKind, mv: Move, answer: MoveExtras) -> Self {
        let numbers = mv.fields().iter().map(|&number| number.into());
        let fields = game.about().action_fields.iter().copied().zip(numbers).collect();
        if mv.is_pass() { Self::Pass(answer) } else { Self::Move { fields, answer } }
    }
}

/// What may go with a move or a pass.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "Answer")]
pub struct MoveExtras {
    /// That of the `state` which this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_id: Option<u64>,
    /// Up to 16 KiB, stored with the move and shown to spectators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<serde_json::Map<String, serde_json::Value>>,
}
