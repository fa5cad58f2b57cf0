//! The standings of many agents, as tables and as JSON.

use std::collections::HashSet;

use arena_protocol::RankedBy;
use serde::Serialize;

use super::Table;
use super::scores::mean_figures;
use crate::event::{Bracket, PairResults, Pairings, Plan, Problem};
use crate::record::GameName;
use crate::stats::{Crosstable, Measure, Standing, Tally, ranked, rounded};

/// What `tournament --json` prints, and the API's answer about any event.
#[derive(Serialize)]
pub struct EventSummary {
    pub event: String,
    kind: &'static str,
    pub title: String,
    pub game: GameName,
    seats: usize,
    ranked_by: RankedBy,
    pub format: Option<Pairings>,
    pub games: u64,
    pub scheduled: Option<u64>,
    pub standings: Vec<Standing>,
    /// Empty in a solo game.
    crosstable: Vec<Vec<Option<Meeting>>>,
    pub left_out: Vec<LeftOut>,
    /// The entries that are neither in the standings nor left out.
    pub yet_to_play: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bracket: Option<Bracket>,
}

/// One agent's games against another.
#[derive(Clone, Copy, Serialize)]
struct Meeting {
    #[serde(flatten)]
    tally: Tally,
    /// Its mean score, in a game that is ranked by that.
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<f64>,
}

impl Meeting {
    /// What the crosstable shows of it.
    fn figure(self) -> String {
        self.mean.map_or_else(|| self.tally.points().to_string(), |mean| fixed(mean, 2))
    }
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
#[serde(untagged)]
pub enum PrintedStanding {
    Elo { elo: String, interval: String, score: String },
    Score { mean: String, interval: String },
}

impl PrintedStanding {
    pub fn of(standing: &Standing) -> Self {
        Self::with_measure(standing, standing.measure)
    }

    pub fn with_measure(standing: &Standing, measure: Measure) -> Self {
        if measure.ranked_by() == RankedBy::Score {
            let [mean, low, high] = mean_figures(measure.figures());
            return Self::Score { mean, interval: format!("{low} to {high}") };
        }
        let [elo, low, high] = measure.figures().map(signed);
        Self::Elo {
            elo,
            interval: format!("{low} to {high}"),
            score: format!("{}%", fixed(standing.percent(), 1)),
        }
    }

    fn cells(self) -> Vec<String> {
        match self {
            Self::Elo { elo, interval, score } => vec![elo, interval, score],
            Self::Score { mean, interval } => vec![mean, interval],
        }
    }
}

impl EventSummary {
    pub fn new(event: &str, plan: &Plan, results: &Crosstable, pairs: &PairResults) -> Self {
        let tournament = plan.as_tournament();
        let bracket = tournament.and_then(|plan| plan.bracket(pairs));
        let standings = match tournament.filter(|plan| plan.format == Pairings::Panel) {
            Some(plan) => results
                .panel_standings(|name| plan.entries.iter().any(|entry| entry.panel && entry.name == name)),
            None => results.standings(),
        };
        let standings = match &bracket {
            Some(bracket) => ranked(standings, |own| (true, bracket.rounds_won(&own.name) as f64)),
            None => standings,
        };
        let meeting = |own: &str, other: &str| {
            Some(Meeting { tally: results.between(own, other)?, mean: results.mean_between(own, other) })
        };
        let row = |own: &Standing| standings.iter().map(|other| meeting(&own.name, &other.name)).collect();
        let entries = || tournament.into_iter().flat_map(|plan| &plan.entries);
        let ranked: HashSet<_> = standings.iter().map(|standing| &standing.name).collect();
        let yet_to_play = entries().filter(|entry| entry.problem.is_none() && !ranked.contains(&entry.name));
        let yet_to_play = yet_to_play
            .filter(|entry| bracket.as_ref().is_none_or(|bracket| bracket.is_still_in(&entry.name)));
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
            seats: plan.game().kind().seats,
            ranked_by: plan.game().kind().ranked_by,
            format: tournament.map(|plan| plan.format),
            games: results.games,
            scheduled: bracket.as_ref().map(Bracket::scheduled).or_else(|| plan.scheduled(results)),
            crosstable: standings.iter().filter(|_| !plan.game().is_solo()).map(row).collect(),
            yet_to_play: yet_to_play.map(|entry| entry.name.clone()).collect(),
            left_out: left_out.collect(),
            standings,
            bracket,
        }
    }

