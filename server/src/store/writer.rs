//! The thread that commits finished games, so that no table waits for the disk.

use std::thread::JoinHandle;

use tokio::sync::{mpsc, oneshot};

use super::Store;
use crate::record::Record;

/// The most games that wait for the disk, and that one commit holds.
const QUEUE: usize = 1024;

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
            let mut batch = Vec::new();
            while jobs.blocking_recv_many(&mut batch, QUEUE) > 0 {
                let outcome = store.insert(batch.iter().map(|(record, _)| record));
                let outcome = outcome.map(drop).map_err(|error| format!("{error}"));
                for (record, done) in batch.drain(..) {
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
