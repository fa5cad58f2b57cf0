//! The thread that commits finished games, so that no table waits for the disk.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arena_protocol::Seated;
use tokio::sync::{mpsc, oneshot};
use tracing::warn;

use super::{Store, rows};
use crate::record::Record;

/// The most games that wait for the disk, and that one commit holds.
const QUEUE: usize = 1024;

/// A commit costs several times as much as a game in it, so a busy server makes one only this often.
const COMMIT_PERIOD: Duration = Duration::from_millis(10);

/// A game waits for the next commit for at most this part of the time that it took, so quick ones are not held up.
const WAIT_DIVISOR: u32 = 10;

const CLOSED: &str = "the database is closed";

#[expect(clippy::large_enum_variant, reason = "nearly every job is a game")]
pub enum Job {
    Save(Record, oneshot::Sender<Result<Record, String>>),
    /// It is made after the games that came before it.
    Change(Box<dyn FnOnce(&Store) + Send>),
}

#[derive(Clone)]
pub struct Writer(mpsc::Sender<Job>);

/// Does not keep the thread from ending.
pub struct WeakWriter(mpsc::WeakSender<Job>);

impl WeakWriter {
    pub fn upgrade(&self) -> Result<Writer> {
        self.0.upgrade().map(Writer).context(CLOSED)
    }
}

impl Writer {
    /// With the queue of jobs that somebody must do.
    pub fn new() -> (Self, mpsc::Receiver<Job>) {
        let (sender, jobs) = mpsc::channel(QUEUE);
        (Self(sender), jobs)
    }

    /// The thread closes the store and ends once every clone of the writer is dropped.
    pub fn start(mut store: Store) -> (Self, JoinHandle<()>) {
        // A game cannot be played again, so it is kept for as long as another program has the lock.
        store.waits_for_ever = true;
        let (writer, mut jobs) = Self::new();
        let thread = std::thread::spawn(move || {
            let mut next_commit = Instant::now();
            while let Some(first) = jobs.blocking_recv() {
                if let Job::Save(record, _) = &first {
                    std::thread::sleep(patience(record).min(next_commit - Instant::now()));
                    next_commit = Instant::now() + COMMIT_PERIOD;
                }
                let waiting = std::iter::from_fn(|| jobs.try_recv().ok());
                do_jobs(&store, std::iter::once(first).chain(waiting).take(QUEUE));
            }
            let _ = store.ensure_in_place().inspect_err(|error| warn!(target: super::LOG_TARGET, "{error}"));
        });
        (writer, thread)
    }

    pub fn downgrade(&self) -> WeakWriter {
        WeakWriter(self.0.downgrade())
    }

    /// Gives the game back once it is committed, or else the reason why it is not. Where another run has stored a game
    /// under its id already, that one stands and is given.
    pub async fn save(self, record: Record) -> Result<Record, String> {
        let (done, outcome) = oneshot::channel();
        let _ = self.0.send(Job::Save(record, done)).await;
        outcome.await.unwrap_or_else(|_| Err(CLOSED.to_owned()))
    }

    /// Makes any other change on the writer's thread.
    pub async fn change(&self, change: impl FnOnce(&Store) -> Result<()> + Send + 'static) -> Result<()> {
        let (done, outcome) = oneshot::channel();
        let _ = self.0.send(Job::Change(Box::new(|store| drop(done.send(change(store)))))).await;
        outcome.await.context(CLOSED)?
    }

    /// Adds what the players printed after a game was stored. It does not wait for the disk.
    pub async fn append_output(&self, game_id: String, output: Seated<String>) {
        let append = move |store: &Store| {
            let appended = store.write(|store| rows::append_output(store, &game_id, output));
            let _ = appended
                .inspect_err(|error| warn!(target: super::LOG_TARGET, "cannot store the end of game {game_id}'s output: {error}"));
        };
        let _ = self.0.send(Job::Change(Box::new(append))).await;
    }
}

fn do_jobs(store: &Store, jobs: impl Iterator<Item = Job>) {
    let (mut games, mut changes) = (Vec::new(), Vec::new());
    for job in jobs {
        match job {
            Job::Save(record, done) => games.push((record, done)),
            Job::Change(change) => changes.push(change),
        }
    }
    if !games.is_empty() {
        let were_new = store.insert(games.iter().map(|(record, _)| record));
        for (index, (record, done)) in games.into_iter().enumerate() {
            let _ = done.send(match &were_new {
                Ok(were_new) if were_new[index] => Ok(record),
                Ok(_) => store
                    .game(&record.id)
                    .map(|kept| kept.unwrap_or(record))
                    .map_err(|error| error.to_string()),
                Err(error) => Err(error.to_string()),
            });
        }
    }
    changes.into_iter().for_each(|change| change(store));
}

fn patience(record: &Record) -> Duration {
    Duration::from_millis(record.times_ms.iter().copied().map(u64::from).sum()) / WAIT_DIVISOR
}
