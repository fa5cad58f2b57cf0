//! The report of a tournament: `report.md`, the sheets for a grade book, and a page for each team.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use anyhow::Result;
use jiff::Timestamp;

use super::grades::GradeBook;
use super::interval_plot::{self, Interval};
use super::markdown::{code_block, escape};
use super::scores::{INTERVAL_METHOD, worst_table};
use super::team_page::{Highlight, TeamPage};
use super::{EventSummary, Forfeits, LOSSES_LEGEND, Losses, PrintedStanding, Table, count, sheets};
use crate::analysis::Review;
use crate::event::{EntryPlan, PairResults, Plan, TournamentPlan};
use crate::record::{Record, composed};
use crate::stats::{Crosstable, ScoreSheet, Standing, Timing};

/// A crosstable with more columns than this is only in its CSV file.
pub const MOST_COLUMNS: usize = 40;

pub struct TournamentReport {
    plan: TournamentPlan,
    results: Crosstable,
    /// Only of a knockout.
    pairs: PairResults,
    forfeits: Forfeits,
    losses: Losses,
    timings: HashMap<String, Timing>,
    score_sheets: HashMap<String, ScoreSheet>,
    last_played: HashMap<String, Timestamp>,
}

impl TournamentReport {
    pub fn new(plan: TournamentPlan) -> Self {
        let (results, pairs, forfeits, losses, timings, score_sheets, last_played) = Default::default();
        Self { plan, results, pairs, forfeits, losses, timings, score_sheets, last_played }
    }

    /// Takes a game that counts in the standings.
    pub fn add(&mut self, record: &Record, review: Option<&Review>) {
        self.results.add(record);
        if self.plan.knockout.is_some() {
            self.pairs.add(record);
        }
        self.forfeits.add(record);
        self.losses.add(record, review, |name| self.plan.teams_check_arguments(name));
        for (seat, name) in record.seats().zip(record.players.iter()) {
            self.timings.entry(name.clone()).or_default().add_moves(record, seat);
            if let Some(time) = record.started_at {
                self.last_played
                    .entry(name.clone())
                    .and_modify(|last| *last = time.max(*last))
                    .or_insert(time);
            }
            if record.game.is_ranked_by_score() {
                self.score_sheets
                    .entry(name.clone())
                    .or_insert_with(|| ScoreSheet::new(name.clone()))
                    .add(record);
            }
        }
    }

    pub fn summary(&self, event: &str) -> EventSummary {
        EventSummary::new(event, &Plan::Tournament(self.plan.clone()), &self.results, &self.pairs)
    }

    /// Each file's name and text. `analyze` is the command that analyses the event.
    pub fn files(&self, summary: &EventSummary, analyze: &str) -> Result<Vec<(String, String)>> {
        let pages = page_names(self.plan.entries.iter().map(|entry| entry.name.as_str()));
        let mut files = vec![
            ("report.md".to_owned(), self.main_page(summary, &pages, analyze)?),
            ("standings.csv".to_owned(), sheets::standings(summary, &self.plan)?),
        ];
        if !self.plan.game.is_solo() {
            files.push(("crosstable.csv".to_owned(), sheets::crosstable(summary)?));
        }
        files.extend(GradeBook::new(summary, &self.plan, &self.last_played).files()?);
        files.extend(self.losses.file()?);
        files.extend(self.plot(&summary.standings)?.map(|svg| ("ratings.svg".to_owned(), svg)));
        for (entry, page) in self.plan.entries.iter().zip(pages) {
            files.push((page, self.team_page(summary, entry)?));
        }
        Ok(files)
    }

    /// The same pages as those in [`Self::files`], to be made into HTML.
    pub fn team_pages(&self, summary: &EventSummary) -> Result<Vec<TeamPage>> {
        let files = page_names(self.plan.entries.iter().map(|entry| entry.name.as_str()));
        let page = |(entry, file): (&EntryPlan, String)| {
            let name = &entry.name;
            let worst_moves = self.losses.agents.get(name).into_iter().flat_map(|agent| &agent.worst);
            let worst_games = self.score_sheets.get(name).into_iter().flat_map(|sheet| &sheet.worst);
            let named_games = worst_moves
                .map(|worst| Highlight { id: worst.game_id.clone(), at_move: Some(worst.reviewed.number) })
                .chain(self.forfeits.examples_of(name).map(Highlight::whole))
                .chain(worst_games.map(|game| Highlight::whole(&game.id)));
            Ok(TeamPage {
                name: name.clone(),
                file: format!("{}.html", file.trim_end_matches(".md")),
                markdown: self.team_page(summary, entry)?,
                named_games: named_games.collect(),
            })
        };
        self.plan.entries.iter().zip(files).map(page).collect()
    }

