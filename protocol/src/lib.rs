//! The messages of Board Arena's WebSocket protocol, and the JSON Schema made from them.
//!
//! A client sends a [`Hello`] and then [`Request`]s; the server sends [`Message`]s. The JSON is promised, but these
//! types are not: they grow with it.

#![doc(hidden)]

mod client;
mod drawing;
mod info;
mod loaded;
mod seated;
mod server;
mod update;

pub use client::{ClientKind, Hello, MoveExtras, Request};
pub use drawing::{BoardStyle, Drawing};
pub use info::{MAX_JSON_DEPTH, json_depth, read_info};
pub use loaded::{
    Actions, ArenaFields, LoadedPosition, NAMED_ACTION_FIELDS, RankedBy, RulesKind, ViewFields,
};
pub use seated::Seated;
pub use server::{ErrorCode, Fault, GameOver, Keyed, Message, Reason, Setup, State, TimeLeft};
pub use update::{ChatLine, PlayerKind, PlayerView, Presence, RoomStatus, Update, Verdict};

/// The hello's `protocol` of a client that echoes `turn_id` and can resume.
pub const VERSION: u32 = 1;

/// The JSON Schema of any message, whose `$defs` name [`Hello`], [`Request`] and [`Message`]. `Message2` is a
/// message about a loaded game.
pub fn schema() -> serde_json::Value {
    let mut generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    let kinds = [
        generator.subschema_for::<Hello>(),
        generator.subschema_for::<Request>(),
        generator.subschema_for::<Message>(),
        generator.subschema_for::<Message<arena_games::GameKind, LoadedPosition>>(),
    ];
    serde_json::json!({
        "$schema": generator.settings().meta_schema,
        "title": "Board Arena protocol",
        "anyOf": kinds,
        "$defs": generator.definitions(),
    })
}
