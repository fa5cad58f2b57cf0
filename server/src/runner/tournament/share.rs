//! The games of a tournament that fall to one run, and how many of them are still to be played.

use std::collections::BTreeSet;
use std::str::FromStr;

use arena_games::Seat;
use arena_protocol::Seated;
use arena_results::record::Record;

/// One of several even shares of a tournament's pairs, written `K/N` with K from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The first pair of a pairing that is this shard's. All pairs are dealt out in turn, pairing after pairing, so
    /// an entry that is added at the end of the file moves none of the others.
    fn first_pair(self, pairing: usize, pairs: u32) -> u64 {
        (self.index + self.count - pairing as u64 * u64::from(pairs) % self.count) % self.count
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            Some(_) => Err("K counts from 0, so it must be below N"),
            None => Err("write it as K/N, such as 0/4"),
        }
    }
}

#[derive(Clone)]
pub struct Share {
    pairs: u32,
    shard: Shard,
    pub(super) pairings: Vec<Seated<usize>>,
    /// For each pairing: how many of this shard's games are not stored yet.
    missing: Vec<u64>,
    pub done: u64,
    pub total: u64,
}

impl Share {
    pub(super) fn new(pairings: Vec<Seated<usize>>, pairs: u32, shard: Shard) -> Self {
        let games = |pairing: usize| {
            let own_pairs =
                u64::from(pairs).saturating_sub(shard.first_pair(pairing, pairs)).div_ceil(shard.count);
            own_pairs * pairings[pairing].seats().len() as u64
        };
        let missing: Vec<_> = (0..pairings.len()).map(games).collect();
        Self { pairs, shard, pairings, done: 0, total: missing.iter().sum(), missing }
    }

    /// Of a pairing that has games to play: its pair that follows this one, or with none its first.
    pub(super) fn next_pair(&self, pairing: usize, after: Option<u32>) -> Option<u32> {
        let pair = after
            .map_or(self.shard.first_pair(pairing, self.pairs), |pair| u64::from(pair) + self.shard.count);
        (pair < self.pairs.into() && self.missing[pairing] > 0).then_some(pair as u32)
    }

    /// The entrants that have games to play.
    pub(super) fn needed(&self) -> BTreeSet<usize> {
        self.pairings
            .iter()
            .zip(&self.missing)
            .filter(|&(_, &missing)| missing > 0)
            .flat_map(|(&pairing, _)| pairing)
            .collect()
    }

    pub(super) fn pairing(&self, entrants: Seated<usize>) -> Option<usize> {
        let later_first = |entrants: &Seated<usize>| {
            let [one, two] = Seat::BOTH.map(|seat| entrants[seat]);
            (one.max(two), one.min(two))
        };
        self.pairings.binary_search_by_key(&later_first(&entrants), later_first).ok()
    }

    pub(super) fn count(&mut self, seats: Seated<usize>, record: &Record) {
        let is_ours = |&pairing: &usize| {
            record.pair.is_some_and(|pair| {
                u64::from(pair) % self.shard.count == self.shard.first_pair(pairing, self.pairs)
            })
        };
        if let Some(pairing) =
            self.pairing(seats).filter(is_ours).filter(|&pairing| self.missing[pairing] > 0)
        {
            self.missing[pairing] -= 1;
            self.done += 1;
        }
    }

    /// Gives up the games that this entrant has not played.
    pub(super) fn leave_out(&mut self, entrant: usize) {
        for (missing, _) in self
            .missing
            .iter_mut()
            .zip(&self.pairings)
            .filter(|(_, pairing)| pairing.iter().any(|&own| own == entrant))
        {
            self.total -= std::mem::take(missing);
        }
    }
}
