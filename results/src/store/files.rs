//! The files that make up a store.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use crate::platform::file_id;

/// SQLite's files beside a database: the write-ahead log, the log's index, and the journal of one that has no log.
pub const LOG: &str = "-wal";
pub const LOG_INDEX: &str = "-shm";
pub const JOURNAL: &str = "-journal";

/// The name of an event's lock file goes on with its id.
pub const EVENT_LOCK: &str = "-run-";

pub fn is_file_of(store: &Path, path: &Path) -> bool {
    let suffix = path.as_os_str().as_encoded_bytes().strip_prefix(store.as_os_str().as_encoded_bytes());
    suffix.is_some_and(|suffix| {
        ["", LOG, LOG_INDEX, JOURNAL].map(str::as_bytes).contains(&suffix)
            || suffix.starts_with(EVENT_LOCK.as_bytes())
    })
}

pub fn bytes_of(store: &Path) -> u64 {
    ["", LOG].iter().flat_map(|suffix| beside(store, suffix).metadata()).map(|file| file.len()).sum()
}

/// The file whose name is the store's with this suffix.
pub fn beside(store: &Path, suffix: &str) -> PathBuf {
    [store.as_os_str(), suffix.as_ref()].join(OsStr::new("")).into()
}

/// The files that a connection has open. SQLite goes on writing to them after they are deleted.
pub struct OpenFiles {
    pub path: PathBuf,
    ids: [Option<(u64, u64)>; 2],
}

impl OpenFiles {
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize()?;
        Ok(Self { ids: ids(&path), path })
    }

    /// Whether a program that opens the store now would get these files.
    pub fn are_in_place(&self) -> bool {
        ids(&self.path) == self.ids
    }
}

fn ids(store: &Path) -> [Option<(u64, u64)>; 2] {
    [file_id(store), file_id(&beside(store, LOG))]
}
