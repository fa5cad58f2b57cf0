use std::num::NonZeroU32;

use arena_games::{GameKind, Seat};
use arena_protocol::Hello;
use clap::Parser;
use serde_json::Value;

use crate::parse_option;

/// Where an agent plays, and against whom. Flatten it into your own `clap` arguments to add more.
#[derive(Clone, Debug, Parser)]
#[command(about = "A Board Arena agent", long_about = None)]
#[non_exhaustive]
pub struct Join {
    /// The arena's address
    #[arg(long, env = "SERVER_URI", default_value = "ws://localhost:8765", hide_env_values = true)]
    pub url: String,
    /// The name to show and store [default: this program's name]
    #[arg(long)]
    pub name: Option<String>,
    /// Join this room, and create it if it does not exist
    #[arg(long)]
    pub room: Option<String>,
    /// Play this built-in agent, such as random, hard or minimax:depth=3
    #[arg(long)]
    pub opponent: Option<String>,
    /// Leave after this many games [default: keep playing]
    #[arg(long)]
    pub games: Option<NonZeroU32>,
    /// The game to play [default: the room's game, or else the server's]
    #[arg(long, value_parser = parse_game)]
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
        let has_name = self
            .url
            .split(['?', '&'])
            .any(|pair| pair.starts_with("name=") || pair.starts_with("agent_name="));
        let program = std::env::current_exe().ok().filter(|_| !has_name);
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

fn parse_game(text: &str) -> Result<GameKind, String> {
    text.parse()
        .map_err(|error| format!("{error}. To play a game that the server has loaded, leave out --game"))
}

fn parse_seat(text: &str) -> Result<Seat, String> {
    text.parse::<u8>().map_err(|_| "a seat is 1 or 2".to_owned())?.try_into()
}
