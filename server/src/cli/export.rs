use std::io::{BufWriter, Write, stdout};

use anyhow::Result;
use arena_games::GameKind;
use clap::Args;

use super::args::StoreArgs;
use crate::formats::{Exporter, Format};
use crate::store::Filter;

/// Write the stored games to standard output, oldest first
#[derive(Args)]
#[command(after_help = "Example: arena export --game othello > games.jsonl")]
pub struct Export {
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// The same as --format jsonl
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Only the games of this game
    #[arg(long)]
    game: Option<GameKind>,
    /// Only the games of this event
    #[arg(long)]
    event: Option<String>,
    #[command(flatten)]
    store: StoreArgs,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let store = self.store.open_existing()?;
        let mut out = BufWriter::new(stdout().lock());
        let mut exporter = Exporter::new(self.format, &mut out)?;
        let filter = Filter { game: self.game, event: self.event, ..Filter::default() };
        store.oldest_first(&filter, |record| exporter.write(&record))?;
        Ok(out.flush()?)
    }
}
