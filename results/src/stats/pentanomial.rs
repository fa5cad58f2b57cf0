//! Pairs of games against one opponent, with the interval and the likelihood ratio that they give.

use std::collections::HashSet;

use serde::Serialize;

use super::likelihood::{bisect, loss, loss_at_bound, pairs_to_reach_bound, share_at};

/// Stands in an empty cell, so that an outcome which has not been seen is not taken as impossible.
const UNSEEN: f64 = 0.001;

const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Pairs of games, counted by the first agent's points in them: 0, ½, 1, 1½ and 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

/// A share of the points and its 95% interval, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The share and its two bounds in Elo; `None` for one that is unbounded.
    pub fn elo(self) -> [Option<f64>; 3] {
        [self.share, self.low, self.high]
            .map(|share| Some(-400.0 * (1.0 / share - 1.0).log10()).filter(|elo| elo.is_finite()))
    }
}

impl Pentanomial {
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    /// `None` with no pairs.
    pub fn estimate(self) -> Option<Estimate> {
        let share = Some(mean(self.0.map(|count| count as f64))).filter(|share| share.is_finite())?;
        let likeliest = mean(self.padded());
        let low = if share == 0.0 { 0.0 } else { bisect(0.0, likeliest, |s| !self.fits(s)) };
        let high = if share == 1.0 { 1.0 } else { bisect(likeliest, 1.0, |s| self.fits(s)) };
        Some(Estimate { share, low, high })
    }

    /// The log-likelihood ratio of the first agent being `elo1` rather than `elo0` stronger.
    pub fn llr(self, elo0: f64, elo1: f64) -> f64 {
        if self.total() == 0 { 0.0 } else { self.loss(share_at(elo0)) - self.loss(share_at(elo1)) }
    }

    /// How many pairs in all it would take to tell the agents apart, if results went on like these. `None` where
    /// they are level.
    pub fn pairs_to_decide(self) -> Option<f64> {
        let is_level = self.estimate()?.share == 0.5;
        (!is_level).then(|| pairs_to_reach_bound(self.loss(0.5) / self.total() as f64))
    }

    /// Whether this share of the points is within the 95% interval.
    pub(super) fn fits(self, share: f64) -> bool {
        self.loss(share) < loss_at_bound(self.total())
    }

    /// Each count, with how far its pairs are above this share of the points.
    pub(super) fn cells(self, share: f64) -> [(f64, f64); 5] {
        let counts = self.padded();
        std::array::from_fn(|cell| (counts[cell], SHARES[cell] - share))
    }

    /// How many pairs' worth of points it has beyond this share of them.
    pub(super) fn surplus(self, share: f64) -> f64 {
        self.0.iter().zip(SHARES).map(|(&count, cell)| count as f64 * (cell - share)).sum()
    }

    fn padded(self) -> [f64; 5] {
        self.0.map(|count| (count as f64).max(UNSEEN))
    }

    fn loss(self, share: f64) -> f64 {
        loss(&self.cells(share))
    }
}

fn mean(counts: [f64; 5]) -> f64 {
    counts.iter().zip(SHARES).map(|(count, share)| count * share).sum::<f64>() / counts.iter().sum::<f64>()
}

/// Two games from one opening, with the seats swapped.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The first agent's, from 0 to 4.
    pub half_points: u8,
    /// A hash of both games' moves; `None` where either was forfeited, since forfeits are never merged.
    pub moves: Option<u64>,
}

/// The hashes of the games or pairs so far.
#[derive(Debug, Default)]
pub struct Seen {
    hashes: HashSet<u64>,
    /// Once it holds this many, it takes no more.
    pub limit: Option<usize>,
}

impl Seen {
    pub fn is_new(&mut self, hash: u64) -> bool {
        let is_full = self.limit.is_some_and(|limit| self.hashes.len() >= limit);
        if is_full { !self.hashes.contains(&hash) } else { self.hashes.insert(hash) }
    }
}

/// Counts pairs, and those that repeat another move for move only once.
#[derive(Debug, Default)]
pub struct DistinctPairs {
    pub counts: Pentanomial,
    pub seen: Seen,
}

impl DistinctPairs {
    /// Returns whether it counted.
    pub fn add(&mut self, pair: Pair) -> bool {
        let is_new = pair.moves.is_none_or(|moves| self.seen.is_new(moves));
        self.counts.0[usize::from(pair.half_points)] += u64::from(is_new);
        is_new
    }
}
