//! Where an agent stands among levels of known strength, and which of them it should play next.

use arena_agents::BuiltIn;
use serde::{Deserialize, Serialize};

use super::likelihood::{bisect, loss, loss_at_bound, share_at};
use super::{FEWEST_PAIRS, Pentanomial};

pub const LEVELS: usize = BuiltIn::LADDER.len();

/// How far beyond the levels a strength is looked for, in Elo. It would take millions of games to show more.
const REACH: f64 = 3000.0;

/// The weight, in pairs, of a supposed draw with the middle of the ladder. It makes the first pairs be played there,
/// and keeps one sweep from sending an agent straight to an end.
const FIRST_GUESS: f64 = 0.25;

/// A surplus below this is a tie, which the rounding of `powf` must not decide: it differs between machines.
const TIE: f64 = 1e-9;

/// Each level's Elo above `random`, the weakest first. Neighbours may be equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ladder(pub [u16; LEVELS]);

/// An agent's Elo above `random`, and its 95% interval. After nothing but wins or losses, two of them are infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Below,
    /// From 1 to 8: 4.25 is a quarter of the way in Elo from level 4 to level 5.
    Level(f64),
    Above,
}

impl Place {
    /// A place beyond the ladder counts as its end.
    pub fn level(self) -> f64 {
        match self {
            Self::Below => 1.0,
            Self::Level(level) => level,
            Self::Above => LEVELS as f64,
        }
    }
}

impl Ladder {
    /// The index of the level for the pair with this number: by turns, those just below and just above the strength
    /// that the pairs against each level suggest.
    pub fn opponent(self, number: u32, pairs: &[Pentanomial; LEVELS]) -> usize {
        let middle = self.elo(LEVELS / 2 - 1).midpoint(self.elo(LEVELS / 2));
        let is_above =
            |elo: f64| self.surplus(pairs, elo) + FIRST_GUESS * (0.5 - share_at(elo - middle)) > -TIE;
        let passed = (0..LEVELS).filter(|&level| is_above(self.elo(level))).count();
        (passed + number as usize % 2).clamp(1, LEVELS) - 1
    }

    /// From the pairs against each level; `None` where they are too few.
    pub fn rating(self, pairs: &[Pentanomial; LEVELS]) -> Option<Strength> {
        let total: u64 = pairs.iter().map(|pairs| pairs.total()).sum();
        if total < FEWEST_PAIRS {
            return None;
        }
        let is_all = |cell: usize| pairs.iter().map(|pairs| pairs.0[cell]).sum::<u64>() == total;
        let (least, most) = (self.elo(0) - REACH, self.top() + REACH);
        let cells = |elo: f64| -> Vec<_> {
            let met = (0..LEVELS).filter(|&level| pairs[level].total() > 0);
            met.flat_map(|level| pairs[level].cells(share_at(elo - self.elo(level)))).collect()
        };
        let likeliest = bisect(least, most, |elo| {
            cells(elo).iter().map(|(count, offset)| count * offset).sum::<f64>() > 0.0
        });
        let low = bisect(least, likeliest, |elo| loss(&cells(elo)) > loss_at_bound(total));
        let high = bisect(likeliest, most, |elo| loss(&cells(elo)) < loss_at_bound(total));
        Some(if is_all(0) {
            Strength { elo: f64::NEG_INFINITY, low: f64::NEG_INFINITY, high }
        } else if is_all(4) {
            Strength { elo: f64::INFINITY, low, high: f64::INFINITY }
        } else {
            let elo = self.held_to_top(bisect(least, most, |elo| self.surplus(pairs, elo) > 0.0), pairs);
            Strength { elo, low: low.min(elo), high: high.max(elo) }
        })
    }

    pub fn place(self, elo: f64) -> Place {
        match (0..LEVELS).filter(|&level| self.elo(level) <= elo).count() {
            0 => Place::Below,
            LEVELS if elo > self.top() => Place::Above,
            LEVELS => Place::Level(LEVELS as f64),
            passed => {
                let (lower, upper) = (self.elo(passed - 1), self.elo(passed));
                Place::Level(passed as f64 + (elo - lower) / (upper - lower))
            }
        }
    }

    /// The top level may be perfect, as in tic-tac-toe, and games against weaker ones then mislead. So an agent is
    /// not above it without outscoring it, and one that splits every pair with it is its equal.
    fn held_to_top(self, elo: f64, pairs: &[Pentanomial; LEVELS]) -> f64 {
        let at_top = |cell| {
            (0..LEVELS).filter(|&level| self.elo(level) == self.top()).map(|level| pairs[level].0[cell]).sum()
        };
        let against_top = Pentanomial(std::array::from_fn(at_top));
        if against_top.0[2] == against_top.total().max(FEWEST_PAIRS) {
            self.top()
        } else if against_top.surplus(0.5) > 0.0 {
            elo
        } else {
            elo.min(self.top())
        }
    }

    /// How much better these pairs went than they would for an agent of this Elo.
    fn surplus(self, pairs: &[Pentanomial; LEVELS], elo: f64) -> f64 {
        (0..LEVELS).map(|level| pairs[level].surplus(share_at(elo - self.elo(level)))).sum()
    }

    fn elo(self, level: usize) -> f64 {
        self.0[level].into()
    }

    fn top(self) -> f64 {
        self.elo(LEVELS - 1)
    }
}
