use std::collections::BTreeMap;
use std::io::{BufWriter, Write};

use anyhow::Result;
use arena_results::formats::{Exporter, Format};
use arena_results::record::GameName;
use arena_results::store::Filter;
use clap::Args;

use super::args::{StoreArgs, csv_start, stored_game};
use super::stdout::stdout;
use super::usage;

/// Write the stored games to standard output, oldest first
#[derive(Args)]
#[command(after_help = "Example: arena export --game othello > games.jsonl")]
pub struct Export {
    /// How to write them
    #[arg(long, value_enum, default_value_t, default_value_if("excel", "true", "csv"), ignore_case = true)]
    format: Format,
    /// The same as --format jsonl
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write CSV with a byte order mark, so that Excel reads accents correctly
    #[arg(long, conflicts_with = "json")]
    excel: bool,
    /// Only games of this kind, such as othello
    #[arg(long)]
    game: Option<String>,
    /// Only the games of this match or tournament, or of `last`
    #[arg(long)]
    event: Option<String>,
    /// Only the games that this agent played
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    player: Option<String>,
    /// Leave out what the agents printed or sent: `output`, `info`, and a `detail` that may quote them
    #[arg(long)]
    no_output: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Export {
    pub fn run(self) -> Result<()> {
        if let Some(game) = self.game.as_deref().map(GameName::from).filter(|game| !self.format.holds(game)) {
            return Err(usage(format!("{} cannot contain {game} games", self.format)));
        }
        if self.excel && self.format != Format::Csv {
            return Err(usage(format!("--excel is for csv, not for {}", self.format)));
        }
        // A script would take an empty export for a backup.
        self.store.ensure_exists()?;
        let store = self.store.open_to_read()?;
        let game = stored_game(&store, self.game.as_deref())?;
        let mut out = BufWriter::new(stdout());
        out.write_all(csv_start(self.excel))?;
        let mut exporter = Exporter::new(self.format, &mut out)?
            .expecting(game.as_ref().and_then(GameName::native).unwrap_or_default())?;
        let filter = Filter {
            game,
            event: self.event.as_deref().map(|event| store.find_event(event)).transpose()?,
            player: self.player,
            ..Filter::default()
        };
        let mut left_out = BTreeMap::<_, usize>::new();
        let mut found = 0;
        store.oldest_first(&filter, |record| {
            found += 1;
            let record = if self.no_output { record.without_output(None) } else { record };
            match exporter.obstacle(&record) {
                Some(obstacle) => *left_out.entry(obstacle).or_default() += 1,
                None => exporter.write(&record)?,
            }
            Ok(())
        })?;
        out.flush()?;
        if found == 0 {
            note!("No games.");
        }
        for (obstacle, count) in left_out {
            note!("warning: left out {count} of {found}, because {} cannot contain {obstacle}", self.format);
        }
        Ok(())
    }
}