    /// Whether an analysis would add to the teams' worst moves.
    pub fn lacks_analysis(&self) -> bool {
        self.losses.analyzed < self.losses.games
    }

    fn plot(&self, standings: &[Standing]) -> Result<Option<String>> {
        let row = |own: &Standing| Interval {
            is_marked: own.panel,
            ..Interval::new(&own.name, own.measure.figures())
        };
        let rows: Vec<_> = standings.iter().map(row).collect();
        match self.plan.game.is_ranked_by_score() {
            true => interval_plot::draw("Mean scores", "mean score", None, &rows),
            false => {
                interval_plot::draw("Ratings", "Elo above the mean of all agents", Some([-10.0, 10.0]), &rows)
            }
        }
    }

    fn main_page(&self, summary: &EventSummary, pages: &[String], analyze: &str) -> Result<String> {
        let played = match summary.scheduled {
            Some(scheduled) if scheduled > summary.games => {
                format!("{} of {scheduled} games so far", summary.games)
            }
            _ => count(summary.games, "game"),
        };
        let mut page = format!(
            "# {}\n\n{}, {}: {played}.\n\n",
            escape(&summary.title),
            self.plan.game.title(),
            if self.plan.game.is_solo() { "played alone".to_owned() } else { self.plan.format.to_string() }
        );
        if let Some(caveat) = self.plan.caveat() {
            write!(page, "**{caveat}**\n\n")?;
        }
        if let Some(bracket) = &summary.bracket {
            write!(page, "## Bracket\n\n{}\n\n{}\n", escape(&bracket.verdict()), bracket.table().markdown())?;
        }
        if !summary.standings.is_empty() {
            write!(
                page,
                "## Standings\n\n{}\n{}\n\n![Ratings](ratings.svg)\n\n",
                summary.standings_table().markdown(),
                summary.legend()
            )?;
        }
        if (1..=MOST_COLUMNS).contains(&summary.columns().len()) {
            write!(
                page,
                "## Crosstable\n\nEach row's {} against each column.\n\n{}\n",
                summary.cell_name(),
                summary.crosstable().markdown()
            )?;
        }

        let mut troubles = Table::new(["agent", "what happened"]);
        for entry in &self.plan.entries {
            let left_out = summary
                .left_out
                .iter()
                .find(|out| out.name == entry.name)
                .map(|out| format!("left out: {}", out.in_brief));
            let troubles_of: Vec<_> = left_out.into_iter().chain(self.forfeits.of(&entry.name)).collect();
            if !troubles_of.is_empty() {
                troubles.push([entry.name.clone(), troubles_of.join("; ")]);
            }
        }
        if !troubles.is_empty() {
            write!(
                page,
                "## Problems\n\nEach team's page has the position and the output.\n\n{}\n",
                troubles.markdown()
            )?;
        }
        page += &self.losses.section(analyze, |_| false)?;
        page += &Plan::Tournament(self.plan.clone()).commands_section();
        page += "## Teams\n\n";
        self.plan
            .entries
            .iter()
            .zip(pages)
            .try_for_each(|(entry, file)| writeln!(page, "- [{}]({file})", escape(&entry.name)))?;
        write!(
            page,
            "\n## Method\n\n{}\n\n[grades.csv](grades.csv) is for a grade book; [standings.csv](standings.csv), {}[games.csv](games.csv) and \
             [moves.csv](moves.csv) have the rest of event {}. Made by Board Arena {}.\n",
            self.method(),
            if self.plan.game.is_solo() { "" } else { "[crosstable.csv](crosstable.csv), " },
            escape(&summary.event),
            env!("CARGO_PKG_VERSION")
        )?;
        Ok(page)
    }

