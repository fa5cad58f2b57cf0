//! A tournament: from its file to the games that are still to be played.

mod entries;
mod file;
mod identity;
mod roster;
mod schedule;
mod scratch;
mod settings;
mod submission;
mod tokens;
mod workshop;

pub use self::entries::Entry;
pub use self::file::TournamentFile;
pub use self::identity::plan;
pub use self::schedule::{News, Schedule, Shard};
pub use self::tokens::{tokens, tokens_file};
pub use self::workshop::Workshop;
