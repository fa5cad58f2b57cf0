use std::num::NonZeroU32;
use std::time::Duration;

use arena_games::{GameKind, Seat};
use arena_protocol::Hello;
use clap::Parser;
use serde_json::Value;

/// Where an agent plays, and against whom. Flatten it into your own `clap` arguments to add more.
#[derive(Clone, Debug, Parser)]
#[command(about = "A Board Arena agent", long_about = None)]
#[non_exhaustive]
pub struct Join {
    /// The arena's address
    #[arg(long, env = "SERVER_URI", default_value = "ws://localhost:8765", hide_env_values = true)]
    pub url: String,
    /// The name to show and store [default: this program's]
    #[arg(long)]
    pub name: Option<String>,
    /// Join this room, creating it if need be
    #[arg(long)]
    pub room: Option<String>,
    /// Play this built-in agent, such as random, hard or minimax:depth=3
    #[arg(long)]
    pub opponent: Option<String>,
    /// Leave after this many games [default: play on]
    #[arg(long)]
    pub games: Option<NonZeroU32>,
    /// The game to play [default: the room's, else the server's]
    #[arg(long)]
    pub game: Option<GameKind>,
    /// An option of the game, such as size=13
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    pub options: Vec<(String, Value)>,
    /// Keep this seat, 1 or 2, in every game
    #[arg(long, value_parser = parse_seat)]
    pub seat: Option<Seat>,
    /// Whether a person chooses the moves.
    #[arg(skip)]
    pub human: bool,
}

impl Join {
    /// Reads the program's command line, and exits with a usage message where it is wrong.
    pub fn from_args() -> Self {
        Self::parse()
    }

    pub(super) fn hello(&self) -> Hello {
        // A name in the address would lose to one in the hello.
        let program = std::env::current_exe().ok().filter(|_| !self.url.contains("name="));
        let program = program.and_then(|path| Some(path.file_stem()?.to_str()?.chars().take(64).collect()));
        Hello {
            name: self.name.clone().or(program),
            game: self.game.map(|game| game.name().to_owned()),
            options: (!self.options.is_empty()).then(|| self.options.iter().cloned().collect()),
            room: self.room.clone(),
            opponent: self.opponent.clone(),
            seat: self.seat,
            games: self.games,
            human: self.human.then_some(true),
            protocol: Some(arena_protocol::VERSION),
            ..Hello::default()
        }
    }
}

fn parse_seat(text: &str) -> Result<Seat, String> {
    text.parse::<u8>().map_err(|_| "a seat is 1 or 2".to_owned())?.try_into()
}

/// Reads a game's option as `--option` takes it: `size=13`. A value that is not JSON is a string.
pub fn parse_option(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as size=13")?;
    Ok((name.trim().to_owned(), value.parse().unwrap_or_else(|_| value.trim().into())))
}

/// Reads a duration as every flag takes it: `250ms`, `5s`, `2m`, or a bare number of seconds. It is at most a year.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    };
    match duration.map_err(|cause| format!("{cause}; write a time such as 250ms, 5s or 2m"))? {
        duration if duration > YEAR => Err("it is more than a year".to_owned()),
        duration => Ok(duration),
    }
}
