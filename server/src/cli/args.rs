//! The flags that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use arena_agents::parse_option;
use arena_games::{AnyGame, GameKind};
use arena_host::platform::quote;
use arena_host::rules::{BadChoice, Step, native_kind, start_of};
use arena_results::failure::Code;
use arena_results::record::GameName;
use arena_results::store::Store;
use clap::Args;
use serde_json::Value;

use super::usage;

const DEFAULT_DB: &str = "arena.db";

#[derive(Args)]
pub struct StoreArgs {
    /// The database: an SQLite file with the games
    #[arg(long, value_name = "PATH", env = "ARENA_DB", default_value = DEFAULT_DB)]
    pub db: PathBuf,
}

impl StoreArgs {
    pub fn open(&self) -> Result<Store> {
        Store::open(&self.db)
    }

    /// What a suggested command needs in order to use the same store.
    pub fn flag(&self) -> String {
        if self.db == Path::new(DEFAULT_DB) {
            String::new()
        } else {
            format!(" --db {}", quote(&self.db.to_string_lossy()))
        }
    }

    /// For a command that only reads, and so should not leave a file behind after a typo.
    pub fn open_to_read(&self) -> Result<Store> {
        self.existing(Store::open_to_read)
    }

    /// The same, for a command that adds to what is stored.
    pub fn open_existing(&self) -> Result<Store> {
        self.existing(Store::open)
    }

    /// For a command whose user would take an empty result for the truth.
    pub fn ensure_exists(&self) -> Result<()> {
        let missing = format!("there is no database at {}; use --db to name another", self.db.display());
        ensure!(self.db.exists(), Code::NotFound.because(missing));
        Ok(())
    }

    fn existing(&self, open: fn(&Path) -> Result<Store>) -> Result<Store> {
        if self.db.exists() {
            return open(&self.db);
        }
        note!("There is no database at {}; use --db to name another.", self.db.display());
        Store::empty()
    }
}

#[derive(Args)]
pub struct GameArgs {
    /// The game: othello, connect4, ttt, uttt, go, amazons, battleship, breakthrough, hex, kalah, leduc-poker, maze,
    /// wumpus, openspiel:NAME, a Python file such as my_game.py, or stdio:COMMAND [default: othello]
    #[arg(long = "game", value_name = "GAME", id = "game")]
    pub named: Option<String>,
    /// An option of the game, such as size=13 for Go
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    pub options: Vec<(String, Value)>,
}

/// The help of `--game` in a command that has only the native games.
pub fn only_native(flag: clap::Arg) -> clap::Arg {
    flag.help("The game: othello, connect4, ttt, uttt or go [default: othello]")
}

impl GameArgs {
    /// Loads the rules, unless the game is native.
    pub fn start(&self) -> Result<Arc<dyn Step>> {
        start(self.named.as_deref().unwrap_or(GameKind::default().name()), &self.options)
    }

    /// For a command that has only the native games. `refusal` follows the name of any other.
    pub fn native_start(&self, refusal: &str) -> Result<AnyGame> {
        let kind = self.named.as_deref().map(|named| {
            native_kind(named).map_err(usage)?.ok_or_else(|| usage(format!("{named} {refusal}")))
        });
        AnyGame::new(kind.transpose()?.unwrap_or_default(), &self.options.iter().cloned().collect())
            .map_err(usage)
    }
}

/// The start of the game that the command line names.
pub fn start(named: &str, options: &[(String, Value)]) -> Result<Arc<dyn Step>> {
    let start = start_of(named, "".as_ref(), &options.iter().cloned().collect());
    start.map_err(|error| if error.is::<BadChoice>() { usage(error) } else { error })
}

/// The game that a listing or an export is limited to.
pub fn stored_game(store: &Store, named: Option<&str>) -> Result<Option<GameName>> {
    named.map(|name| store.find_game(name)?.map_err(usage)).transpose()
}

/// The value of `--jobs`.
pub fn jobs_or_processors(jobs: Option<u16>) -> usize {
    jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// What `--excel` puts before a CSV file. Excel needs it to read UTF-8, and scripts may take it for part of the header.
pub fn csv_start(is_for_excel: bool) -> &'static [u8] {
    if is_for_excel { "\u{feff}".as_bytes() } else { b"" }
}
