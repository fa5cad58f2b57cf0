//! What games say about strength. docs/statistics.md gives the method.

mod bracket;
mod duel;
mod ladder;
mod level_picker;
mod likelihood;
mod mean;
mod pentanomial;
mod ratings;
mod scores;
mod sprt;
mod spsa;
mod standings;
mod tally;
#[cfg(test)]
mod tests;

pub use self::bracket::Bracket;
pub use self::duel::{Duel, Stronger};
pub use self::ladder::{LEVELS, Ladder, Place, Strength};
pub use self::level_picker::LevelPicker;
pub use self::mean::Mean;
pub use self::pentanomial::{Estimate, Pentanomial};
pub use self::ratings::{ELO, Meeting, Rating, Z_95, fit_beside_fixed};
pub use self::scores::{ScoreDuel, ScoreSheet};
pub use self::sprt::{Decision, MOST_REPEATS, SprtBounds};
pub use self::spsa::{Parameter, Spsa};
pub use self::standings::{Crosstable, Measure, Standing, ranked};
pub use self::tally::{Tally, Timing};

/// Fewer pairs than this give no verdict, since an interval over so few misses the truth too often.
pub const FEWEST_PAIRS: u64 = 5;

/// Rounds a figure for showing, and leaves no `-0`.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale + 0.0
}
