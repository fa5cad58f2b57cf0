//! Who scored what against whom, and the ranking that follows. It depends on the order of neither games nor names.

use std::cmp::Reverse;
use std::collections::HashMap;

use arena_games::Seat;
use serde::Serialize;

use super::{Tally, ratings, rounded};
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
}

#[derive(Debug, Default)]
struct Agent {
    name: String,
    tally: Tally,
    forfeits: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    pub games: u64,
    #[serde(flatten)]
    pub tally: Tally,
    pub points: f64,
    pub forfeits: u64,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    /// Whether it is one of the staff's agents in a panel.
    pub panel: bool,
}

impl Standing {
    /// Its share of the points, from 0 to 100.
    pub fn percent(&self) -> f64 {
        100.0 * self.points / self.games as f64
    }
}

impl Crosstable {
    /// Leaves out a game with no result, or against oneself.
    pub fn add(&mut self, record: &Record) {
        if !record.has_result() || record.players.0 == record.players.1 {
            return;
        }
        self.games += 1;
        let [one, two] = Seat::BOTH.map(|seat| {
            let index = self.index(&record.players[seat]);
            self.agents[index].tally.add(record, seat);
            self.agents[index].forfeits += u64::from(record.forfeiters().any(|loser| loser == seat));
            index
        });
        self.meetings
            .entry((one.min(two), one.max(two)))
            .or_default()
            .add(record, if one < two { Seat::One } else { Seat::Two });
    }

    pub fn agents(&self) -> usize {
        self.agents.len()
    }

    /// One agent's results against another; `None` where they have not met.
    pub fn between(&self, name: &str, opponent: &str) -> Option<Tally> {
        let (&own, &other) = self.indices.get(name).zip(self.indices.get(opponent))?;
        let tally = *self.meetings.get(&(own.min(other), own.max(other)))?;
        Some(if own < other { tally } else { tally.reversed() })
    }

    /// The best first, by rating.
    pub fn standings(&self) -> Vec<Standing> {
        ranked(self.rated(), |standing| (true, standing.elo))
    }

    /// For a panel: entries by their share of the points, which no classmate's games can move, and then the staff.
    pub fn panel_standings(&self, is_staff: impl Fn(&str) -> bool) -> Vec<Standing> {
        let marked =
            self.rated().into_iter().map(|standing| Standing { panel: is_staff(&standing.name), ..standing });
        ranked(marked.collect(), |standing| (!standing.panel, standing.percent()))
    }

    fn index(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.agents.len());
            self.agents.push(Agent { name: name.to_owned(), ..Agent::default() });
            self.agents.len() - 1
        })
    }

    fn rated(&self) -> Vec<Standing> {
        // A fixed order of agents and meetings makes even the rounding errors the same.
        let mut chosen: Vec<_> = (0..self.agents.len()).collect();
        chosen.sort_by_key(|&index| (Reverse(self.agents[index].tally.games()), &self.agents[index].name));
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

        let rated =
            chosen.iter().map(|&index| &self.agents[index]).zip(ratings::fit(chosen.len(), &meetings));
        let standing = |(agent, rating): (&Agent, ratings::Rating)| Standing {
            rank: 0,
            name: agent.name.clone(),
            games: agent.tally.games(),
            tally: agent.tally,
            points: agent.tally.points(),
            forfeits: agent.forfeits,
            elo: rounded(rating.elo, 1),
            elo_low: rounded(rating.elo - rating.margin, 1),
            elo_high: rounded(rating.elo + rating.margin, 1),
            panel: false,
        };
        rated.map(standing).collect()
    }
}

/// The highest key first. Equals share a rank, and stand in the order of their names.
fn ranked(mut standings: Vec<Standing>, key: impl Fn(&Standing) -> (bool, f64)) -> Vec<Standing> {
    standings.sort_by(|a, b| {
        (key(b).0.cmp(&key(a).0)).then(key(b).1.total_cmp(&key(a).1)).then_with(|| a.name.cmp(&b.name))
    });
    let mut rank = 1;
    for equals in standings.chunk_by_mut(|a, b| key(a) == key(b)) {
        equals.iter_mut().for_each(|standing| standing.rank = rank);
        rank += equals.len();
    }
    standings
}
