//! What a line from the rules means.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::failure::{Failure, FailureKind};

/// What the fields that authors often get wrong must be.
const ADVICE: [(&str, &str); 7] = [
    ("valid_actions", ". It must be a list of strings, such as [\"a1\", \"pass\"]"),
    ("payoffs", ". It must be None, or a number for each seat, such as (1, 0)"),
    ("forfeit_scores", ". `forfeit_score` must return a number"),
    ("written_actions", ". `write_actions` must return a list"),
    ("setup", ". `setup_fields` must return a dict"),
    ("current_turn", ". It must be 1 or 2"),
    ("drawing.pieces", ". `pieces` says how the board is drawn; if yours means something else, rename it"),
];

pub enum Line<T> {
    /// It is not meant for the arena.
    Printed,
    /// The reply is still to come.
    Working,
    Reply(Result<T, Failure>),
}

/// The keys that any reply may have in place of its own.
#[derive(Deserialize)]
struct Envelope {
    error: Option<String>,
    traceback: Option<String>,
    later_moves: Option<String>,
    bad_options: Option<String>,
    bad_message: Option<String>,
    refused: Option<bool>,
    r#move: Option<String>,
    working: Option<bool>,
}

impl<T: DeserializeOwned> Line<T> {
    pub fn read(line: &[u8]) -> Self {
        let is_object = line.trim_ascii_start().starts_with(b"{");
        match serde_json::from_slice(line).ok().filter(|_| is_object) {
            None => Self::Printed,
            Some(Envelope { working: Some(true), .. }) => Self::Working,
            Some(envelope) => Self::Reply(envelope.failure().map_or_else(|| parse(line), Err)),
        }
    }
}

impl Envelope {
    fn failure(self) -> Option<Failure> {
        if let Some(error) = self.error {
            let failure = Failure { later_moves: self.later_moves, ..Failure::fault(error) };
            Some(failure.with_output(&self.traceback.unwrap_or_default()))
        } else if let Some(cause) = self.bad_options {
            Some(Failure::new(FailureKind::BadOptions, cause))
        } else if let Some(cause) = self.bad_message {
            Some(Failure::new(FailureKind::BadMessage, cause))
        } else {
            (self.refused == Some(true)).then(|| Failure::refusal(self.r#move.as_deref()))
        }
    }
}

/// Keeping track of the path is slow, so that is done only to explain a failure.
fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(line).or_else(|_| {
        let value: serde_json::Value = serde_json::from_slice(line).map_err(Failure::fault)?;
        serde_path_to_error::deserialize(value).map_err(|error| {
            let path = error.path().to_string();
            let advice =
                ADVICE.iter().find(|(field, _)| path.starts_with(field)).map_or("", |(_, advice)| advice);
            Failure::fault(format!("a wrong value in {error}{advice}"))
        })
    })
}
