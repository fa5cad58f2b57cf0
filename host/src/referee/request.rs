//! Reads what a player sends, as far as that is the same in every game. The rules read the action itself.

use arena_protocol::{ErrorCode, Fault, read_info};
use arena_results::record::{Cause, Info};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::rules::{Action, Fields, Mistake, Step, bad, quoted, whole_number};

const MAX_CHAT_CHARS: usize = 500;

#[derive(Debug)]
pub enum Request<'a> {
    /// An action, or something unreadable that may have been meant as one.
    Answer(Answer<'a>),
    Resign {
        turn_id: Option<u64>,
    },
    Ready,
    Restart,
    TakeBack,
    Ping,
    /// The next move's `info`, if it is fit to be one.
    Telemetry(Option<Info>),
    Chat(Result<String, Fault>),
}

#[derive(Debug)]
pub struct Answer<'a> {
    pub turn_id: Option<u64>,
    pub play: Result<(Action<'a>, Option<Info>), Mistake>,
}

impl<'a> Answer<'a> {
    /// A built-in agent's.
    pub fn chosen(action: Action<'a>, info: &arena_agents::Info) -> Self {
        let info = info.to_json().and_then(|info| read_info(&info.into()).ok());
        Self { turn_id: None, play: Ok((action, info)) }
    }

    /// The error for an answer that nobody awaits from its sender. `open_turn` is the turn that is being played.
    pub fn out_of_turn(self, open_turn: Option<u64>, step: &dyn Step) -> Fault {
        match (self.turn_id, self.play.and_then(|(action, _)| step.check_form(&action))) {
            (Some(id), _) if Some(id) != open_turn => stale(id),
            (_, Err(Mistake { fault, .. })) if fault.code == ErrorCode::BadMessage => fault,
            _ => ErrorCode::NotYourTurn.because("it is not your turn"),
        }
    }
}

impl<'a> Request<'a> {
    pub fn read(message: &'a [u8]) -> Self {
        let unreadable = |mistake| Self::Answer(Answer { turn_id: None, play: Err(mistake) });
        let Ok(fields) = serde_json::from_slice::<Fields>(message) else {
            return unreadable(why_no_object(message));
        };
        let turn_id = fields.get("turn_id").map(|id| whole_number("turn_id", id).map(|id| id as u64));
        match (fields.get("action").and_then(Value::as_str), turn_id.transpose()) {
            (Some("ready"), _) => Self::Ready,
            (Some("restart"), _) => Self::Restart,
            (Some("take_back"), _) => Self::TakeBack,
            (Some("ping"), _) => Self::Ping,
            (Some("telemetry"), _) => Self::Telemetry(fields.get("data").and_then(read_telemetry)),
            (Some("chat"), _) => Self::Chat(read_chat(&fields)),
            (_, Err(fault)) => unreadable(fault.into()),
            (Some("resign"), Ok(turn_id)) => Self::Resign { turn_id },
            (_, Ok(turn_id)) => {
                let info = fields.get("info").map(read_info).transpose().map_err(Mistake::from);
                Self::Answer(Answer { turn_id, play: info.map(|info| (Action::Sent(fields), info)) })
            }
        }
    }
}

/// The number by which a request that is sent twice counts once, if it has one.
pub fn request_number(message: &[u8]) -> Option<u64> {
    serde_json::from_slice::<Fields>(message).ok()?.get("request_number")?.as_u64()
}

pub fn stale(turn_id: u64) -> Fault {
    ErrorCode::StaleTurn.because(format!("turn {turn_id} is over"))
}

/// Reads a JSON object into a map or the like.
pub fn read_object<'a, T: Deserialize<'a>>(message: &'a [u8]) -> Result<T, Fault> {
    serde_json::from_slice(message).map_err(|_| why_no_object(message).fault)
}

fn why_no_object(message: &[u8]) -> Mistake {
    match serde_json::from_slice(message) {
        Ok(other) => bad(format!("a message must be a JSON object, not {}", quoted(&other))).into(),
        // serde_json has no other way to tell this error from the rest.
        Err(error) if error.to_string().starts_with("recursion limit") => {
            bad("the message is nested more than 127 levels deep").into()
        }
        Err(error) => {
            // Python's json.dumps writes these unless it is told not to.
            let non_finite =
                ["NaN", "Infinity"].iter().any(|word| String::from_utf8_lossy(message).contains(word));
            let hint = if non_finite { " (JSON has no NaN or Infinity)" } else { "" };
            let fault = bad(format!("the message is not JSON in UTF-8: {error}{hint}"));
            Mistake { fault, cause: Some(Cause::NotJson) }
        }
    }
}

/// Telemetry gets no answer, so what is wrong with it takes its place.
fn read_telemetry(data: &Value) -> Option<Info> {
    let note =
        |fault: Fault| read_info(&json!({ "note": format!("the telemetry is not kept: {}", fault.message) }));
    read_info(data).or_else(note).ok()
}

fn read_chat(fields: &Fields) -> Result<String, Fault> {
    match fields.get("text").and_then(Value::as_str) {
        None => Err(bad("\"text\" must be a string")),
        Some(text) if text.chars().count() > MAX_CHAT_CHARS => {
            Err(bad(format!("\"text\" may have up to {MAX_CHAT_CHARS} characters")))
        }
        Some(text) => Ok(text.to_owned()),
    }
}
