//! Recognises a store, and brings it up to date.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, TransactionBehavior};
use url::Url;

use super::files::{JOURNAL, LOG, LOG_INDEX, beside};
use super::movers::add_replay_function;
use crate::platform::make_writable;

/// "ARNA", in the file's header, marks it as ours.
const APPLICATION_ID: i32 = 0x4152_4e41;

/// A store's `user_version` is how many of these it has had. One that is released never changes: add another.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

const NO_DATABASE: &str = "it is not an SQLite database";

/// How long to wait for another program that is writing to the same store.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// The log grows past this only while a reader holds it up, and is then cut back. SQLite's own use for it is 4 MiB.
const MAX_IDLE_LOG_BYTES: u32 = 8 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{0} is read-only")]
struct ReadOnly(String);

/// Opens the store at `path`, which is created or migrated as need be. Any other file is refused untouched.
pub fn open(path: &Path) -> Result<Connection> {
    open_with(path, MIGRATIONS)
}

/// As [`open`], or where that cannot write, with no change to any file and so with no migration.
pub fn open_to_read(path: &Path) -> Result<Connection> {
    use ErrorCode::{CannotOpen, DiskFull, SystemIoFailure};
    let cannot_write = |error: &anyhow::Error| {
        let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
        error.is::<ReadOnly>()
            || matches!(code, Some(ErrorCode::ReadOnly | CannotOpen | DiskFull | SystemIoFailure))
    };
    match open(path) {
        Err(error) if cannot_write(&error) => open_without_writing(path),
        outcome => outcome,
    }
}

pub fn open_without_writing(path: &Path) -> Result<Connection> {
    ensure!(!path.is_dir(), "it is a folder");
    let connection = connect_without_writing(&path.canonicalize()?)?;
    if version(&connection, MIGRATIONS)? == 0 { in_memory() } else { Ok(connection) }
}

pub fn is_outdated(connection: &Connection) -> Result<bool> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))?
        < MIGRATIONS.len() as u32)
}

pub fn in_memory() -> Result<Connection> {
    let connection = Connection::open_in_memory()?;
    add_replay_function(&connection)?;
    connection.execute_batch(&MIGRATIONS.concat())?;
    connection.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(connection)
}

fn open_with(path: &Path, migrations: &[&str]) -> Result<Connection> {
    ensure!(!path.is_dir(), "it is a folder");
    if path.exists() {
        ensure_writable(path)?;
    }
    let is_current = path.exists() && probe(path, migrations)? == migrations.len();
    let mut connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    if !is_current {
        use_write_ahead_log(&connection)?;
        add_replay_function(&connection)?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Asked again under the lock, since another program may have been quicker.
        for migration in &migrations[version(&transaction, migrations)?..] {
            transaction.execute_batch(migration)?;
        }
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", migrations.len() as u32)?;
        transaction.commit()?;
    }
    // With a write-ahead log, a commit then survives the death of the program, though not a power cut.
    connection.pragma_update(None, "synchronous", "NORMAL")?;
    connection.pragma_update(None, "journal_size_limit", MAX_IDLE_LOG_BYTES)?;
    Ok(connection)
}

/// Reading a read-only store in the usual way would leave read-only files beside it, which then break writes.
fn ensure_writable(path: &Path) -> Result<()> {
    // SQLite opens a file that it cannot write for reading, and touches no other until the first query.
    let is_read_only = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?.is_readonly(MAIN_DB)?;
    if is_read_only {
        // It does the same where this program may open no more files, which is then the cause to name.
        std::io::pipe()?;
        bail!(ReadOnly("it".to_owned()));
    }
    for file in [LOG, LOG_INDEX].map(|suffix| beside(path, suffix)) {
        // They get the store's own permissions, so another reader may have left them like that.
        if file.metadata().is_ok_and(|file| file.permissions().readonly()) {
            make_writable(&file).map_err(|_| ReadOnly(file.display().to_string()))?;
        }
    }
    Ok(())
}