    fn method(&self) -> String {
        let seed =
            self.plan.schedule.map(|schedule| format!(", with seed {}", schedule.seed)).unwrap_or_default();
        let schedule = match (self.plan.game.is_solo(), self.plan.game.why_no_openings()) {
            (true, _) => format!("Every entry played the same games{seed}."),
            (false, Some(_)) => format!("Every pairing played equally often from each seat{seed}."),
            (false, None) => {
                format!("Every pairing played the same openings, each once from each seat{seed}.")
            }
        };
        match self.plan.game.is_ranked_by_score() {
            true => format!("{schedule} Each game is one sample. {INTERVAL_METHOD}"),
            false => format!(
                "{schedule} A forfeit counts as a loss, and a game in which both agents crashed at the start as a draw. The ratings \
                 are Bradley-Terry strengths, fitted to all games at once with a draw as half a win and a Gaussian prior of 1000 Elo."
            ),
        }
    }

    /// It holds no other team's output, so it can be handed to the team.
    fn team_page(&self, summary: &EventSummary, entry: &EntryPlan) -> Result<String> {
        let name = entry.name.as_str();
        let mut page =
            format!("# {}\n\n{}, {}.\n\n", escape(name), escape(&summary.title), self.plan.game.title());
        match summary.standings.iter().enumerate().find(|(_, standing)| standing.name == name) {
            Some((index, standing @ Standing { rank, tally, .. })) => {
                let field = summary.standings.iter().filter(|other| standing.panel || !other.panel).count();
                match PrintedStanding::of(standing) {
                    PrintedStanding::Elo { elo, interval, score } => write!(
                        page,
                        "Rank {rank} of {field}, with {score} of the points ({}): {elo} Elo (95% interval {interval}).",
                        tally.unwrap_or_default()
                    ),
                    PrintedStanding::Score { mean, interval } => write!(
                        page,
                        "Rank {rank} of {field}, with a mean score of {mean} in {} (95% interval {interval}).",
                        count(standing.games, "game")
                    ),
                }?;
                if let Some((timing, mean)) =
                    self.timings.get(name).and_then(|timing| Some((timing, timing.mean_ms()?)))
                {
                    write!(
                        page,
                        " Its mean move took {mean:.1} ms, and its longest {} ms.",
                        timing.longest_ms
                    )?;
                }
                page += "\n\n";
                let opponents = summary.opponents_table(index);
                if !opponents.is_empty() {
                    writeln!(page, "{}", opponents.markdown())?;
                }
            }
            None => page += "It played no games.\n\n",
        }
        if let Some((command, time)) = entry.command.as_ref().zip(entry.time_limits()) {
            write!(page, "Its command was {}, and its time limit {time}.\n\n", escape(command))?;
        }
        if let Some(sheet) = self.score_sheets.get(name) {
            write!(page, "## Its worst games\n\n{}\n", worst_table(sheet).markdown())?;
        }
        if let Some(problem) = &entry.problem {
            write!(page, "## Why it was left out\n\n{}\n", code_block(&problem.in_full))?;
        }
        for (heading, text) in
            self.forfeits.describe_those_of(name, self.plan.teams_check_arguments(name).as_deref())
        {
            write!(page, "## {}\n\n{}\n", escape(&heading), code_block(&text))?;
        }
        if let Some(agent) = self.losses.agents.get(name) {
            let games = count(agent.games, "game");
            write!(page, "## Analysis of {games}\n\n{LOSSES_LEGEND}\n\n{}", agent.markdown()?)?;
        }
        Ok(page)
    }
}

/// A file for each name, which stays in its folder and differs from the others even where letter case and Unicode
/// normal forms do not count.
fn page_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: HashSet<String> = ["con", "prn", "aux", "nul"].map(String::from).into();
    let page = |name: &str| {
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = if words.is_empty() {
            "team".to_owned()
        } else {
            words.join("-").to_lowercase().chars().take(48).collect()
        };
        let mut stems = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        format!(
            "teams/{}.md",
            stems.find(|stem| taken.insert(composed(stem).into_owned())).unwrap_or_default()
        )
    };
    names.map(page).collect()
}
