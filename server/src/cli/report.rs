use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use arena_host::web::TeamPages;
use arena_results::analysis::Review;
use arena_results::event::Plan;
use arena_results::formats::{Exporter, Format};
use arena_results::record::Record;
use arena_results::report::{
    self, Conclusion, EventBrief, EventSummary, MatchReport, MatchSummary, TournamentReport,
};
use arena_results::standings::EventResults;
use arena_results::stats::Duel;
use arena_results::store::Store;
use clap::Args;
use serde_json::{Value, json};

use super::args::{StoreArgs, csv_start};
use super::report_folder::ReportFolder;
use super::stdout::stdout;
use super::usage;

/// The results as JSON, and the name and text of each file.
type Made = (Value, Vec<(String, String)>);

/// Write a report of a match, a tournament, a rating or a tuning: Markdown, SVG plots and CSV files
///
/// With several events, it also plots the progress of the agent's versions, in the order in which they are given.
#[derive(Args)]
#[command(after_help = "Examples:
  arena report last --out report
  arena report k3x9qm2f 7hq2m0c4 last")]
pub struct Report {
    /// An event's id, as `arena events` lists it, or `last`
    #[arg(value_name = "EVENT", required = true)]
    events: Vec<String>,
    /// The folder to write to. It is created if it does not exist
    #[arg(long, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    #[command(flatten)]
    extras: Extras,
    /// Print JSON: the results, and the files that were written
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(Args, Clone, Copy, Default)]
struct Extras {
    /// Start games.csv and moves.csv with a byte order mark, so that Excel reads accents correctly
    #[arg(long)]
    excel: bool,
    /// Also write a page for each team of a tournament, teams/NAME.html, whose replays need no server
    #[arg(long)]
    html: bool,
}

/// One event's report that is being written.
struct Writing<'a> {
    store: &'a Store,
    event: &'a str,
    plan: Plan,
    folder: ReportFolder,
    extras: Extras,
    /// The names of the HTML pages, which are written one at a time.
    pages: Vec<String>,
    /// The command that analyses the event.
    analyze: String,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let store = self.store.open_to_read()?;
        let events = self.events.iter().map(|name| store.find_event(name)).collect::<Result<Vec<_>>>()?;
        let summary = match &events[..] {
            [event] => write_event(&store, &self.store, event, &self.out, self.extras)?,
            _ => self.write_project(&store, events)?,
        };
        if self.json {
            return Ok(writeln!(stdout(), "{summary}")?);
        }
        Ok(writeln!(
            stdout(),
            "Wrote {}, with its plots and CSV files beside it.",
            self.out.join("report.md").display()
        )?)
    }

    fn write_project(&self, store: &Store, events: Vec<String>) -> Result<Value> {
        let briefs = events.into_iter().map(|event| EventResults::read(store, event)?.brief(store));
        let briefs = briefs.collect::<Result<Vec<_>>>()?;
        let what = |brief: &EventBrief| {
            report::game_flags(brief.game.as_str(), &brief.options.clone().unwrap_or_default())
        };
        for (index, brief) in briefs.iter().enumerate() {
            if briefs[..index].iter().any(|earlier| earlier.id == brief.id) {
                return Err(usage(format!("event {} is named twice", brief.id)));
            }
            ensure!(brief.games > 0, "event {} has no games", brief.id);
            let (first, own) = (what(&briefs[0]), what(brief));
            ensure!(
                own == first,
                "the events must be of one game, but {} has{first}, and {} has{own}",
                briefs[0].id,
                brief.id
            );
        }
        let mut names = Vec::new();
        for EventBrief { id, .. } in &briefs {
            let own = write_event(store, &self.store, id, &self.out.join(id), self.extras)?;
            names.extend(
                own["files"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|name| Some(format!("{id}/{}", name.as_str()?))),
            );
        }
        let files = report::project_files(&briefs)?;
        finish(ReportFolder::new(&self.out), &files)?;
        Ok(
            json!({ "events": briefs, "files": files.into_iter().map(|(name, _)| name).chain(names).collect::<Vec<_>>() }),
        )
    }
}

/// Writes an event's report for the command that has played it, and returns what `report --json` prints.
pub fn write_one(store_args: &StoreArgs, event: &str, out: &Path) -> Result<Value> {
    write_event(&store_args.open_to_read()?, store_args, event, out, Extras::default())
}

