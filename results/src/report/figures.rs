//! The numbers behind the plots, gathered game by game in bounded memory.

use std::collections::BTreeMap;

use arena_games::Seat;
use serde_json::Value;

use crate::analysis::Review;
use crate::record::Record;
use crate::stats::Pentanomial;

/// What the viewer and reports know of an `info`.
pub fn info_number(record: &Record, ply: usize, key: &str) -> Option<f64> {
    let info: Value = serde_json::from_str(record.info.get(ply)?.as_ref()?.get()).ok()?;
    info.get(key)?.as_f64()
}

/// A mean for each move number, counted from 1.
#[derive(Default)]
pub struct ByMove(BTreeMap<usize, (f64, u32)>);

impl ByMove {
    fn add(&mut self, ply: usize, value: f64) {
        let (mean, count) = self.0.entry(ply + 1).or_default();
        *count += 1;
        *mean += value / f64::from(*count) - *mean / f64::from(*count);
    }

    pub fn points(&self) -> Vec<(f64, f64)> {
        self.0.iter().map(|(&number, &(mean, _))| (number as f64, mean)).collect()
    }
}

/// One agent's effort.
#[derive(Default)]
pub struct Effort {
    pub time_ms: ByMove,
    pub nodes: ByMove,
    /// In hundredths of a point.
    pub loss: ByMove,
}

impl Effort {
    pub fn add(&mut self, record: &Record, review: Option<&Review>, seat: Seat) {
        for (ply, _) in record.chosen_moves().filter(|&(_, mover)| mover == seat) {
            record.times_ms.get(ply).into_iter().for_each(|&time| self.time_ms.add(ply, time.into()));
            info_number(record, ply, "nodes").into_iter().for_each(|nodes| self.nodes.add(ply, nodes));
            let loss = review.and_then(|review| review.moves.get(ply)?.loss);
            loss.into_iter().for_each(|loss| self.loss.add(ply, 100.0 * loss));
        }
    }
}

/// How the counted pairs stood after so many games. Every other entry is dropped whenever it fills.
#[derive(Default)]
pub struct History {
    pub entries: Vec<(u64, Pentanomial)>,
    halvings: u32,
    seen: u64,
}

impl History {
    const MOST_ENTRIES: usize = 400;

    pub fn add(&mut self, games: u64, counted: Pentanomial) {
        if self.seen.is_multiple_of(1 << self.halvings) {
            self.entries.push((games, counted));
        }
        self.seen += 1;
        if self.entries.len() == Self::MOST_ENTRIES {
            self.entries = self.entries.iter().copied().step_by(2).collect();
            self.halvings += 1;
        }
    }
}

/// By how much an agent won or lost a game that was played out: in points where the game has a score, and otherwise
/// in the empty squares that were left, plus one.
pub fn margin(record: &Record, seat: Seat) -> f64 {
    match (record.score, record.winner) {
        (Some(score), _) => (score[seat].0 - score[!seat].0).clamp(-1e9, 1e9),
        (None, None) => 0.0,

        (None, Some(winner)) => {
            let pieces = record.board.as_ref().map_or(0, |board| board.count(seat) + board.count(!seat));
            let empty = record.cells() as f64 - f64::from(pieces);
            if winner == seat { empty + 1.0 } else { -empty - 1.0 }
        }
    }
}
