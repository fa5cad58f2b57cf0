//! Who scored what against whom, and the ranking that follows. It depends on the order of neither games nor names.

use std::borrow::BorrowMut;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use arena_games::Seat;
use arena_protocol::{RankedBy, Seated};
use serde::Serialize;

use super::ratings::{self, Meeting, Rating};
use super::{Mean, Tally};
use crate::record::Record;

/// Fitting takes the cube of their number.
const MOST_RATED: usize = 2000;

#[derive(Debug, Default)]
pub struct Crosstable {
    pub games: u64,
    indices: HashMap<String, usize>,
    agents: Vec<Agent>,
    /// By the two indices, the lower first, and from its side.
    meetings: HashMap<(usize, usize), Tally>,
    /// In a game that is ranked by score: the sum of the first agent's scores against the second.
    totals: HashMap<(usize, usize), f64>,
}

#[derive(Clone, Debug, Default)]
struct Agent {
    name: String,
    games: u64,
    tally: Tally,
    forfeits: u64,
    /// Empty unless the game is ranked by score.
    scores: Vec<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    pub games: u64,
    /// `None` in a solo game, as is `points`.
    #[serde(flatten)]
    pub tally: Option<Tally>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    pub forfeits: u64,
    #[serde(flatten)]
    pub measure: Measure,
    /// Whether it is one of the staff's agents in a panel.
    pub panel: bool,
}

/// How strong an agent is, with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Measure {
    Elo { elo: f64, elo_low: f64, elo_high: f64 },
    Score { mean: f64, mean_low: f64, mean_high: f64 },
}

impl Measure {
    pub fn elo([elo, elo_low, elo_high]: [f64; 3]) -> Self {
        Self::Elo { elo, elo_low, elo_high }
    }

    pub fn ranked_by(self) -> RankedBy {
        if let Self::Elo { .. } = self { RankedBy::Wins } else { RankedBy::Score }
    }

    /// The estimate, and the two ends of its interval.
    pub fn figures(self) -> [f64; 3] {
        match self {
            Self::Elo { elo, elo_low, elo_high } => [elo, elo_low, elo_high],
            Self::Score { mean, mean_low, mean_high } => [mean, mean_low, mean_high],
        }
    }
}

impl Standing {
    /// Its share of the points, from 0 to 100.
    pub fn percent(&self) -> f64 {
        100.0 * self.points.unwrap_or_default() / self.games as f64
    }
}

impl Crosstable {
    /// Leaves out a game with no result, or against oneself.
    pub fn add(&mut self, record: &Record) {
        self.add_as(record, &record.players);
    }

    /// The same, with other names for its players.
    pub fn add_as(&mut self, record: &Record, names: &Seated<String>) {
        if !record.has_result() || names.second.as_ref() == Some(&names.first) {
            return;
        }
        self.games += 1;
        let indices = names.map(|name| self.index(name));
        for seat in record.seats() {
            let agent = &mut self.agents[indices[seat]];
            agent.games += 1;
            agent.forfeits += u64::from(record.forfeiters().any(|loser| loser == seat));
            agent.scores.extend(record.score_of(seat));
        }
        let Seated { first: one, second: Some(two) } = indices else { return };
        for seat in Seat::BOTH {
            self.agents[indices[seat]].tally.add(record, seat);
            if let Some(score) = record.score_of(seat) {
                *self.totals.entry((indices[seat], indices[!seat])).or_default() += score;
            }
        }
        self.meetings
            .entry((one.min(two), one.max(two)))
            .or_default()
            .add(record, if one < two { Seat::One } else { Seat::Two });
    }

    pub fn agents(&self) -> usize {
        self.agents.len()
    }

    pub fn games_of(&self, name: &str) -> u64 {
        self.indices.get(name).map_or(0, |&index| self.agents[index].games)
    }

    /// One agent's mean score against another, if they have met in a game that is ranked by score.
    pub fn mean_between(&self, name: &str, opponent: &str) -> Option<f64> {
        let (&own, &other) = self.indices.get(name).zip(self.indices.get(opponent))?;
        Some(self.totals.get(&(own, other))? / self.between(name, opponent)?.games() as f64)
    }

    /// One agent's results against another; `None` where they have not met.
    pub fn between(&self, name: &str, opponent: &str) -> Option<Tally> {
        let (&own, &other) = self.indices.get(name).zip(self.indices.get(opponent))?;
        let tally = *self.meetings.get(&(own.min(other), own.max(other)))?;
        Some(if own < other { tally } else { tally.reversed() })
    }

    /// The best first, by rating or by mean score.
    pub fn standings(&self) -> Vec<Standing> {
        ranked(self.rated(), |standing| (true, standing.measure.figures()[0]))
    }

    /// For a panel: entries by their share of the points or their mean score, which no classmate's games can move, and then the staff.
    pub fn panel_standings(&self, is_staff: impl Fn(&str) -> bool) -> Vec<Standing> {
        let marked =
            self.rated().into_iter().map(|standing| Standing { panel: is_staff(&standing.name), ..standing });
        ranked(marked.collect(), |standing: &Standing| match standing.measure {
            Measure::Elo { .. } => (!standing.panel, standing.percent()),
            Measure::Score { mean, .. } => (!standing.panel, mean),
        })
    }

