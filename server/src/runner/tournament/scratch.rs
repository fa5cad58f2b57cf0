//! The private folder that holds a run's copies of the submissions.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use arena_host::platform::keep_private;
use tempfile::TempDir;

const PREFIX: &str = "arena-run-";

/// Locked for as long as the run lives, however it ends.
const LOCK: &str = "in-use";

/// It is deleted when this is dropped, or after `kill -9`, by the next run.
pub struct Scratch {
    pub path: PathBuf,
    _lock: File,
    _folder: TempDir,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let siblings = fs::read_dir(std::env::temp_dir())?.flatten();
        for sibling in siblings.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
            if is_abandoned(&sibling.path()) {
                let _ = fs::remove_dir_all(sibling.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        keep_private(folder.path())?;
        // It gets its name only once it is locked, so that no other run takes this one for abandoned.
        let unnamed = folder.path().join("starting");
        let lock = File::create(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, folder.path().join(LOCK))?;
        Ok(Self { path: folder.path().canonicalize()?, _lock: lock, _folder: folder })
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let lock = folder.join(LOCK);
    lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
}
