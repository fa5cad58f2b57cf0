//! The sheets for a grade book: `grades.csv` with a row for each team, and `students.csv` with one for each member.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;

use super::EventSummary;
use super::sheets::{BYTE_ORDER_MARK, Column, figure_columns};
use crate::event::{EntryPlan, TournamentPlan};
use crate::formats::csv::{optional, row, text};
use crate::record::figure;

/// A heading, and which of the columns with that heading it is.
type RosterColumn<'a> = (&'a str, usize);

pub(super) struct GradeBook<'a> {
    summary: &'a EventSummary,
    teams: Vec<&'a EntryPlan>,
    roster_columns: Vec<RosterColumn<'a>>,
    figures: Vec<Column>,
    /// By name: when its last game that counts began.
    last_played: &'a HashMap<String, Timestamp>,
}

impl<'a> GradeBook<'a> {
    pub fn new(
        summary: &'a EventSummary,
        plan: &'a TournamentPlan,
        last_played: &'a HashMap<String, Timestamp>,
    ) -> Self {
        let teams: Vec<_> = plan.entries.iter().filter(|entry| !entry.panel).collect();
        let mut seen = HashSet::new();
        let columns = teams.iter().flat_map(|team| roster_cells(team)).map(|(column, _)| column);
        let roster_columns = columns.filter(|&column| seen.insert(column)).collect();
        Self { summary, teams, roster_columns, figures: figure_columns(plan), last_played }
    }

    /// Each file's name and text.
    pub fn files(&self) -> Result<Vec<(String, String)>> {
        let teams = self.teams.iter().map(|team| self.cells(team, &team.team.members.join("; ")));
        let mut files = vec![("grades.csv".to_owned(), self.sheet("members", teams)?)];
        if self.teams.iter().any(|team| !team.team.members.is_empty()) {
            // A team with no members keeps a row, so that the gap is seen.
            let students = self.teams.iter().flat_map(|team| {
                let members = &team.team.members;
                (0..members.len().max(1))
                    .map(|index| self.cells(team, members.get(index).map_or("", |own| own)))
            });
            files.push(("students.csv".to_owned(), self.sheet("member", students)?));
        }
        Ok(files)
    }

    fn sheet(&self, people: &str, rows: impl Iterator<Item = Vec<String>>) -> Result<String> {
        let figures = self.figures.iter().map(|&(name, _)| name);
        let results: Vec<_> =
            ["rank", "games"].into_iter().chain(figures).chain(["problem", "version", "graded_at"]).collect();
        let of_roster = self.roster_columns.iter().map(|&(heading, _)| {
            let is_taken = results.iter().chain([&people]).any(|own| own.eq_ignore_ascii_case(heading));
            if is_taken { format!("roster_{heading}") } else { text(heading) }
        });
        let header = ["name", people].map(str::to_owned).into_iter().chain(of_roster);
        let mut sheet =
            [BYTE_ORDER_MARK.into(), row(header.chain(results.iter().map(|&own| own.to_owned())))?].concat();
        for cells in rows {
            sheet.extend(row(cells.into_iter())?);
        }
        Ok(String::from_utf8(sheet)?)
    }

    fn cells(&self, team: &EntryPlan, people: &str) -> Vec<String> {
        let standing = self.summary.standings.iter().find(|standing| standing.name == team.name);
        let problem = self.summary.left_out.iter().find(|out| out.name == team.name);
        let of_roster: HashMap<_, _> = roster_cells(team).collect();
        let mut cells = vec![text(&team.name), text(people)];
        cells.extend(
            self.roster_columns.iter().map(|column| optional(of_roster.get(column).map(|cell| text(cell)))),
        );
        cells.extend([
            optional(standing.map(|own| own.rank)),
            standing.map_or(0, |own| own.games).to_string(),
        ]);
        cells.extend(self.figures.iter().map(|&(name, cell)| match (standing, problem) {
            (Some(standing), _) => cell(standing),
            (None, Some(_)) => self.figure_if_broken(name),
            (None, None) => String::new(),
        }));
        let graded_at = self.last_played.get(&team.name).or(problem.and(self.last_played.values().max()));
        cells.extend([
            optional(problem.map(|out| text(&out.in_brief))),
            text(&team.digest),
            optional(graded_at.map(|time| time.strftime("%FT%TZ"))),
        ]);
        cells
    }

    fn figure_if_broken(&self, column: &str) -> String {
        match column {
            "wins" | "draws" | "losses" | "points" | "score_percent" | "forfeits" => "0".to_owned(),
            // Where means are below 0, an entry that cannot start must not be ahead of those that can.
            "mean" => {
                figure(self.summary.standings.iter().map(|own| own.measure.figures()[0]).fold(0.0, f64::min))
            }
            _ => String::new(),
        }
    }
}

fn roster_cells(entry: &EntryPlan) -> impl Iterator<Item = (RosterColumn<'_>, &str)> {
    let mut counts = HashMap::<&str, usize>::new();
    entry.team.columns.iter().map(move |(heading, cell)| {
        let count = counts.entry(heading).and_modify(|count| *count += 1).or_default();
        ((heading.as_str(), *count), cell.as_str())
    })
}