    /// By name, on the scale of the agents whose Elo is known; `None` where nobody's is.
    pub fn ratings_on_scale(&self, known_elo: impl Fn(&str) -> Option<f64>) -> Option<HashMap<&str, Rating>> {
        let (agents, meetings) = self.most_active();
        let known: Vec<_> = agents.iter().map(|agent| known_elo(&agent.name)).collect();
        Some(
            agents
                .iter()
                .map(|agent| agent.name.as_str())
                .zip(ratings::fit_to_known(&known, &meetings)?)
                .collect(),
        )
    }

    /// Splits the agents that can be rated into the groups that games connect. Those that are `linked` are all taken as
    /// connected to one another.
    pub fn connected(&self, is_linked: impl Fn(&str) -> bool) -> Vec<Self> {
        let (agents, meetings) = self.most_active();
        let linked: Vec<_> = (0..agents.len()).filter(|&index| is_linked(&agents[index].name)).collect();
        // Each agent's group, which goes by its lowest index.
        let mut groups: Vec<_> = (0..agents.len()).collect();
        for (a, b) in
            meetings.iter().map(|&(a, b, _)| (a, b)).chain(linked.windows(2).map(|two| (two[0], two[1])))
        {
            let (kept, merged) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
            if kept != merged {
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
        let mut parts = BTreeMap::<_, Self>::new();
        for (a, b, tally) in meetings {
            let part = parts.entry(groups[a]).or_default();
            let [a, b] = [agents[a], agents[b]].map(|agent| {
                let index = part.index(&agent.name);
                part.agents[index].clone_from(agent);
                index
            });
            part.meetings.insert((a.min(b), a.max(b)), if a < b { tally } else { tally.reversed() });
            part.games += tally.games();
        }
        parts.into_values().collect()
    }

    fn index(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.agents.len());
            self.agents.push(Agent { name: name.to_owned(), ..Agent::default() });
            self.agents.len() - 1
        })
    }

    /// The agents that can be rated, and their meetings by their places in that list.
    fn most_active(&self) -> (Vec<&Agent>, Vec<Meeting>) {
        // A fixed order of agents and meetings makes even the rounding errors the same.
        let mut chosen: Vec<_> = (0..self.agents.len()).collect();
        chosen.sort_by_key(|&index| (Reverse(self.agents[index].games), &self.agents[index].name));
        chosen.truncate(MOST_RATED);
        let mut places = vec![None; self.agents.len()];
        chosen.iter().enumerate().for_each(|(place, &index)| places[index] = Some(place));
        let meeting = |(&(a, b), &tally): (&(usize, usize), &Tally)| {
            places[a]
                .zip(places[b])
                .map(|(a, b)| if a < b { (a, b, tally) } else { (b, a, tally.reversed()) })
        };
        let mut meetings: Vec<_> = self.meetings.iter().filter_map(meeting).collect();
        meetings.sort_unstable_by_key(|&(a, b, _)| (a, b));

        (chosen.iter().map(|&index| &self.agents[index]).collect(), meetings)
    }

    fn rated(&self) -> Vec<Standing> {
        let (agents, meetings) = self.most_active();
        let means: Option<Vec<_>> = agents.iter().map(|agent| Mean::of(&agent.scores)).collect();
        let measures: Vec<_> = match means {
            Some(means) => {
                let measure =
                    |Mean { mean, low, high }| Measure::Score { mean, mean_low: low, mean_high: high };
                means.into_iter().map(measure).collect()
            }
            None => ratings::fit(agents.len(), &meetings)
                .into_iter()
                .map(|fit| Measure::elo(fit.figures()))
                .collect(),
        };
        let standing = |(&&Agent { ref name, games, tally, forfeits, .. }, measure)| {
            let tally = Some(tally).filter(|tally| tally.games() > 0);
            let (name, points) = (name.clone(), tally.map(Tally::points));
            Standing { rank: 0, name, games, tally, points, forfeits, measure, panel: false }
        };
        agents.iter().zip(measures).map(standing).collect()
    }
}

/// The highest key first. Equals share a rank, and stand in the order of their names.
pub fn ranked<T: BorrowMut<Standing>>(mut rows: Vec<T>, key: impl Fn(&T) -> (bool, f64)) -> Vec<T> {
    rows.sort_by(|a, b| {
        (key(b).0.cmp(&key(a).0))
            .then(key(b).1.total_cmp(&key(a).1))
            .then_with(|| a.borrow().name.cmp(&b.borrow().name))
    });
    let mut rank = 1;
    for equals in rows.chunk_by_mut(|a, b| key(a) == key(b)) {
        equals.iter_mut().for_each(|row| row.borrow_mut().rank = rank);
        rank += equals.len();
    }
    rows
}
