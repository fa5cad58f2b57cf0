use anyhow::Result;

use super::{Filter, Store};
use crate::record::Record;

/// How far the games have been read, for whoever keeps sums of their results.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    revision: i64,
    /// The number of the last game that was read.
    read_to: i64,
}

impl Cursor {
    /// Whether a game that was read may have been replaced since. The sums must then be made again.
    pub fn is_stale(&self, store: &Store) -> Result<bool> {
        Ok(self.read_to > 0 && self.revision != store.revision()?)
    }

    /// Shows `add` the games that are new. After an error, the next call goes on where this one stopped.
    pub fn read_on(
        &mut self,
        store: &Store,
        filter: Filter,
        mut add: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        if self.read_to == 0 {
            self.revision = store.revision()?;
        }
        store.results(&Filter { after: Some(self.read_to), ..filter }, |number, record| {
            add(&record).map(|()| self.read_to = number)
        })
    }
}
