//! A league: what it stores beside its games, the rating of each version, and who plays next. docs/statistics.md gives
//! the method.

mod ledger;
mod matchmaker;
mod pseudonyms;
mod ratings;
#[cfg(test)]
mod tests;

pub use self::ledger::{Fact, FixedRating, LeagueFacts, Ledger, Outcome, TeamFacts, Upload, Version};
pub use self::matchmaker::Matchmaker;
pub use self::pseudonyms::{MAX_TEAMS, pseudonyms};
pub use self::ratings::{Fit, Goal, LeagueRatings, Player};
