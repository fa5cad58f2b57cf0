use std::fmt;
use std::iter::Sum;

use arena_games::Seat;
use serde::Serialize;

use crate::record::Record;

/// One agent's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    /// Counts a game that the agent played from this seat. Where both forfeited, that is a draw.
    pub fn add(&mut self, record: &Record, seat: Seat) {
        *match record.winner {
            None => &mut self.draws,
            Some(winner) if winner == seat => &mut self.wins,
            Some(_) => &mut self.losses,
        } += 1;
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The same games from the other side.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, draws: self.draws, losses: self.wins }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, Self { wins, draws, losses }| Self {
            wins: sum.wins + wins,
            draws: sum.draws + draws,
            losses: sum.losses + losses,
        })
    }
}

/// Such as `+30 =6 -84`.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

/// One agent's time for its moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    moves: u64,
    total_ms: u64,
    pub longest_ms: u32,
}

impl Timing {
    /// Counts the moves that this seat chose.
    pub fn add_moves(&mut self, record: &Record, seat: Seat) {
        let own = record.chosen_moves().filter(|&(_, mover)| mover == seat);
        for &time_ms in own.filter_map(|(ply, _)| record.times_ms.get(ply)) {
            self.moves += 1;
            self.total_ms += u64::from(time_ms);
            self.longest_ms = self.longest_ms.max(time_ms);
        }
    }

    pub fn mean_ms(self) -> Option<f64> {
        (self.moves > 0).then(|| self.total_ms as f64 / self.moves as f64)
    }
}
