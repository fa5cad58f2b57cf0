//! Standard error, for use while games are played. Writing to it blocks where nobody reads, so a thread of its own does
//! that, and lines are dropped while too many wait for it.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

const MOST_WAITING: usize = 4096;
const REPORT_PERIOD: Duration = Duration::from_secs(1);

/// How long [`flush`] waits for a reader.
const FLUSH_WAIT: Duration = Duration::from_secs(2);

type Job = Box<dyn FnOnce() + Send>;

static JOBS: LazyLock<SyncSender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = sync_channel::<Job>(MOST_WAITING);
    std::thread::spawn(move || {
        loop {
            let job = jobs.recv_timeout(REPORT_PERIOD);
            UNREAD.report();
            job.map_or_else(|_| REPEATED.report(), |job| job());
        }
    });
    sender
});

/// Counts the lines that were left out for one cause.
pub struct Dropped(AtomicU64, &'static str);

static UNREAD: Dropped = Dropped(AtomicU64::new(0), "standard error was not being read");
pub static REPEATED: Dropped = Dropped(AtomicU64::new(0), "too many of their kind came at once");

impl Dropped {
    pub fn count(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn report(&self) {
        if let lines @ 1.. = self.0.swap(0, Ordering::Relaxed) {
            note!("warning: {lines} log lines were dropped, because {}", self.1);
        }
    }
}

/// Has the thread write something, unless too much waits already. Returns whether it will.
pub fn try_later(write: impl FnOnce() + Send + 'static) -> bool {
    JOBS.try_send(Box::new(write)).is_ok()
}

/// The same for a line, which is counted if it is dropped.
pub fn line_later(write: impl FnOnce() + Send + 'static) {
    if !try_later(write) {
        UNREAD.count();
    }
}

/// Waits until all is written, but not for long.
pub fn flush() {
    let (done, written) = sync_channel(1);
    std::thread::spawn(move || {
        JOBS.send(Box::new(move || {
            REPEATED.report();
            let _ = done.send(());
        }))
        .is_ok()
    });
    let _ = written.recv_timeout(FLUSH_WAIT);
}

/// Takes each write as one line of the log.
pub struct Lines;

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let owned = line.to_vec();
        line_later(move || drop(io::stderr().write_all(&owned)));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
