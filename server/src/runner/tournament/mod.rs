//! A tournament: from its file to its standings. [`Tournament`] takes it through its steps.

mod check;
mod entries;
mod file;
mod files;
mod history;
mod identity;
mod news;
mod roster;
mod run;
mod schedule;
mod scratch;
mod settings;
mod share;
mod submission;
mod tokens;
mod workspace;

pub use self::check::check;
pub use self::entries::Entry;
pub use self::file::TournamentFile;
pub use self::files::EntryFiles;
pub use self::news::News;
pub use self::run::{RunOptions, Tournament};
pub use self::share::Shard;
pub use self::submission::Submission;
pub use self::tokens::tokens_file;
