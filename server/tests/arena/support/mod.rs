//! Starts servers and talks to them. Every wait is for an event, and fails only after [`TIMEOUT`].

mod arena;
mod client;
mod folder;
mod log;

use std::time::Duration;

pub use serde_json::{Value, json};

pub use self::arena::{Arena, Reply};
pub use self::client::{Client, next_game, play_moves, play_out, resign};
pub use self::folder::{Folder, Outcome};
pub use self::log::Log;

pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Asserts that a value has the fields of a JSON pattern, whatever others it has.
macro_rules! assert_has {
    ($value:expr, $($pattern:tt)+) => {{
        let (value, pattern) = (&$value, json!($($pattern)+));
        assert!(has(value, &pattern), "expected {pattern}\n      in {value}");
    }};
}

/// Asserts that a text, or a JSON string, holds each of these parts.
macro_rules! assert_says {
    ($text:expr, $($part:expr),+) => {{
        let text = json!($text);
        for part in [$(&*$part),+] {
            assert!(text.as_str().is_some_and(|text| text.contains(part)), "expected {part:?} in {text}");
        }
    }};
}

/// An absent field matches null. Lists must be of the same length.
pub fn has(value: &Value, pattern: &Value) -> bool {
    match (value, pattern) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(key, field)| has(&value[key], field))
        }
        (Value::Array(items), Value::Array(patterns)) => {
            items.len() == patterns.len()
                && items.iter().zip(patterns).all(|(item, pattern)| has(item, pattern))
        }
        _ => value == pattern,
    }
}

/// An object with more fields.
pub fn with(mut object: Value, more: &Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

#[track_caller]
pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no whole number"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// An agent's time to think. No test uses it to wait for the server.
pub fn think(milliseconds: u64) {
    std::thread::sleep(Duration::from_millis(milliseconds));
}
