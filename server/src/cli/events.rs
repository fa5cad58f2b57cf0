use std::io::Write;

use anyhow::Result;
use arena_results::standings::EventResults;
use clap::Args;

use super::args::StoreArgs;
use super::stdout::stdout;

const EVENTS_SHOWN: u32 = 20;

/// List the matches, ratings, tunings, tournaments and leagues, newest first, with their commands and verdicts
#[derive(Args)]
#[command(after_help = "Example: arena events --limit 5")]
pub struct Events {
    /// List at most this many [default: 20, or all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Events {
    pub fn run(self) -> Result<()> {
        let (store, mut out) = (self.store.open_to_read()?, stdout());
        let limit = self.limit.unwrap_or(if self.json { u32::MAX } else { EVENTS_SHOWN });
        let ids = store.events(None, limit.saturating_add(1))?;
        let briefs = ids
            .iter()
            .take(limit as usize)
            .map(|(_, id)| EventResults::read(&store, id.clone())?.brief(&store));
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&briefs.collect::<Result<Vec<_>>>()?)?)?);
        }
        for brief in briefs {
            writeln!(out, "{}", brief?)?;
        }
        if ids.is_empty() {
            note!("No events.");
        } else if ids.len() > limit as usize {
            note!("There are older events too; --limit lists more.");
        }
        Ok(())
    }
}