fn write_event(
    store: &Store,
    store_args: &StoreArgs,
    event: &str,
    out: &Path,
    extras: Extras,
) -> Result<Value> {
    let (plan, analyze) =
        (store.plan_or_guess(event)?, format!("arena analyze --event {event}{}", store_args.flag()));
    let mut writing =
        Writing { store, event, plan, folder: ReportFolder::new(out), extras, pages: Vec::new(), analyze };
    let (mut summary, files) = writing.make()?;
    if extras.html && writing.pages.is_empty() {
        note!("warning: event {event} has no teams, so --html adds nothing. It is for tournaments");
    }
    finish(writing.folder, &files)?;
    summary["files"] = files
        .iter()
        .map(|(name, _)| name.as_str())
        .chain(["games.csv", "moves.csv"])
        .chain(writing.pages.iter().map(String::as_str))
        .collect();
    Ok(summary)
}

fn finish(mut folder: ReportFolder, files: &[(String, String)]) -> Result<()> {
    files.iter().try_for_each(|(name, text)| folder.write(name, text))?;
    let others: Vec<_> = folder.finish()?.iter().map(|path| format!("{path:?}")).collect();
    if !others.is_empty() {
        note!("warning: these files are not part of this report: {}", others.join(", "));
    }
    Ok(())
}

impl Writing<'_> {
    fn make(&mut self) -> Result<Made> {
        let event = self.event;
        match Conclusion::of(&self.plan) {
            Conclusion::Match(duel, _) => self.of_match(*duel),
            Conclusion::Rating(mut report) => {
                self.write_sheets(|record, review| report.add(record, review))?;
                Ok((report.summary(event), report.files(event, &self.analyze)?))
            }
            Conclusion::ScoreRating(mut report) => {
                self.write_sheets(|record, _| report.add(record))?;
                Ok((report.summary(event), report.files(event)?))
            }
            Conclusion::ScoreMatch(mut report) => {
                self.write_sheets(|record, _| report.add(record))?;
                Ok((report.summary(event), report.files(event)?))
            }
            Conclusion::Tuning(mut report) => {
                self.write_sheets(|record, _| report.add(record))?;
                let test = EventResults::new(event.to_owned(), self.plan.clone()).read_test(self.store)?;
                let conclusion = test.as_ref().map(|test| &test.conclusion);
                let mut summary = report.summary(event, conclusion);
                summary["test"] = json!(test.as_ref().map(EventResults::json).transpose()?);
                Ok((summary, report.files(event, conclusion)?))
            }
            Conclusion::None => self.of_tournament(),
        }
    }

    fn of_match(&mut self, duel: Duel) -> Result<Made> {
        let (event, seed) = (self.event, self.plan.conditions().map(|conditions| conditions.seed));
        let mut report = MatchReport::new(duel, self.plan.clone());
        self.write_sheets(|record, review| report.add(record, review))?;
        let is_unpaired = seed.is_none() && report.duel.pairs.total() == 0;
        ensure!(
            !is_unpaired,
            "event {event} has no pair of games with the seats swapped, so there is nothing to compare"
        );
        Ok((
            json!(MatchSummary::new(event, self.plan.game(), seed, &report.duel)),
            report.files(event, &self.analyze)?,
        ))
    }

    fn of_tournament(&mut self) -> Result<Made> {
        let plan = self.plan.as_tournament().expect("any other event has a conclusion").clone();
        if let Some(caveat) = plan.caveat() {
            note!("warning: {caveat}");
        }
        let mut report = TournamentReport::new(plan);
        self.write_sheets(|record, review| report.add(record, review))?;
        let summary = report.summary(self.event);
        if self.extras.html {
            self.write_pages(&report, &summary)?;
        }
        Ok((json!(summary), report.files(&summary, &self.analyze)?))
    }

    fn write_pages(&mut self, report: &TournamentReport, summary: &EventSummary) -> Result<()> {
        if report.lacks_analysis() {
            note!("The pages have the worst moves of analysed games only. To analyse all: {}", self.analyze);
        }
        let is_unfinished = summary.scheduled.is_some_and(|scheduled| summary.games < scheduled);
        let pages = TeamPages::new(self.store, self.event, &self.plan, is_unfinished);
        for page in report.team_pages(summary)? {
            self.folder.write(&page.file, &pages.html(&page)?)?;
            self.pages.push(page.file);
        }
        Ok(())
    }

    /// Writes the CSV files of the games that count, one game at a time, and shows each to `take`.
    fn write_sheets(&mut self, mut take: impl FnMut(&Record, Option<&Review>)) -> Result<()> {
        let (mut games, mut moves) = (self.folder.create("games.csv")?, self.folder.create("moves.csv")?);
        [&mut games, &mut moves]
            .into_iter()
            .try_for_each(|sheet| sheet.write_all(csv_start(self.extras.excel)))?;
        let mut exporter = Exporter::new(Format::Csv, &mut games)?;
        moves.write_all(&report::moves_header()?)?;
        let (counting, mut set_aside) = (self.plan.counting(), BTreeMap::<_, u64>::new());
        self.store.games_of(self.event, |record| {
            if let Some(why) = counting.of(&record).set_aside {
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
}
