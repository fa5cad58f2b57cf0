//! A match between two agents, summed up from its games in any order.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use arena_agents::OpeningSupply;
use arena_games::{BySeat, Seat};
use serde::Serialize;

use super::pentanomial::{DistinctPairs, Pair, Seen};
use super::sprt::Sprt;
use super::{FEWEST_PAIRS, Pentanomial, SprtBounds, Tally, Timing};
use crate::record::Record;

/// All that is counted is from the side of the first agent, A.
#[derive(Debug)]
pub struct Duel {
    pub sides: [Side; 2],
    pub tally: Tally,
    /// By A's seat.
    pub by_seat: BySeat<Tally>,
    pub distinct_games: u64,
    pub pairs: Pentanomial,
    pub sprt: Option<Sprt>,
    /// How often the match was given more games after it had shown a verdict.
    pub extensions: u32,
    counted: DistinctPairs,
    seen_games: Seen,
    /// Games that wait for the other of their pair.
    halves: HashMap<u32, Pair>,
}

#[derive(Debug, Default)]
pub struct Side {
    pub name: String,
    pub timing: Timing,
    /// Whether its files changed during the match.
    pub has_changed: bool,
    /// By reason.
    pub forfeits: BTreeMap<String, u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stronger {
    A,
    B,
    Undecided,
}

impl Duel {
    pub fn new(names: [String; 2], sprt: Option<SprtBounds>) -> Self {
        Self {
            sides: names.map(|name| Side { name, ..Side::default() }),
            tally: Tally::default(),
            by_seat: BySeat::default(),
            distinct_games: 0,
            pairs: Pentanomial::default(),
            sprt: sprt.map(Sprt::new),
            extensions: 0,
            counted: DistinctPairs::default(),
            seen_games: Seen::default(),
            halves: HashMap::new(),
        }
    }

    /// If no opening comes twice, a game can repeat only when one opening runs into a longer one. That is too rare to
    /// be worth memory that grows with the match.
    pub fn with_openings(mut self, supply: OpeningSupply) -> Self {
        let remembered = (supply == OpeningSupply::Plentiful).then_some(10_000);
        (self.seen_games.limit, self.counted.seen.limit) = (remembered, remembered);
        self
    }

    pub fn seat_of_a(&self, record: &Record) -> Seat {
        if record.players[Seat::One] == self.sides[0].name { Seat::One } else { Seat::Two }
    }

    /// Returns whether the game completed a pair. One with no result is left out.
    pub fn add(&mut self, record: &Record) -> bool {
        if !record.has_result() {
            return false;
        }
        let seat = self.seat_of_a(record);
        self.tally.add(record, seat);
        self.by_seat[seat].add(record, seat);
        self.sides[0].timing.add_moves(record, seat);
        self.sides[1].timing.add_moves(record, !seat);
        for loser in record.forfeiters() {
            *self.sides[usize::from(loser != seat)].forfeits.entry(record.reason.to_string()).or_default() +=
                1;
        }

        // With chance, two games with the same moves are still two samples.
        let course =
            (seat, &record.moves, record.winner, record.seed.as_ref().filter(|_| record.game.has_chance()));
        let moves = record.forfeiters().next().is_none().then(|| hash(course));
        self.distinct_games += u64::from(moves.is_none_or(|moves| self.seen_games.is_new(moves)));
        let half = Pair { half_points: record.half_points(seat), moves };
        record.pair.is_some_and(|number| self.add_half(number, half))
    }

    fn add_half(&mut self, number: u32, half: Pair) -> bool {
        let Some(other) = self.halves.remove(&number) else {
            self.halves.insert(number, half);
            return false;
        };
        let moves = half.moves.zip(other.moves).map(|(one, other)| one ^ other);
        let pair = Pair { half_points: half.half_points + other.half_points, moves };
        self.pairs.0[usize::from(pair.half_points)] += 1;
        self.counted.add(pair);
        self.sprt.iter_mut().for_each(|sprt| sprt.add(number, pair));
        true
    }

    /// The pairs on which the estimate rests: each that repeats another move for move is there once.
    pub fn counted(&self) -> Pentanomial {
        self.counted.counts
    }

    pub fn stronger(&self) -> Stronger {
        match self.counted().estimate().filter(|_| self.counted().total() >= FEWEST_PAIRS) {
            Some(estimate) if estimate.low > 0.5 => Stronger::A,
            Some(estimate) if estimate.high < 0.5 => Stronger::B,
            _ => Stronger::Undecided,
        }
    }

    /// About how many more games would settle an undecided match, if they went like these and were all new.
    pub fn games_needed(&self) -> Option<u64> {
        let pairs = self.counted().pairs_to_decide().filter(|_| self.stronger() == Stronger::Undecided)?;
        Some(2 * (pairs.ceil() as u64).max(FEWEST_PAIRS).saturating_sub(self.counted().total()).max(1))
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
