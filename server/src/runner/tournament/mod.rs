//! A tournament: from its file to its standings. [`Tournament`] takes it through its steps.

mod check;
mod entries;
mod file;
mod files;
mod history;
mod identity;
mod knockout;
mod news;
mod requirements;
mod roster;
mod roster_file;
mod run;
mod sandboxed;
mod schedule;
mod scratch;
mod seeding;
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
pub use self::requirements::{INSTALL_REQUIREMENTS, REQUIREMENTS};
pub use self::roster_file::{EMPTY_ROSTER, RosterFile, fits_a_cell};
pub use self::run::{RunOptions, Tournament};
pub use self::sandboxed::sandboxed;
pub use self::share::Shard;
pub use self::submission::Submission;
pub use self::tokens::tokens_file;
