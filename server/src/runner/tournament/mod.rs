//! A tournament: from its file to the games that are still to be played.

mod entries;
mod file;
mod files;
mod identity;
mod results;
mod roster;
mod schedule;
mod scratch;
mod settings;
mod share;
mod submissions;
mod text_file;
mod tokens;

pub use self::entries::Entry;
pub use self::file::TournamentFile;
pub use self::files::EntryFiles;
pub use self::identity::{resumed, warnings};
pub use self::results::Results;
pub use self::schedule::{News, Schedule};
pub use self::share::{Shard, Share};
pub use self::submissions::Submissions;
pub use self::tokens::{tokens, tokens_file};
