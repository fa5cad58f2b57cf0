use std::collections::BTreeMap;
use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use arena_results::analysis::Review;
use arena_results::event::{Counting, MatchPlan, Plan, TournamentPlan};
use arena_results::formats::{Exporter, Format};
use arena_results::record::{GameName, Record};
use arena_results::report::{self, Conclusion, MatchReport, MatchSummary, TournamentReport};
use arena_results::store::Store;
use clap::Args;
use serde_json::{Value, json};

use super::args::{StoreArgs, csv_start};
use super::report_folder::ReportFolder;

/// The results as JSON, and the name and text of each file.
type Made = (Value, Vec<(String, String)>);

/// Write a report of a match, a tournament or a rating: Markdown, SVG plots and CSV files
#[derive(Args)]
#[command(after_help = "Example: arena report last --out report")]
pub struct Report {
    /// The event's id, or `last`
    event: String,
    /// The folder to write to. It is created if it does not exist
    #[arg(long, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    /// Start games.csv and moves.csv with a byte order mark, so that Excel reads accents correctly
    #[arg(long)]
    excel: bool,
    /// Print JSON: the results, and the files that were written
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

/// A report that is being written.
struct Writing<'a> {
    args: &'a Report,
    store: &'a Store,
    event: &'a str,
    counting: Counting,
    folder: ReportFolder,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let store = self.store.open_to_read()?;
        let event = store.find_event(&self.event)?;
        let plan = store.plan_or_guess(&event)?;
        let mut writing = Writing {
            args: &self,
            store: &store,
            event: &event,
            counting: plan.counting(),
            folder: ReportFolder::new(&self.out),
        };
        let (mut summary, files) = match (Conclusion::of(&plan), plan) {
            (Conclusion::Rating(mut report), _) => {
                writing.write_sheets(|record, review| report.add(record, review))?;
                (report.summary(&event), report.files(&event, &writing.analyze_command())?)
            }
            (Conclusion::ScoreRating(mut report), _) => {
                writing.write_sheets(|record, _| report.add(record))?;
                (report.summary(&event), report.files(&event)?)
            }
            (Conclusion::ScoreMatch(mut report), _) => {
                writing.write_sheets(|record, _| report.add(record))?;
                (report.summary(&event), report.files(&event)?)
            }
            (_, Plan::Match(plan)) => {
                writing.of_match(plan.names(), plan.conditions.game.clone(), Some(*plan))?
            }
            (_, Plan::Imported { game, names }) => writing.of_match(names, game, None)?,
            (_, Plan::Tournament(plan)) => writing.of_tournament(plan)?,
            (_, Plan::Rating(_) | Plan::ImportedRating { .. }) => unreachable!("a rating has a conclusion"),
        };
        files.iter().try_for_each(|(name, text)| writing.folder.write(name, text))?;
        let others: Vec<_> = writing.folder.finish()?.iter().map(|path| format!("{path:?}")).collect();
        if !others.is_empty() {
            note!("warning: these files are not part of this report: {}", others.join(", "));
        }
        let names: Vec<_> =
            files.iter().map(|(name, _)| name.as_str()).chain(["games.csv", "moves.csv"]).collect();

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
}

impl Writing<'_> {
    fn of_match(&mut self, names: [String; 2], game: GameName, plan: Option<MatchPlan>) -> Result<Made> {
        let (event, seed) = (self.event, plan.as_ref().map(|plan| plan.conditions.seed));
        let mut report = MatchReport::new(names, game.clone(), plan);
        self.write_sheets(|record, review| report.add(record, review))?;
        let is_unpaired = seed.is_none() && report.duel.pairs.total() == 0;
        ensure!(
            !is_unpaired,
            "event {event} has no pair of games with the seats swapped, so there is nothing to compare"
        );
        Ok((
            json!(MatchSummary::new(event, &game, seed, &report.duel)),
            report.files(event, &self.analyze_command())?,
        ))
    }

    fn of_tournament(&mut self, plan: TournamentPlan) -> Result<Made> {
        if plan.is_guessed() {
            note!("warning: {}", report::GUESSED);
        }
        let mut report = TournamentReport::new(plan);
        self.write_sheets(|record, review| report.add(record, review))?;
        let summary = report.summary(self.event);
        Ok((json!(summary), report.files(&summary, &self.analyze_command())?))
    }

    /// Writes the CSV files of the games that count, one game at a time, and shows each to `take`.
    fn write_sheets(&mut self, mut take: impl FnMut(&Record, Option<&Review>)) -> Result<()> {
        let (mut games, mut moves) = (self.folder.create("games.csv")?, self.folder.create("moves.csv")?);
        [&mut games, &mut moves]
            .into_iter()
            .try_for_each(|sheet| sheet.write_all(csv_start(self.args.excel)))?;
        let mut exporter = Exporter::new(Format::Csv, &mut games)?;
        moves.write_all(&report::moves_header()?)?;
        let mut set_aside = BTreeMap::<_, u64>::new();
        self.store.games_of(self.event, |record| {
            if let Some(why) = self.counting.of(&record).set_aside {
                *set_aside.entry(why.to_string()).or_default() += 1;
                return Ok(());
            }
            let review = self.store.review(&record)?;
            take(&record, review.as_ref());
            exporter.write(&record)?;
            Ok(moves.write_all(&report::moves_rows(&record, review.as_ref())?)?)
        })?;
        for (why, games) in set_aside {
            note!(
                "warning: the report leaves out {}. Each does not count because {why}.",
                report::count(games, "stored game")
            );
        }
        games.flush()?;
        Ok(moves.flush()?)
    }

    fn analyze_command(&self) -> String {
        format!("arena analyze --event {}{}", self.event, self.args.store.flag())
    }
}