    /// A sentence on who is at the top.
    pub fn leaders(&self) -> String {
        if let Some(bracket) = &self.bracket {
            return bracket.verdict();
        }
        let top: Vec<_> =
            self.standings.iter().take(3).map(|own| format!("{}. {}", own.rank, own.name)).collect();
        if top.is_empty() {
            "No game counts yet.".to_owned()
        } else {
            format!("The leaders are {}.", top.join(", "))
        }
    }

    pub fn standings_table(&self) -> Table {
        let measure: &[_] = match self.ranked_by {
            RankedBy::Wins => &["Elo", "95% interval", "score"],
            RankedBy::Score => &["mean score", "95% interval"],
        };
        let tally: &[_] = if self.game.is_solo() { &[] } else { &["wins", "draws", "losses"] };
        let mut table = Table::new([&["rank", "agent"], measure, &["games"], tally, &["forfeits"]].concat());
        for standing @ Standing { rank, games, tally, forfeits, .. } in &self.standings {
            let name = format!("{}{}", standing.name, if standing.panel { " (panel)" } else { "" });
            let tally = tally.iter().flat_map(|tally| [&tally.wins, &tally.draws, &tally.losses]);
            let counts = [games].into_iter().chain(tally).chain([forfeits]).map(u64::to_string);
            table.push(
                [rank.to_string(), name]
                    .into_iter()
                    .chain(PrintedStanding::of(standing).cells())
                    .chain(counts),
            );
        }
        table
    }

    /// What a cell of the crosstable is.
    pub fn cell_name(&self) -> &'static str {
        if self.ranked_by == RankedBy::Score { "mean score" } else { "points" }
    }

    /// Each row's results against each column. Rows and columns are numbered alike, since names would not fit above.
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
                    .chain(columns.clone().map(|column| self.cell(index, column))),
            );
        }
        table
    }

    /// The indices of the crosstable's columns: in a panel, only the staff have opponents worth one.
    pub fn columns(&self) -> std::ops::Range<usize> {
        self.standings.iter().position(|standing| standing.panel).unwrap_or(0)..self.crosstable.len()
    }

    /// Empty where the two have not met.
    pub fn cell(&self, row: usize, column: usize) -> String {
        self.crosstable[row][column].map(Meeting::figure).unwrap_or_default()
    }

    /// One agent's results against each opponent that it met.
    pub fn opponents_table(&self, row: usize) -> Table {
        let mut table = Table::new(["opponent", self.cell_name(), "games", "wins", "draws", "losses"]);
        for (opponent, meeting) in self.standings.iter().zip(self.crosstable.get(row).into_iter().flatten()) {
            let Some(meeting @ Meeting { tally, .. }) = *meeting else { continue };
            let counts =
                [tally.games(), tally.wins, tally.draws, tally.losses].map(|count| count.to_string());
            table.push([opponent.name.clone(), meeting.figure()].into_iter().chain(counts));
        }
        table
    }

    /// How to read the standings.
    pub fn legend(&self) -> &'static str {
        match self.format {
            _ if self.game.is_solo() => {
                "Every entry plays the same seeds. If two intervals overlap a lot, more games might swap those ranks."
            }
            Some(Pairings::Knockout) => {
                "Entries are ranked by the round that they reached. The other figures rest on few games, so do not grade by them."
            }
            Some(Pairings::Panel) => {
                "Entries are ranked by their score against the panel, which does not depend on other entries."
            }
            _ if self.ranked_by == RankedBy::Score => {
                "Entries are ranked by their mean score. If two intervals overlap a lot, more games might swap those ranks."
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
