//! The thread that commits finished games, so that no table waits for the disk.

use std::thread::JoinHandle;

use tokio::sync::{mpsc, oneshot};

use super::Store;
use crate::record::Record;

/// The most games that wait for the disk, and that one commit holds.
const QUEUE: usize = 1024;

type Job = (Record, oneshot::Sender<Result<Record, String>>);

#[derive(Clone)]
pub struct Writer(mpsc::Sender<Job>);

impl Writer {
    /// The thread closes the store and ends once every clone of the writer is dropped.
    pub fn start(mut store: Store) -> (Self, JoinHandle<()>) {
        let (sender, mut jobs) = mpsc::channel::<Job>(QUEUE);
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
        (Self(sender), thread)
    }

    /// Gives the record back once it is committed, or else the reason why it is not.
    pub async fn save(self, record: Record) -> Result<Record, String> {
        let (done, outcome) = oneshot::channel();
        let _ = self.0.send((record, done)).await;
        outcome.await.unwrap_or_else(|_| Err("the store is closed".to_owned()))
    }
}
