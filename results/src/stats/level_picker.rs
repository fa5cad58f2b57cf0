//! The level that each pair of a rating is played against.

use std::collections::HashMap;

use super::{LEVELS, Ladder, Pentanomial};

/// A pair's level follows from the results of the first two thirds of the pairs before it. That leaves the rest to
/// be played at once, and gives the same games in whichever order they end.
pub struct LevelPicker {
    ladder: Ladder,
    chosen: u32,
    /// How many pairs, from the first on, `results` holds.
    heeded: u32,
    results: [Pentanomial; LEVELS],
    /// The pairs between those two, by number.
    open: HashMap<u32, OpenPair>,
}

struct OpenPair {
    level: usize,
    games: u8,
    half_points: u8,
}

impl LevelPicker {
    /// Levels that have not been measured are taken as evenly spaced. That chooses opponents, and is in no result.
    pub fn new(ladder: Option<Ladder>) -> Self {
        let ladder = ladder.unwrap_or(Ladder(std::array::from_fn(|level| 200 * level as u16)));
        Self { ladder, chosen: 0, heeded: 0, results: Default::default(), open: HashMap::new() }
    }

    /// The index of the next pair's level; `None` while it waits for a result.
    pub fn choose(&mut self) -> Option<usize> {
        while self.heeded < 2 * self.chosen / 3 {
            let pair = self.open.get(&self.heeded).filter(|pair| pair.games == 2)?;
            self.results[pair.level].0[usize::from(pair.half_points)] += 1;
            self.open.remove(&self.heeded);
            self.heeded += 1;
        }
        let level = self.ladder.opponent(self.chosen, &self.results);
        self.open.insert(self.chosen, OpenPair { level, games: 0, half_points: 0 });
        self.chosen += 1;
        Some(level)
    }

    /// Takes in one game of a pair, with the agent's half points in it.
    pub fn add(&mut self, pair: u32, half_points: u8) {
        if let Some(pair) = self.open.get_mut(&pair) {
            pair.games += 1;
            pair.half_points += half_points;
        }
    }
}
