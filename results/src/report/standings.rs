//! The standings of many agents, as tables and as JSON.

use std::collections::HashSet;

use serde::Serialize;

use super::Table;
use crate::event::{Pairings, Plan, Problem};
use crate::record::GameName;
use crate::stats::{Crosstable, Standing, Tally, rounded};

/// What `tournament --json` prints, and the API's answer about any event.
#[derive(Serialize)]
pub struct EventSummary {
    pub event: String,
    kind: &'static str,
    pub title: String,
    pub game: GameName,
    pub format: Option<Pairings>,
    pub games: u64,
    pub scheduled: Option<u64>,
    pub standings: Vec<Standing>,
    crosstable: Vec<Vec<Option<Tally>>>,
    pub left_out: Vec<LeftOut>,
    /// The entries that are neither in the standings nor left out.
    pub yet_to_play: Vec<String>,
}

/// The cause and the brief of a [`Problem`].
#[derive(Serialize)]
pub struct LeftOut {
    pub name: String,
    pub problem: String,
    /// Those that it had finished before, which stand.
    pub games: u64,
    #[serde(skip)]
    pub in_brief: String,
}

impl LeftOut {
    pub fn sentence(&self) -> String {
        let Self { name, in_brief, .. } = self;
        match self.games {
            0 => format!("{name} was left out: {in_brief}."),
            games => format!(
                "{name} was left out of its last games, so it is ranked by the {games} that it had finished: {in_brief}."
            ),
        }
    }
}

/// The rounded figures of a standing, for the terminal and the page alike.
#[derive(Serialize)]
pub struct PrintedStanding {
    elo: String,
    interval: String,
    score: String,
}

impl PrintedStanding {
    pub fn of(standing: &Standing) -> Self {
        Self::with_rating(standing, [standing.elo, standing.elo_low, standing.elo_high])
    }

    /// `rating` is an Elo, and the two ends of its interval.
    pub fn with_rating(standing: &Standing, rating: [f64; 3]) -> Self {
        let [elo, low, high] = rating.map(signed);
        Self {
            elo,
            interval: format!("{low} to {high}"),
            score: format!("{}%", fixed(standing.percent(), 1)),
        }
    }
}

impl EventSummary {
    pub fn new(event: &str, plan: &Plan, results: &Crosstable) -> Self {
        let tournament = plan.as_tournament();
        let standings = match tournament.filter(|plan| plan.format == Pairings::Panel) {
            Some(plan) => results
                .panel_standings(|name| plan.entries.iter().any(|entry| entry.panel && entry.name == name)),
            None => results.standings(),
        };
        let row =
            |own: &Standing| standings.iter().map(|other| results.between(&own.name, &other.name)).collect();
        let entries = || tournament.into_iter().flat_map(|plan| &plan.entries);
        let ranked: HashSet<_> = standings.iter().map(|standing| &standing.name).collect();
        let yet_to_play = entries().filter(|entry| entry.problem.is_none() && !ranked.contains(&entry.name));
        let left_out = entries().filter_map(|entry| {
            let Problem { cause, in_brief, .. } = entry.problem.clone()?;
            let games = standings
                .iter()
                .find(|standing| standing.name == entry.name)
                .map_or(0, |standing| standing.games);
            Some(LeftOut { name: entry.name.clone(), problem: cause, games, in_brief })
        });
        Self {
            event: event.to_owned(),
            kind: plan.kind(),
            title: plan.title(),
            game: plan.game().clone(),
            format: tournament.map(|plan| plan.format),
            games: results.games,
            scheduled: plan.scheduled(results),
            crosstable: standings.iter().map(row).collect(),
            yet_to_play: yet_to_play.map(|entry| entry.name.clone()).collect(),
            left_out: left_out.collect(),
            standings,
        }
    }

    pub fn standings_table(&self) -> Table {
        let mut table = Table::new([
            "rank",
            "agent",
            "Elo",
            "95% interval",
            "score",
            "games",
            "wins",
            "draws",
            "losses",
            "forfeits",
        ]);
        for standing in &self.standings {
            let Standing { rank, games, tally, forfeits, .. } = standing;
            let name = format!("{}{}", standing.name, if standing.panel { " (panel)" } else { "" });
            let PrintedStanding { elo, interval, score } = PrintedStanding::of(standing);
            let counts = [games, &tally.wins, &tally.draws, &tally.losses, forfeits].map(u64::to_string);
            table.push([rank.to_string(), name].into_iter().chain([elo, interval, score]).chain(counts));
        }
        table
    }

    /// Each row's points against each column. Rows and columns are numbered alike, since names would not fit above.
    pub fn crosstable(&self) -> Table {
        let columns = self.columns();
        let mut table = Table::new(
            ["#".to_owned(), "agent".to_owned()]
                .into_iter()
                .chain(columns.clone().map(|column| (column + 1).to_string())),
        );
        for (index, standing) in self.standings.iter().enumerate() {
            table.push(
                [(index + 1).to_string(), standing.name.clone()]
                    .into_iter()
                    .chain(columns.clone().map(|column| self.points(index, column))),
            );
        }
        table
    }

    /// The indices of the crosstable's columns: in a panel, only the staff have opponents worth one.
    pub fn columns(&self) -> std::ops::Range<usize> {
        self.standings.iter().position(|standing| standing.panel).unwrap_or(0)..self.standings.len()
    }

    /// Empty where the two have not met.
    pub fn points(&self, row: usize, column: usize) -> String {
        self.crosstable[row][column].map(|tally| tally.points().to_string()).unwrap_or_default()
    }

    /// One agent's results against each opponent that it met.
    pub fn opponents_table(&self, row: usize) -> Table {
        let mut table = Table::new(["opponent", "points", "games", "wins", "draws", "losses"]);
        for (opponent, tally) in self
            .standings
            .iter()
            .zip(&self.crosstable[row])
            .filter_map(|(opponent, tally)| Some((opponent, (*tally)?)))
        {
            let counts =
                [tally.games(), tally.wins, tally.draws, tally.losses].map(|count| count.to_string());
            table.push([opponent.name.clone(), tally.points().to_string()].into_iter().chain(counts));
        }
        table
    }

    /// How to read the standings.
    pub fn legend(&self) -> &'static str {
        match self.format {
            Some(Pairings::Panel) => {
                "Entries are ranked by their score against the panel, which does not depend on other entries."
            }
            _ => {
                "Elo is relative to the mean of all agents. If two intervals overlap a lot, more games might swap those ranks."
            }
        }
    }
}

pub fn signed(elo: f64) -> String {
    format!("{:+}", rounded(elo, 0))
}

/// With so many decimals. A half goes away from zero, as in JSON and CSV; `format!` alone would take it to an even digit.
pub fn fixed(value: f64, decimals: u8) -> String {
    format!("{:.*}", decimals.into(), rounded(value, decimals.into()))
}
