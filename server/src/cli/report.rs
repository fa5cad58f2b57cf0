use std::fs::{self, File};
use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;

use super::args::StoreArgs;
use crate::event::Plan;
use crate::formats::{Exporter, Format};
use crate::record::Record;
use crate::report::{self, MatchReport, MatchSummary};
use crate::store::{Filter, Store};

/// Write a report of a match or a tournament: Markdown, SVG plots, and the CSV files behind them
#[derive(Args)]
#[command(after_help = "Example: arena report last --out report")]
pub struct Report {
    /// The event's id, or `last`
    event: String,
    /// The folder to write to, which is made if need be
    #[arg(long, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    /// Print JSON: the results, and the files that were written
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let store = self.store.open_existing()?;
        let event = store.find_event(&self.event)?;
        let plan = store.plan(&event)?.and_then(Plan::into_match);
        let seed = plan.as_ref().map(|plan| plan.seed);
        let (names, game) = match &plan {
            Some(plan) => (plan.agents.each_ref().map(|who| who.name.clone()), plan.game),
            None => first_game(&store, &event)
                .map(|record| ([record.players.0, record.players.1], record.game))?,
        };
        let mut report = MatchReport::new(names, game, plan);
        self.write_sheets(&store, &event, |record| {
            report.add(record);
            true
        })?;
        let files = report.files(&event)?;
        for (name, text) in &files {
            self.create(name)?.write_all(text.as_bytes())?;
        }

        if self.json {
            let mut summary = json!(MatchSummary::new(&event, game, seed, &report.duel));
            summary["files"] =
                files.iter().map(|(name, _)| name.as_str()).chain(["games.csv", "moves.csv"]).collect();
            writeln!(stdout(), "{summary}")?;
        } else {
            writeln!(
                stdout(),
                "Wrote {}, with its plots and CSV files beside it.",
                self.out.join("report.md").display()
            )?;
        }
        Ok(())
    }

    /// Writes the CSV files of the games that `take` says count, one game at a time.
    fn write_sheets(&self, store: &Store, event: &str, mut take: impl FnMut(&Record) -> bool) -> Result<()> {
        let [mut games, mut moves] =
            [self.create("games.csv")?, self.create("moves.csv")?].map(BufWriter::new);
        let mut exporter = Exporter::new(Format::Csv, &mut games)?;
        moves.write_all(&report::moves_header()?)?;
        store.games_of(event, |record| {
            if take(&record) {
                exporter.write(&record)?;
                moves.write_all(&report::moves_rows(&record)?)?;
            }
            Ok(())
        })?;
        games.flush()?;
        Ok(moves.flush()?)
    }

    fn create(&self, name: &str) -> Result<File> {
        let path = self.out.join(name);
        let created =
            fs::create_dir_all(path.parent().unwrap_or(&self.out)).and_then(|()| File::create(&path));
        created.with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Of an event that was imported, and so has no plan to say who played what.
fn first_game(store: &Store, event: &str) -> Result<Record> {
    let mut first = None;
    let filter = Filter { event: Some(event.to_owned()), ..Filter::default() };
    store.newest_first(&filter, None, |_, record| Ok(first = Some(record)))?;
    first.with_context(|| format!("event {event} has no games"))
}
