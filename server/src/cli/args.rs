//! The flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use arena_agents::parse_option;
use arena_games::{AnyGame, GameKind};
use arena_results::store::Store;
use clap::Args;
use serde_json::Value;

use super::usage;
use crate::platform::quote;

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
    /// The game, such as othello, connect4, ttt, uttt or go [default: othello]
    #[arg(long = "game", value_name = "GAME", id = "game")]
    pub kind: Option<GameKind>,
    /// An option of the game, such as size=13 for Go
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    pub options: Vec<(String, Value)>,
}

impl GameArgs {
    pub fn start(&self) -> Result<AnyGame> {
        AnyGame::new(self.kind.unwrap_or_default(), &self.options.iter().cloned().collect()).map_err(usage)
    }
}

/// The value of `--jobs`.
pub fn jobs_or_processors(jobs: Option<u16>) -> usize {
    jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// What `--excel` puts before a CSV file. Excel needs it to read UTF-8, and scripts may take it for part of the header.
pub fn csv_start(is_for_excel: bool) -> &'static [u8] {
    if is_for_excel { "\u{feff}".as_bytes() } else { b"" }
}
