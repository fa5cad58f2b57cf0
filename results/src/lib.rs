//! Games that have been played: their records, the store that keeps them, and the statistics and reports made from them.
//!
//! It is for the `arena` binary alone, and nothing in it is promised.

#![doc(hidden)]
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

pub mod analysis;
pub mod event;
pub mod failure;
pub mod formats;
pub mod ids;
pub mod leaderboard;
pub mod league;
pub mod limits;
pub mod platform;
pub mod record;
pub mod report;
pub mod saved_positions;
pub mod standings;
pub mod stats;
pub mod store;
pub mod time_control;
