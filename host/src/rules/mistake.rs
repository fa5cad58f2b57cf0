//! What is wrong with a client's message.

use arena_protocol::{ErrorCode, Fault};
use arena_results::record::Cause;
use serde_json::Value;

const EXCERPT_CHARS: usize = 100;

/// The error for the sender, and what is known of its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub fault: Fault,
    pub cause: Option<Cause>,
}

impl From<Fault> for Mistake {
    fn from(fault: Fault) -> Self {
        Self { fault, cause: None }
    }
}

pub fn bad(message: impl std::fmt::Display) -> Fault {
    ErrorCode::BadMessage.because(message)
}

/// The start of a message, on one line. It stops before any `info`, since the opponent is shown it too.
pub fn excerpt(message: &[u8]) -> String {
    let text = String::from_utf8_lossy(message);
    let public = text.split("\"info\"").next().unwrap_or_default();
    let shown: String =
        public.chars().take(EXCERPT_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}

pub fn quoted(value: &Value) -> String {
    excerpt(value.to_string().as_bytes())
}
