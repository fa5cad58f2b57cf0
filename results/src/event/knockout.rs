//! A knockout's bracket, which follows from its seeds and its games.

use std::collections::HashMap;

use arena_games::Seat;
use serde::{Deserialize, Serialize};

use super::TournamentPlan;
use crate::record::Record;
use crate::stats::rounded;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnockoutPlan {
    /// The event that gave the seeds, as the file named it at the first run.
    pub seeding: Option<String>,
    /// The names, with the best first.
    pub seeds: Vec<String>,
    /// The most pairs that are added to a level tie.
    pub tie_break: u32,
    /// The players of each tie that a run has reached, and its number of pairs. Only these games count. Each run works
    /// this out again from the games; it is stored so that a listing can judge one game without reading the others.
    pub reached: Vec<([String; 2], u32)>,
}

/// The results of games, by an agent's name and its opponent's, and then by the number of their pair.
#[derive(Default)]
pub struct PairResults(HashMap<[String; 2], HashMap<u32, PairResult>>);

#[derive(Clone, Copy, Default)]
struct PairResult {
    games: u64,
    points: f64,
}

impl PairResults {
    pub fn add(&mut self, record: &Record) {
        for seat in Seat::BOTH {
            let names = [seat, !seat].map(|seat| record.players[seat].clone());
            let result = self.0.entry(names).or_default().entry(record.pair.unwrap_or(0)).or_default();
            let for_winning = record.winner.map_or(0.5, |winner| f64::from(winner == seat));
            result.games += 1;
            result.points += record.score_of(seat).unwrap_or(for_winning);
        }
    }

    /// How many games of this pair have been played.
    pub fn games(&self, names: &[String; 2], pair: u32) -> u64 {
        self.0.get(names).and_then(|pairs| pairs.get(&pair)).map_or(0, |result| result.games)
    }

    /// Of the first agent, in all the pairs below this number.
    fn total(&self, names: &[String; 2], pairs: u32) -> PairResult {
        let mut results: Vec<_> =
            self.0.get(names).into_iter().flatten().filter(|&(&pair, _)| pair < pairs).collect();
        // A fixed order makes the rounding errors the same for every reader.
        results.sort_unstable_by_key(|&(pair, _)| pair);
        let points = results.iter().fold(0.0, |sum, (_, result)| sum + result.points);
        PairResult { games: results.iter().map(|(_, result)| result.games).sum(), points: rounded(points, 6) }
    }
}

/// The rounds, each with its ties from the top of the bracket to the bottom.
#[derive(Clone, Debug, Serialize)]
pub struct Bracket(pub Vec<Vec<Tie>>);

/// Each list has one item in a bye, and otherwise two.
#[derive(Clone, Debug, Serialize)]
pub struct Tie {
    /// `None` until the earlier tie has a winner.
    pub players: Vec<Option<String>>,
    /// Counting from 1.
    pub seeds: Vec<Option<usize>>,
    pub points: Vec<f64>,
    pub games: u64,
    /// With the tie-break's games, as far as they are known to be needed.
    pub scheduled: u64,
    pub is_tie_break: bool,
    pub winner: Option<String>,
    pub decided_by: Option<DecidedBy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DecidedBy {
    Bye,
    Points,
    /// It was still level after the last tie-break.
    Seed,
    /// The loser could not play.
    Walkover,
}

impl TournamentPlan {
    /// `None` unless it is a knockout.
    pub fn bracket(&self, results: &PairResults) -> Option<Bracket> {
        self.bracket_without(results, |name| self.entry(name).is_some_and(|entry| entry.problem.is_some()))
    }

