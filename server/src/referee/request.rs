//! Reads what an agent sends. It is read field by field, so that an error can name the field and its fault.

use arena_games::{About, GameKind, Move};
use arena_protocol::{ErrorCode, Fault, read_info};
use arena_results::record::{Cause, Info};
use serde::Deserialize;
use serde_json::Value;

use super::Mistake;
use super::fields::Fields;

const MAX_CHAT_CHARS: usize = 500;
const EXCERPT_CHARS: usize = 100;

#[derive(Debug)]
pub enum Request {
    /// A move, a pass, or something unreadable that may have been meant as one.
    Answer(Answer),
    Resign {
        turn_id: Option<u64>,
    },
    Ready,
    Restart,
    TakeBack,
    Ping,
    Chat(Result<String, Fault>),
}

#[derive(Debug)]
pub struct Answer {
    pub turn_id: Option<u64>,
    pub play: Result<(Move, Option<Info>), Mistake>,
}

impl Answer {
    /// A built-in agent's.
    pub fn chosen(mv: Move, info: &arena_agents::Info) -> Self {
        Self { turn_id: None, play: Ok((mv, info.to_json().and_then(|info| read_info(&info.into()).ok()))) }
    }

    /// The error for an answer that nobody awaits from its sender. `open_turn` is the turn that is being played.
    pub fn out_of_turn(self, open_turn: Option<u64>) -> Fault {
        match (self.turn_id, self.play) {
            (Some(id), _) if Some(id) != open_turn => stale(id),
            (_, Err(Mistake { fault, .. })) if fault.code == ErrorCode::BadMessage => fault,
            _ => ErrorCode::NotYourTurn.because("it is not your turn"),
        }
    }
}

impl Request {
    pub fn read(message: &[u8], game: GameKind) -> Self {
        let unreadable = |mistake| Self::Answer(Answer { turn_id: None, play: Err(mistake) });
        let fields: Fields = match serde_json::from_slice(message) {
            Ok(fields) => fields,
            Err(_) => return unreadable(why_no_object(message)),
        };
        let mv = match fields.get("action").map(|action| action.as_str().ok_or(action)) {
            Some(Ok("move")) => read_move(&fields, game),
            Some(Ok("pass")) => Ok(Move::PASS),
            Some(Ok("resign")) => {
                return read_turn_id(&fields).map_or_else(unreadable, |turn_id| Self::Resign { turn_id });
            }
            Some(Ok("ready")) => return Self::Ready,
            Some(Ok("restart")) => return Self::Restart,
            Some(Ok("take_back")) => return Self::TakeBack,
            Some(Ok("ping")) => return Self::Ping,
            Some(Ok("chat")) => return Self::Chat(read_chat(&fields)),
            Some(_) => Err(bad(format!(
                "\"action\" must be \"move\", \"pass\", \"resign\", \"ready\" or \"chat\", not {}",
                quoted(fields.get("action").unwrap_or_default())
            ))
            .into()),
            None => Err(bad(format!("\"action\" is missing; a move is {}", shape(game.about()))).into()),
        };
        match read_turn_id(&fields) {
            Ok(turn_id) => {
                let play = mv.and_then(|mv| Ok((mv, fields.get("info").map(read_info).transpose()?)));
                Self::Answer(Answer { turn_id, play })
            }
            Err(fault) => unreadable(fault),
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
        Err(error) if error.to_string().starts_with("recursion limit") => {
            bad("the message is nested more than 127 levels deep").into()
        }
        Err(error) => {
            // Python's json.dumps writes these unless it is told not to.
            let non_finite =
                ["NaN", "Infinity"].iter().any(|word| String::from_utf8_lossy(message).contains(word));
            let hint = if non_finite { " (JSON has no NaN or Infinity)" } else { "" };
            Mistake {
                fault: bad(format!("the message is not JSON in UTF-8: {error}{hint}")),
                cause: Some(Cause::NotJson),
            }
        }
    }
}

/// The start of a message, on one line. It stops short of any `info`, since the opponent is shown it too.
pub fn excerpt(message: &[u8]) -> String {
    let text = String::from_utf8_lossy(message);
    let public = text.split("\"info\"").next().unwrap_or_default();
    let shown: String =
        public.chars().take(EXCERPT_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}

fn read_move(fields: &Fields, game: GameKind) -> Result<Move, Mistake> {
    let names = game.about().action_fields;
    let mut numbers = [0; Move::MAX_FIELDS];
    for (number, name) in numbers.iter_mut().zip(names) {
        let value = fields.get(name).ok_or_else(|| missing(name, fields, game))?;
        *number = u8::try_from(whole_number(name, value)?)
            .map_err(|_| ErrorCode::IllegalMove.because(format!("{name} = {value} is off the board")))?;
    }
    Ok(Move::from_fields(&numbers[..names.len()]).expect("the conformance suite holds games to MAX_FIELDS"))
}

fn missing(name: &str, fields: &Fields, game: GameKind) -> Mistake {
    let fits = |other: &&GameKind| other.about().action_fields.iter().all(|name| fields.get(name).is_some());
    let others: Vec<_> = GameKind::ALL.iter().filter(fits).map(|other| other.name()).collect();
    let expected = shape(game.about());
    if others.is_empty() {
        return bad(format!("\"{name}\" is missing; a move is {expected}")).into();
    }
    let fault = bad(format!(
        "that is a move of {}, but this game is {game}, where a move is {expected}; \
         choose the game with --game {}, or name the game in the hello",
        others.join(" or "),
        if others.len() == 1 { others[0] } else { "NAME" },
    ));
    Mistake { fault, cause: Some(Cause::OtherGame) }
}

fn shape(game: &About) -> String {
    let fields: String = game.action_fields.iter().map(|name| format!(",\"{name}\":N")).collect();
    format!("{{\"action\":\"move\"{fields}}}")
}

fn read_turn_id(fields: &Fields) -> Result<Option<u64>, Mistake> {
    fields.get("turn_id").map(|id| Ok(whole_number("turn_id", id)? as u64)).transpose()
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

fn whole_number(name: &str, value: &Value) -> Result<i64, Fault> {
    let whole =
        value.as_i64().or_else(|| value.as_f64().filter(|number| number.fract() == 0.0).map(|n| n as i64));
    whole.ok_or_else(|| bad(format!("\"{name}\" must be a whole number, not {}", quoted(value))))
}

fn quoted(value: &Value) -> String {
    excerpt(value.to_string().as_bytes())
}

pub fn bad(message: impl std::fmt::Display) -> Fault {
    ErrorCode::BadMessage.because(message)
}
