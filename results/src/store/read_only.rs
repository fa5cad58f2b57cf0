//! Using a store with no change to any of its files.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Store, cannot_use, schema};

impl Store {
    /// It may not see what other programs store later, so it is for one short job.
    pub fn open_read_only(path: &Path) -> Result<Self> {
        let connection = schema::open_without_writing(path);
        connection.and_then(|connection| Self::new(connection, None)).with_context(|| cannot_use(path))
    }

    /// Whether it needs an upgrade before all queries work.
    pub fn is_outdated(&self) -> Result<bool> {
        schema::is_outdated(&self.connection)
    }

    /// Writes an upgraded copy to a file that does not exist yet.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let name = path.to_str().context("the path is not valid UTF-8")?;
        self.connection.execute("VACUUM INTO ?", [name])?;
        Self::open(path).map(drop)
    }
}
