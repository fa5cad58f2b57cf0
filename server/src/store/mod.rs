//! The games, in one SQLite file that several programs may use at once.

mod analyses;
mod events;
mod filter;
mod rows;
mod schema;
mod writer;

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, TransactionBehavior};

pub use self::filter::{Filter, ResultFilter};
use self::rows::{COLUMNS, NO_NOTES, NOTES};
#[cfg(test)]
pub use self::writer::Job;
pub use self::writer::Writer;
use crate::record::Record;

/// A connection, whose methods block.
pub struct Store(Connection);

impl Store {
    /// Creates the store if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        schema::open(path).map(Self).with_context(|| format!("cannot use {} as the store", path.display()))
    }

    /// A store in memory, with no games.
    pub fn empty() -> Result<Self> {
        schema::in_memory().map(Self)
    }

    /// Stores all of these games or none, and says of each whether it was new.
    pub fn insert<'a>(&mut self, records: impl IntoIterator<Item = &'a Record>) -> Result<Vec<bool>> {
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let were_new =
            records.into_iter().map(|record| rows::insert(&transaction, record)).collect::<Result<_>>()?;
        transaction.commit()?;
        Ok(were_new)
    }

    pub fn game(&self, id: &str) -> Result<Option<Record>> {
        let mut query =
            self.0.prepare_cached(&format!("SELECT {COLUMNS}, {NOTES} FROM games WHERE id = ?"))?;
        query.query([id])?.next()?.map(rows::read).transpose()
    }

    pub fn has_game(&self, id: &str) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT * FROM games WHERE id = ?")?.exists([id])?)
    }

    /// Visits the whole games of an event in the order of its schedule.
    pub fn games_of(&self, event: &str, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        let filter = Filter { event: Some(event.to_owned()), ..Filter::default() };
        self.select(NOTES, &filter, "pair, seq", |_, record| visit(record))
    }

    /// Visits games without their `times_ms`, `info` and `output`, in no set order, each with its number.
    pub fn results(&self, filter: &Filter, visit: impl FnMut(i64, Record) -> Result<()>) -> Result<()> {
        self.select(NO_NOTES, filter, "NULL", visit)
    }

    pub fn results_of(&self, event: &str, visit: impl FnMut(i64, Record) -> Result<()>) -> Result<()> {
        self.results(&Filter { event: Some(event.to_owned()), ..Filter::default() }, visit)
    }

    /// Visits whole games, the earliest started first, in constant memory.
    pub fn oldest_first(&self, filter: &Filter, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        self.select(NOTES, filter, "started_at, seq", |_, record| visit(record))
    }

    /// Visits games without their `times_ms`, `info` and `output`, the last stored first, each with its number for
    /// [`Filter::before`].
    pub fn newest_first(
        &self,
        filter: &Filter,
        limit: Option<u32>,
        visit: impl FnMut(i64, Record) -> Result<()>,
    ) -> Result<()> {
        let query = filter.newest_first(&format!("{COLUMNS}, {NO_NOTES}, seq"));
        self.visit(&format!("{query} LIMIT {}", limit.map_or(-1, i64::from)), filter, visit)
    }

    /// The games that [`Self::newest_first`] visits. No query stays open between two of them, so the caller may write.
    pub fn in_pages(&self, mut filter: Filter) -> impl Iterator<Item = Result<Record>> {
        const PAGE: u32 = 500;
        let mut page = VecDeque::new();
        std::iter::from_fn(move || {
            if page.is_empty() {
                let read = self.newest_first(&filter.clone(), Some(PAGE), |number, record| {
                    filter.before = Some(number);
                    page.push_back(record);
                    Ok(())
                });
                if let Err(error) = read {
                    return Some(Err(error));
                }
            }
            page.pop_front().map(Ok)
        })
        .fuse()
    }

    fn select(
        &self,
        notes: &str,
        filter: &Filter,
        order: &str,
        visit: impl FnMut(i64, Record) -> Result<()>,
    ) -> Result<()> {
        let (condition, _) = filter.sql();
        self.visit(
            &format!("SELECT {COLUMNS}, {notes}, seq FROM games WHERE {condition} ORDER BY {order}"),
            filter,
            visit,
        )
    }

    /// The query's columns are those of a record, and then `seq`.
    fn visit(
        &self,
        sql: &str,
        filter: &Filter,
        mut visit: impl FnMut(i64, Record) -> Result<()>,
    ) -> Result<()> {
        let mut query = self.0.prepare_cached(sql)?;
        let mut found = query.query(filter.sql().1.as_slice())?;
        while let Some(row) = found.next()? {
            visit(row.get(row.as_ref().column_count() - 1)?, rows::read(row)?)?;
        }
        Ok(())
    }
}
