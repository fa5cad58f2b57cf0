//! Keeps two commands from playing one match at once.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Store;
use super::files::{EVENT_LOCK, beside};
use crate::failure::Code;

/// A locked file beside the store. The system releases it however the command ends.
pub struct EventLock {
    path: PathBuf,
    _file: File,
}

impl Store {
    /// `None` for a store in memory.
    pub fn lock_event(&self, event: &str) -> Result<Option<EventLock>> {
        let Some(files) = &self.files else { return Ok(None) };
        let path = beside(&files.path, &format!("{EVENT_LOCK}{event}"));
        let cannot_lock = || format!("cannot lock {}", path.display());
        let file = File::options().append(true).create(true).open(&path).with_context(cannot_lock)?;
        match file.try_lock() {
            // If it is gone, a run that was just ending has deleted it.
            Ok(()) if path.exists() => Ok(Some(EventLock { path, _file: file })),
            Err(TryLockError::Error(error)) => Err(error).with_context(cannot_lock),
            _ => bail!(Code::AlreadyRunning.because(format!(
                "another command is playing {event} already; wait for it to end, or stop it"
            ))),
        }
    }
}

impl Drop for EventLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
