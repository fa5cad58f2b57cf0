//! Every change to the store: one transaction, which waits for other programs and is known to be in the file.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};
use tracing::warn;

use super::schema::BUSY_TIMEOUT;
use super::{Store, rows};
use crate::failure::Code;
use crate::record::Record;

/// No commit of ours holds the lock for this long.
const FIRST_WARNING: Duration = Duration::from_secs(2);

impl Store {
    /// Stores all of these games or none, and says of each whether it was new.
    pub fn insert<'a>(&self, records: impl IntoIterator<Item = &'a Record>) -> Result<Vec<bool>> {
        self.write(|store| records.into_iter().map(|record| rows::insert(store, record)).collect())
    }

    /// Puts a game in place of the one that has its id.
    pub fn replace(&self, record: &Record) -> Result<()> {
        self.write(|store| {
            rows::replace(store, record)?;
            Ok(store.execute_batch("UPDATE revision SET number = number + 1")?)
        })
    }

    /// Records that these games do not count.
    pub fn void(&self, ids: &[String]) -> Result<()> {
        self.write(|store| {
            let mut void = store.prepare("UPDATE games SET void = 1 WHERE id = ?")?;
            ids.iter().try_for_each(|id| void.execute([id]).map(drop))?;
            Ok(store.execute_batch("UPDATE revision SET number = number + 1")?)
        })
    }

    /// Changes whenever a game is [replaced](Self::replace) or [voided](Self::void).
    pub fn revision(&self) -> Result<i64> {
        Ok(self.connection.prepare_cached("SELECT number FROM revision")?.query_one([], |row| row.get(0))?)
    }

    pub(super) fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let transaction = self.lock();
        self.connection.busy_timeout(BUSY_TIMEOUT)?;
        let transaction = transaction?;
        let outcome = change(&transaction)?;
        transaction.commit()?;
        self.ensure_in_place().map(|()| outcome)
    }

    fn lock(&self) -> Result<Transaction<'_>> {
        let (began, mut wait) = (Instant::now(), FIRST_WARNING);
        loop {
            self.ensure_in_place()?;
            self.connection.busy_timeout(wait)?;
            match Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate) {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
                outcome => return Ok(outcome?),
            }
            let locked = format!(
                "another program has kept the database locked for {} s. Is an `arena import` suspended?",
                began.elapsed().as_secs()
            );
            if began.elapsed() >= BUSY_TIMEOUT && !self.waits_for_ever {
                bail!(Code::Database.because(locked));
            }
            warn!(target: super::LOG_TARGET, "{locked} Results wait until they can be stored");
            wait = BUSY_TIMEOUT;
        }
    }

    /// Fails where the store's files have been deleted, moved or replaced since it was opened.
    pub fn ensure_in_place(&self) -> Result<()> {
        let Some(files) = self.files.as_ref().filter(|files| !files.are_in_place()) else { return Ok(()) };
        // The last games are only in the log, which a store that was moved has left behind.
        let _ = self.connection.pragma_update(None, "wal_checkpoint", "TRUNCATE");
        bail!(
            Code::Database.because(format!("the files of the database {} were deleted, moved or replaced while in use; start this command again",
            files.path.display())))
    }
}
