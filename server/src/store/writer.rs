//! The thread that commits finished games, so that no table waits for the disk.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::Store;
use crate::record::Record;

/// The most games that wait for the disk, and that one commit holds.
const QUEUE: usize = 1024;

/// A commit costs several times as much as a game in it, so a busy server makes one only this often.
const COMMIT_PERIOD: Duration = Duration::from_millis(10);

/// A game waits for the next commit for at most this part of the time that it took, so quick ones are not held up.
const WAIT_DIVISOR: u32 = 10;

pub type Job = (Record, oneshot::Sender<Result<Record, String>>);

#[derive(Clone)]
pub struct Writer(mpsc::Sender<Job>);

impl Writer {
    /// With the queue of games that somebody must commit.
    pub fn new() -> (Self, mpsc::Receiver<Job>) {
        let (sender, jobs) = mpsc::channel(QUEUE);
        (Self(sender), jobs)
    }

    /// The thread closes the store and ends once every clone of the writer is dropped.
    pub fn start(mut store: Store) -> (Self, JoinHandle<()>) {
        let (writer, mut jobs) = Self::new();
        let thread = std::thread::spawn(move || {
            let mut next_commit = Instant::now();
            while let Some(first) = jobs.blocking_recv() {
                std::thread::sleep(patience(&first.0).min(next_commit - Instant::now()));
                next_commit = Instant::now() + COMMIT_PERIOD;
                let waiting = std::iter::from_fn(|| jobs.try_recv().ok());
                let batch: Vec<Job> = std::iter::once(first).chain(waiting).take(QUEUE).collect();
                let outcome = store.insert(batch.iter().map(|(record, _)| record));
                let outcome = outcome.map(drop).map_err(|error| format!("{error}"));
                for (record, done) in batch {
                    let _ = done.send(outcome.clone().map(|()| record));
                }
            }
        });
        (writer, thread)
    }

    /// Gives the record back once it is committed, or else the reason why it is not.
    pub async fn save(self, record: Record) -> Result<Record, String> {
        let (done, outcome) = oneshot::channel();
        let _ = self.0.send((record, done)).await;
        outcome.await.unwrap_or_else(|_| Err("the store is closed".to_owned()))
    }
}

fn patience(record: &Record) -> Duration {
    Duration::from_millis(record.times_ms.iter().copied().map(u64::from).sum()) / WAIT_DIVISOR
}
