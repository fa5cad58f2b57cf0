use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use arena_games::GameKind;
use clap::Args;
use serde_json::{Value, json};

use super::args::StoreArgs;
use crate::analysis::Review;
use crate::event::{MatchPlan, Plan, TournamentPlan};
use crate::formats::{Exporter, Format};
use crate::record::Record;
use crate::report::{self, MatchReport, MatchSummary, RatingReport, TournamentReport};
use crate::store::Store;

/// The results as JSON, and the name and text of each file.
type Made = (Value, Vec<(String, String)>);

/// Write a report of a match, a tournament or a rating: Markdown, SVG plots, and the CSV files behind them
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
        let store = self.store.open_to_read()?;
        let event = store.find_event(&self.event)?;
        let (mut summary, files) = match store.plan_or_guess(&event)? {
            Plan::Match(plan) => {
                self.of_match(&store, &event, plan.names(), plan.conditions.game, Some(*plan))?
            }
            Plan::Imported { game, names } => self.of_match(&store, &event, names, game, None)?,
            Plan::Tournament(plan) => self.of_tournament(&store, &event, plan)?,
            Plan::Rating(plan) => self.of_rating(&store, &event, RatingReport::of(&plan))?,
            Plan::ImportedRating { game, name } => {
                self.of_rating(&store, &event, RatingReport::imported(&name, game))?
            }
        };
        for (name, text) in &files {
            self.create(name)?.write_all(text.as_bytes())?;
        }
        let names: Vec<_> =
            files.iter().map(|(name, _)| name.as_str()).chain(["games.csv", "moves.csv"]).collect();
        self.warn_of_others(&names);

        if self.json {
            summary["files"] = names.into();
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

    fn of_match(
        &self,
        store: &Store,
        event: &str,
        names: [String; 2],
        game: GameKind,
        plan: Option<MatchPlan>,
    ) -> Result<Made> {
        let seed = plan.as_ref().map(|plan| plan.conditions.seed);
        let mut report = MatchReport::new(names, game, plan);
        self.write_sheets(store, event, |_| true, |record, review| report.add(record, review))?;
        let is_unpaired = seed.is_none() && report.duel.pairs.total() == 0;
        ensure!(
            !is_unpaired,
            "event {event} has no pair of games with the seats swapped, so there is nothing to compare"
        );
        Ok((
            json!(MatchSummary::new(event, game, seed, &report.duel)),
            report.files(event, &self.analyze_command(event))?,
        ))
    }

    fn of_tournament(&self, store: &Store, event: &str, plan: TournamentPlan) -> Result<Made> {
        if plan.is_guessed() {
            note!("warning: {}", report::GUESSED);
        }
        let (field, mut report) = (plan.field(), TournamentReport::new(plan.clone()));
        self.write_sheets(
            store,
            event,
            |record| field.seats(record).is_some(),
            |record, review| report.add(record, review),
        )?;
        let summary = report.summary(event);
        Ok((json!(summary), report.files(&summary, &self.analyze_command(event))?))
    }

    fn of_rating(&self, store: &Store, event: &str, mut report: RatingReport) -> Result<Made> {
        self.write_sheets(store, event, |_| true, |record, review| report.add(record, review))?;
        Ok((report.summary(event), report.files(event, &self.analyze_command(event))?))
    }

    /// Writes the CSV files of the games that count, one game at a time, and shows each to `take`.
    fn write_sheets(
        &self,
        store: &Store,
        event: &str,
        counts: impl Fn(&Record) -> bool,
        mut take: impl FnMut(&Record, Option<&Review>),
    ) -> Result<()> {
        let [mut games, mut moves] =
            [self.create("games.csv")?, self.create("moves.csv")?].map(BufWriter::new);
        let mut exporter = Exporter::new(Format::Csv, &mut games)?;
        moves.write_all(&report::moves_header()?)?;
        store.games_of(event, |record| {
            if counts(&record) {
                let review = store.review(&record)?;
                take(&record, review.as_ref());
                exporter.write(&record)?;
                moves.write_all(&report::moves_rows(&record, review.as_ref())?)?;
            }
            Ok(())
        })?;
        games.flush()?;
        Ok(moves.flush()?)
    }

    /// What an earlier report left would pass for part of this one. It is not deleted, since it may be the user's work.
    fn warn_of_others(&self, written: &[&str]) {
        let written: HashSet<_> = written.iter().map(|name| self.out.join(name)).collect();
        let folders = [self.out.clone(), self.out.join("teams")];
        let present = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let is_alike = |path: &PathBuf| {
            path.extension().is_some_and(|kind| kind == "md" || kind == "csv" || kind == "svg")
        };
        let others: BTreeSet<_> = present
            .filter(|path| is_alike(path) && !written.contains(path))
            .map(|path| format!("{path:?}"))
            .collect();
        if !others.is_empty() {
            note!("warning: these files are not part of this report: {}", Vec::from_iter(others).join(", "));
        }
    }

    fn analyze_command(&self, event: &str) -> String {
        format!("arena analyze --event {event}{}", self.store.flag())
    }

    fn create(&self, name: &str) -> Result<File> {
        let path = self.out.join(name);
        let created =
            fs::create_dir_all(path.parent().unwrap_or(&self.out)).and_then(|()| File::create(&path));
        created.with_context(|| format!("cannot write {}", path.display()))
    }
}