/// The version of a file that may be a stranger's, found without changing it or leaving files beside it.
fn probe(path: &Path, migrations: &[&str]) -> Result<usize> {
    // SQLite takes a file of one byte for an empty database.
    ensure!(path.metadata()?.len() != 1, NO_DATABASE);
    // A connection that may write folds an unfinished log into the file. One that may not leaves its own log behind.
    let name = path.canonicalize()?;
    let has_log = [LOG, JOURNAL].iter().any(|suffix| beside(&name, suffix).exists());
    let flags = if has_log { OpenFlags::SQLITE_OPEN_READ_ONLY } else { OpenFlags::SQLITE_OPEN_READ_WRITE };
    version(&connect(path, flags)?, migrations)
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    // An absolute path, since SQLite gives names such as `:memory:` and `file:x` other meanings.
    let connection =
        Connection::open_with_flags(std::path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

/// Makes neither a log nor its index, as every usual connection does. `path` must have no links in it.
fn connect_without_writing(path: &Path) -> Result<Connection> {
    let [has_log, has_index] = [LOG, LOG_INDEX].map(|suffix| beside(path, suffix).exists());
    let mut uri = Url::from_file_path(path).map_err(|()| anyhow!("its path cannot be read"))?;
    uri.set_query(Some(match (has_log, has_index) {
        // Another program may be writing, and shares its index.
        (true, true) => "readonly_shm=1",
        // A copy of a store that was in use. With no locks and exclusive use, the index is kept in memory.
        (true, false) if cfg!(windows) => "vfs=win32-none",
        (true, false) => "vfs=unix-none",
        // No program has it open.
        (false, _) => "immutable=1",
    }));
    let flags =
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(uri.as_str(), flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    if !has_index {
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    Ok(connection)
}

/// How many migrations the store has had; 0 for an empty database.
fn version(connection: &Connection, migrations: &[&str]) -> Result<usize> {
    let header = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| Ok((row.get::<_, i32>(0)?, row.get::<_, i32>(1)?, row.get::<_, u32>(2)?)),
    );
    match header {
        Ok((0, 0, 0)) => Ok(0),
        Ok((APPLICATION_ID, version, _)) if version as usize <= migrations.len() => Ok(version as usize),
        Ok((APPLICATION_ID, version, _)) => bail!(
            "it is from a newer version of the arena (database version {version}; this one reads up to {})",
            migrations.len()
        ),
        Ok(_) => bail!("it is another program's SQLite database, not the arena's"),
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
            bail!(NO_DATABASE)
        }
        Err(error) => Err(error.into()),
    }
}

/// SQLite does not wait for the lock that this takes, so two programs that create one store must try again.
fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let give_up = Instant::now() + BUSY_TIMEOUT;
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && Instant::now() < give_up =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            result => return result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "CREATE TABLE t (a); INSERT INTO t VALUES (7);";

    #[test]
    fn an_older_store_gets_only_the_migrations_that_it_lacks() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("arena.db");
        open_with(&path, &[FIRST]).unwrap();
        let store = open_with(&path, &[FIRST, "ALTER TABLE t ADD COLUMN b DEFAULT 1"]).unwrap();
        assert_eq!(store.query_one("SELECT a + b FROM t", [], |row| row.get(0)), Ok(8));
    }

    #[test]
    fn a_migration_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("arena.db");
        open_with(&path, &[FIRST]).unwrap();
        open_with(&path, &[FIRST, "DELETE FROM t; no such statement"]).unwrap_err();
        assert_eq!(
            open_with(&path, &[FIRST]).unwrap().query_one("SELECT a FROM t", [], |row| row.get(0)),
            Ok(7)
        );
    }

    #[test]
    fn many_programs_may_create_one_store_at_once() {
        for _ in 0..20 {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("arena.db");
            std::thread::scope(|scope| {
                for _ in 0..4 {
                    scope.spawn(|| open_with(&path, &[FIRST]).unwrap());
                }
            });
            let rows =
                open_with(&path, &[FIRST]).unwrap().query_one("SELECT count(*) FROM t", [], |row| row.get(0));
            assert_eq!(rows, Ok(1));
        }
    }
}