    /// The same, where `is_left_out` tells which entries cannot start.
    pub fn bracket_without(
        &self,
        results: &PairResults,
        is_left_out: impl Fn(&str) -> bool,
    ) -> Option<Bracket> {
        let (knockout, pairs) = (self.knockout.as_ref()?, self.schedule?.pairs);
        let is_absent = |name: &str| self.entry(name).is_none() || is_left_out(name);
        let tie = |seeds: &[Option<usize>]| {
            let seeds =
                seeds.iter().copied().filter(|seed| seed.is_none_or(|seed| seed <= knockout.seeds.len()));
            Tie::new(knockout, seeds.collect(), pairs, results, is_absent)
        };
        let mut places: Vec<_> = seed_order(knockout.seeds.len()).into_iter().map(Some).collect();
        let mut rounds = Vec::new();
        while places.len() > 1 {
            let round: Vec<_> = places.chunks(2).map(tie).collect();
            places = round.iter().map(Tie::winning_seed).collect();
            rounds.push(round);
        }
        Some(Bracket(rounds))
    }
}

/// The seeds from the top of the bracket to the bottom, so that the best meet last. One beyond `players` is a bye.
fn seed_order(players: usize) -> Vec<usize> {
    let mut order = vec![1];
    while order.len() < players {
        let sum = 2 * order.len() + 1;
        order = order.into_iter().flat_map(|seed| [seed, sum - seed]).collect();
    }
    order
}

impl Tie {
    fn new(
        knockout: &KnockoutPlan,
        seeds: Vec<Option<usize>>,
        usual_pairs: u32,
        results: &PairResults,
        is_absent: impl Fn(&str) -> bool,
    ) -> Self {
        let mut tie = Self {
            players: seeds.iter().map(|seed| seed.map(|seed| knockout.seeds[seed - 1].clone())).collect(),
            points: vec![0.0; seeds.len()],
            seeds,
            games: 0,
            scheduled: 2 * u64::from(usual_pairs),
            is_tie_break: false,
            winner: None,
            decided_by: None,
        };
        if tie.seeds.len() == 1 {
            return Self { scheduled: 0, ..tie }.won_by(0, DecidedBy::Bye);
        }
        let Some(names) = tie.names() else { return tie };
        let (sides, higher_seed) =
            ([names.clone(), swapped(&names)], usize::from(tie.seeds[1] < tie.seeds[0]));
        for pairs in usual_pairs..=usual_pairs + knockout.tie_break {
            let [one, two] = sides.each_ref().map(|names| results.total(names, pairs));
            tie = Self {
                points: vec![one.points, two.points],
                games: one.games,
                scheduled: 2 * u64::from(pairs),
                is_tie_break: pairs > usual_pairs,
                ..tie
            };
            if tie.games < tie.scheduled {
                return match names.each_ref().map(|name| is_absent(name)) {
                    [false, false] => tie,
                    [true, true] => tie.won_by(higher_seed, DecidedBy::Walkover),
                    [first_is_absent, _] => tie.won_by(usize::from(first_is_absent), DecidedBy::Walkover),
                };
            } else if one.points != two.points {
                return tie.won_by(usize::from(two.points > one.points), DecidedBy::Points);
            }
        }
        tie.won_by(higher_seed, DecidedBy::Seed)
    }

    fn won_by(self, side: usize, how: DecidedBy) -> Self {
        Self { winner: self.players[side].clone(), decided_by: Some(how), ..self }
    }

    /// Its two players, once both are known.
    pub fn names(&self) -> Option<[String; 2]> {
        let [one, two] = &self.players[..] else { return None };
        Some([one.clone()?, two.clone()?])
    }

    pub fn pairs(&self) -> u32 {
        (self.scheduled / 2) as u32
    }

    /// The winner's index in its lists.
    pub fn winning_side(&self) -> Option<usize> {
        self.winner.as_ref().and_then(|_| self.players.iter().position(|player| *player == self.winner))
    }

    fn winning_seed(&self) -> Option<usize> {
        self.seeds[self.winning_side()?]
    }
}

fn swapped([one, two]: &[String; 2]) -> [String; 2] {
    [two.clone(), one.clone()]
}

impl Bracket {
    pub fn ties(&self) -> impl Iterator<Item = &Tie> {
        self.0.iter().flatten()
    }

    pub fn winner(&self) -> Option<&str> {
        self.ties().last()?.winner.as_deref()
    }

    /// The index of the first round that is not over.
    pub fn current_round(&self) -> Option<usize> {
        self.0.iter().position(|round| round.iter().any(|tie| tie.winner.is_none()))
    }

    pub fn games(&self) -> u64 {
        self.ties().map(|tie| tie.games).sum()
    }

    /// How many games there will be if no more ties are level.
    pub fn scheduled(&self) -> u64 {
        self.ties().map(|tie| if tie.winner.is_some() { tie.games } else { tie.scheduled }).sum()
    }

    /// For [`KnockoutPlan::reached`].
    pub fn reached(&self) -> Vec<([String; 2], u32)> {
        self.ties().filter_map(|tie| Some((tie.names()?, tie.pairs()))).collect()
    }

    /// How many rounds an entry has passed, byes included.
    pub fn rounds_won(&self, name: &str) -> usize {
        self.ties_of(name).filter(|tie| tie.winner.as_deref() == Some(name)).count()
    }

    /// Whether an entry is in the bracket, and has not lost.
    pub fn is_still_in(&self, name: &str) -> bool {
        self.ties_of(name).last().is_some_and(|tie| tie.winner.as_ref().is_none_or(|winner| winner == name))
    }

    fn ties_of(&self, name: &str) -> impl Iterator<Item = &Tie> {
        self.ties().filter(move |tie| tie.players.iter().flatten().any(|player| player == name))
    }
}
