//! Reads a client's first message, together with its URL's query.

use std::num::NonZeroU32;

use arena_games::{GameKind, Options};
use arena_protocol::{ClientKind, ErrorCode, Fault, Hello, PlayerKind, Seated};
use arena_results::ids;
use arena_results::record::{GameName, checked_name};
use serde_json::{Map, Value};

use crate::lobby::{Destination, GameRequest};
use crate::referee::request::read_object;
use crate::rules::{bad, excerpt};
use crate::table::{Preferences, Profile};

const MAX_ROOM_CHARS: usize = 64;

const FIRST_RESUMABLE_PROTOCOL: u32 = 1;

/// The keys whose value in a query is text even where it looks like a number, as the opening `4453` does.
const TEXT_KEYS: [&str; 8] =
    ["name", "agent_name", "game", "room", "opponent", "opening", "resume_key", "token"];

/// A hello that has been checked.
pub struct CheckedHello {
    pub client: ClientKind,
    pub profile: Profile,
    pub preferences: Preferences,
    pub destination: Destination,
    pub games: Option<NonZeroU32>,
    pub resume_key: Option<String>,
    pub token: Option<String>,
    pub agents: Option<Seated<String>>,
}

impl CheckedHello {
    /// `usual` is the server's own game, and the only one that is not native which a hello may name.
    pub fn read(message: &[u8], query: &str, usual: &GameName) -> Result<Self, Fault> {
        let query = read_query(query);
        let mut fields = query.clone();
        fields.extend(normalised(read_object::<Map<_, _>>(message)?));
        if !fields.contains_key("client") {
            return Err(bad("the first message must be a hello, such as {\"client\":\"agent\"}"));
        }
        let hello: Hello = serde_path_to_error::deserialize(&fields).map_err(|error| {
            bad(format!(
                "in the hello, \"{}\" is wrong: {}",
                error.path(),
                excerpt(error.inner().to_string().as_bytes())
            ))
        })?;

        let game = hello
            .game
            .map(|name| offered_game(&name, usual))
            .transpose()
            .map_err(|error| ErrorCode::UnknownGame.because(error))?;
        let name = checked_name(&hello.name.unwrap_or_default()).map_err(bad)?;
        let is_human = hello.human == Some(true);
        Ok(Self {
            client: hello.client,
            profile: Profile {
                key: ids::secret(),
                name: if name.is_empty() { ids::agent_name() } else { name },
                kind: if is_human { PlayerKind::Human } else { PlayerKind::Agent },
                keeps: hello.seat,
                resumable: hello.protocol.is_some_and(|version| version >= FIRST_RESUMABLE_PROTOCOL),
            },
            preferences: Preferences {
                long_hold: is_human && hello.hold == Some(true),
                one_screen: is_human && hello.one_screen == Some(true),
                starts_unready: is_human && hello.ready == Some(false),
            },
            destination: Destination {
                game_request: GameRequest {
                    game,
                    options: hello.options.unwrap_or_default(),
                    exact_options: hello.exact_options == Some(true),
                    query,
                    opening: hello.opening,
                    prepared: None,
                },
                room: hello.room.as_deref().map(room_code).transpose()?,
                opponent: hello.opponent,
                unlisted: hello.unlisted == Some(true),
            },
            games: hello.games,
            resume_key: hello.resume_key,
            token: hello.token,
            agents: hello.agents,
        })
    }
}

/// A native game, or the server's own.
pub fn offered_game(name: &str, usual: &GameName) -> Result<GameName, String> {
    // The game that `--game openspiel:chess` loads is called `openspiel-chess`.
    if name.trim().replace(':', "-").eq_ignore_ascii_case(usual.as_str()) {
        return Ok(usual.clone());
    }
    let own = if usual.native().is_some() { String::new() } else { format!(", {usual}") };
    name.parse::<GameKind>().map(Into::into).map_err(|unknown| {
        format!("{unknown}{own}. To play a game in a file, start the arena with --game FILE")
    })
}

/// The room that an agent wanted to play in, as far as a hello that is wrong tells.
pub fn agents_room(message: &[u8], query: &str) -> Option<String> {
    let mut fields = read_query(query);
    fields.extend(read_object::<Map<_, _>>(message).map(normalised).unwrap_or_default());
    let says = |key, value: Value| fields.get(key) == Some(&value);
    let is_agent = !says("client", "frontend".into()) && !says("human", true.into());
    room_code(fields.get("room").filter(|_| is_agent)?.as_str()?).ok()
}

fn read_query(query: &str) -> Options {
    normalised(url::form_urlencoded::parse(query.as_bytes()).map(|(key, text)| {
        let json = text.parse().ok().filter(|_| !TEXT_KEYS.contains(&key.as_ref()));
        (key.into_owned(), json.unwrap_or_else(|| text.into()))
    }))
}

/// Leaves out what is null or empty, takes `agent_name` for `name`, and reads `3.0` as 3.
fn normalised(fields: impl IntoIterator<Item = (String, Value)>) -> Options {
    let given = fields.into_iter().filter(|(_, value)| !value.is_null() && value != "");
    let mut fields: Map<_, _> = given
        .map(|(key, value)| match value {
            Value::Object(inner) => (key, normalised(inner).into()),
            _ => (
                key,
                value
                    .as_f64()
                    .filter(|number| number.fract() == 0.0)
                    .map_or(value, |whole| (whole as i64).into()),
            ),
        })
        .collect();
    if let Some(name) = fields.remove("agent_name") {
        fields.entry("name").or_insert(name);
    }
    fields
}

/// A code is safe in a URL, a log line and a shell command as it stands.
fn room_code(text: &str) -> Result<String, Fault> {
    let code = text.trim().to_lowercase();
    let is_plain = code.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && code.starts_with(char::is_alphanumeric) && code.chars().count() <= MAX_ROOM_CHARS {
        Ok(code)
    } else {
        Err(bad(format!(
            "\"room\" must be up to {MAX_ROOM_CHARS} letters, digits, '-', '_' and '.', with a letter or digit first"
        )))
    }
}
