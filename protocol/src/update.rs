//! What spectators are sent.

use arena_games::{BySeat, GameKind, Seat, Snapshot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Fault, Keyed, Reason, State};

/// A room as it stands, by seats.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Update<'a, G = GameKind, P = Snapshot> {
    /// Null while there is no room to follow.
    pub room: Option<String>,
    /// False where the room does not exist yet, or has closed.
    pub open: bool,
    /// Whether the room is found only by its code. Its `chat` is then always empty.
    pub unlisted: bool,
    pub status: RoomStatus,
    /// The id that the game has, or will have, in the store.
    pub game_id: Option<String>,
    pub opening_plies: usize,
    pub players: BySeat<Option<PlayerView>>,
    /// How long the mover has been thinking.
    pub thinking_ms: Option<u64>,
    pub last_time_ms: Option<u32>,
    pub last_info: Option<serde_json::Value>,
    pub result: Option<Verdict>,
    pub chat: Vec<ChatLine>,
    /// The error of the last agent that was refused a seat, until somebody joins or a game starts.
    pub turned_away: Option<Fault>,
    /// The pieces on the board.
    pub disc_counts: Keyed<u32>,
    /// The series' wins. SI2's pages differ in which of the two names they read.
    pub match_scores: Keyed<u32>,
    pub scores: Keyed<u32>,
    pub p1_connected: bool,
    pub p2_connected: bool,
    /// The message of `game_over`.
    pub game_over: Option<String>,
    #[serde(flatten)]
    pub state: State<'a, G, P>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RoomStatus {
    Waiting,
    Playing,
    Over,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlayerView {
    pub name: String,
    pub kind: PlayerKind,
    pub presence: Presence,
    pub wins: u32,
    /// How long this player's move may take.
    pub time_left_ms: Option<u64>,
    /// What is left of this player's game clock.
    pub clock_ms: Option<u64>,
    /// False while the next game waits for this player.
    pub ready: bool,
    /// Whether this person has asked to restart.
    pub restart: bool,
    /// The player's last error in this game.
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PlayerKind {
    Agent,
    Human,
    Builtin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    Here,
    /// Dropped, with the seat held.
    Away,
    Gone,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub winner: Option<Seat>,
    pub reason: Reason,
    /// What went wrong, after a forfeit or an abort.
    pub detail: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChatLine {
    /// Counts up within the room.
    pub id: u64,
    pub name: String,
    pub text: String,
}
