//! The games, in one SQLite file that several programs may use at once.

mod analyses;
mod counting;
mod cursor;
mod event_lock;
mod events;
pub mod files;
mod filter;
mod games;
mod league;
mod movers;
mod read_only;
mod rows;
mod scenes;
mod schema;
mod writer;
mod writing;

use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, ErrorCode};

pub use self::counting::Counter;
pub use self::cursor::Cursor;
pub use self::event_lock::EventLock;
use self::files::OpenFiles;
pub use self::filter::{Filter, ResultFilter};
pub use self::writer::{Job, WeakWriter, Writer};
use crate::failure::{Code, Failure};

/// The name of the database in `RUST_LOG`.
const LOG_TARGET: &str = "arena::store";

/// A connection, whose methods block.
pub struct Store {
    connection: Connection,
    columns: rows::Columns,
    /// `None` where nothing is written to files.
    files: Option<OpenFiles>,
    /// Whether a change waits for another program's lock with no limit.
    waits_for_ever: bool,
}

impl Store {
    /// Creates the store if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || Self::new(schema::open(path)?, Some(OpenFiles::new(path)?));
        open().with_context(|| cannot_use(path))
    }

    /// For a command that only reads, which also works where the store cannot be written.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        schema::open_to_read(path)
            .and_then(|connection| Self::new(connection, None))
            .with_context(|| cannot_use(path))
    }

    /// A store in memory, with no games.
    pub fn empty() -> Result<Self> {
        Self::new(schema::in_memory()?, None)
    }

    /// From now on, queries fail once they have taken this many of SQLite's steps in all.
    pub fn limit_steps(&self, steps: Option<u32>) -> Result<()> {
        const BATCH: u32 = 1000;
        let has_run_out = steps.map(|mut left| {
            move || {
                left = left.saturating_sub(BATCH);
                left == 0
            }
        });
        Ok(self.connection.progress_handler(BATCH as i32, has_run_out)?)
    }

    /// Whether that limit is the cause of an error.
    pub fn is_out_of_steps(error: &anyhow::Error) -> bool {
        error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code)
            == Some(ErrorCode::OperationInterrupted)
    }

    fn new(connection: Connection, files: Option<OpenFiles>) -> Result<Self> {
        movers::add_replay_function(&connection)?;
        let version = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok(Self { connection, columns: rows::Columns::new(version), files, waits_for_ever: false })
    }
}

fn cannot_use(path: &Path) -> Failure {
    Code::Database.because(format!("cannot use {} as the database", path.display()))
}
