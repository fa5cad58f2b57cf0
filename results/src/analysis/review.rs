//! What an analysis says of each move.

use std::fmt;

use anyhow::{Result, ensure};
use arena_games::Seat;
use arena_protocol::Seated;
use serde::Serialize;

use super::{Analysis, Depth, Value, is_from_elsewhere};
use crate::record::{GameName, Mover, Record};
use crate::stats::rounded;

/// The least estimated losses that are marked, in points.
const LIKELY_BLUNDER: f64 = 0.3;
pub const MISTAKE: f64 = 0.15;

/// docs/analysis.md describes each field of this and of its moves.
#[derive(Debug, Serialize)]
pub struct Review {
    id: String,
    game: GameName,
    players: Seated<String>,
    #[serde(flatten)]
    pub depth: Depth,
    pub moves: Vec<ReviewedMove>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReviewedMove {
    pub number: usize,
    pub seat: Seat,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
    pub before: Value,
    pub after: Value,
    /// `None` for a move that is not held against its player.
    pub loss: Option<f64>,
    pub mark: Option<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// It is proven to change the outcome.
    Blunder,
    LikelyBlunder,
    Mistake,
}

impl Review {
    pub fn new(record: &Record, analysis: &Analysis) -> Result<Self> {
        let fits = analysis.positions.len() == record.movers.len() + 1;
        ensure!(fits, "the stored analysis of game {} does not fit its moves", record.id);
        let mut chosen = record.chosen_moves().map(|(ply, _)| ply).peekable();
        let moves = record.moves.split_whitespace().zip(&record.movers).zip(analysis.positions.windows(2));
        let moves = moves.enumerate().map(|(ply, ((played, &Mover { seat, .. }), positions))| {
            let is_native_pass = played == "pass" && record.game.native().is_some();
            let played = played.to_owned();
            let best = positions[0].best.clone().unwrap_or_else(|| played.clone());
            let [before, after] = [0, 1].map(|index| positions[index].value.to(seat));
            let is_judged =
                chosen.next_if_eq(&ply).is_some() && !(is_native_pass && is_from_elsewhere(record));
            // A fall after the engine's own choice is one that it did not see coming either.
            let fall = if played == best { 0.0 } else { (before.result - after.result).max(0.0) };
            let loss = is_judged.then(|| rounded(fall / 2.0, 3));
            let mark = loss.and_then(|loss| Mark::of(loss, before.exact && after.exact));
            ReviewedMove { number: ply + 1, seat, played, best, before, after, loss, mark }
        });
        let (id, players) = (record.id.clone(), record.players.clone());
        Ok(Self { id, game: record.game.clone(), players, depth: analysis.depth, moves: moves.collect() })
    }
}

impl Mark {
    fn of(loss: f64, is_proven: bool) -> Option<Self> {
        match loss {
            LIKELY_BLUNDER.. if is_proven => Some(Self::Blunder),
            LIKELY_BLUNDER.. => Some(Self::LikelyBlunder),
            MISTAKE.. => Some(Self::Mistake),
            _ => None,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Blunder => "blunder",
            Self::LikelyBlunder => "likely blunder",
            Self::Mistake => "mistake",
        })
    }
}
