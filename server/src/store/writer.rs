//! The thread that commits finished games, so that no table waits for the disk.

use std::thread::JoinHandle;

use tokio::sync::{mpsc, oneshot};

use super::Store;
use crate::record::Record;

/// The most games that wait for the disk, and that one commit holds.
const QUEUE: usize = 1024;

type Job = (Record, oneshot::Sender<Result<(), String>>);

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
                for (_, done) in batch.drain(..) {
                    let _ = done.send(outcome.clone());
                }
            }
        });
        (Self(sender), thread)
    }

    /// Ends once the game is committed, or with the reason why it is not.
    pub async fn save(self, record: Record) -> Result<(), String> {
        let (done, outcome) = oneshot::channel();
        let _ = self.0.send((record, done)).await;
        outcome.await.unwrap_or_else(|_| Err("the store is closed".to_owned()))
    }
}
