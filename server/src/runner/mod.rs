//! Plays the games of a match, a tournament or a rating, several at once.
//!
//! A [`Scheduler`] says what is to be played. Each worker plays one game at a time at a game slot of its own, where it
//! keeps its players' processes from one game to the next.

pub mod check;
mod direct;
mod entrant;
mod event_config;
mod game_slot;
mod launch;
pub mod matches;
mod openings;
mod player;
pub mod rating;
mod remote_queue;
mod start_failure;
mod startup;
pub mod tournament;
mod worker;

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use arena_games::Seat;
use arena_protocol::PlayerKind;
use arena_results::ids;
use arena_results::record::Record;
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesUnordered;
use tokio::sync::{Notify, mpsc};

pub use self::entrant::{Agent, DEFAULT_START_TIME, Entrant, time_control};
pub use self::event_config::{EventConfig, ScheduledGame};
#[cfg(test)]
pub use self::launch::gtp;
pub use self::launch::relay;
pub use self::openings::named_openings;
use self::player::RunError;
use self::remote_queue::RemoteQueue;
pub use self::start_failure::StartFailure;
use self::worker::{GameSaver, Worker};
use crate::lobby::{Listing, Lobby};
use crate::table::{EnginePool, Profile, Room, RoomKind, Table, TableHandle};
use crate::web::Server;

/// How many games may wait for the disk, which is what lets quick ones share a commit.
const UNCOUNTED_GAMES: usize = 512;

/// What a free worker is to do.
pub enum Next {
    /// Games between the same two entrants; at least one.
    Play(Vec<ScheduledGame>),
    /// There is more, but it needs a remote entry that is absent or playing.
    Wait,
    /// What comes next depends on games that are being played.
    AwaitResults,
    Done,
}

/// Decides what is played, and takes in the results.
pub trait Scheduler {
    fn next(&mut self) -> Result<Next>;

    /// A worker is done with the games of which this was the first, having played them all or not.
    fn released(&mut self, _first: &ScheduledGame, _is_played: bool) {}

    fn stored(&mut self, record: &Record) -> Result<()>;

    /// An error stops the run.
    fn cannot_start(&mut self, failure: StartFailure) -> Result<()>;

    /// Whether the next game depends on the results so far, so that few should be played ahead of them.
    fn is_sequential(&self) -> bool {
        false
    }
}

/// What the workers of a run share.
pub struct Runner {
    config: EventConfig,
    kind: RoomKind,
    is_watched: bool,
    jobs: usize,
    lobby: Lobby,
    port: u16,
    engines: EnginePool,
    /// By the index of each remote entrant.
    remote_queues: HashMap<usize, RemoteQueue>,
    remotes_changed: Arc<Notify>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// The games that were being played are not stored.
    Interrupted,
}

impl Runner {
    pub fn new(config: EventConfig, kind: RoomKind, server: &Server, jobs: usize, is_watched: bool) -> Self {
        let (lobby, port, engines) =
            (server.lobby.clone(), server.ports[0], EnginePool::new(jobs, Duration::MAX));
        Self {
            config,
            kind,
            is_watched,
            jobs,
            lobby,
            port,
            engines,
            remote_queues: HashMap::new(),
            remotes_changed: Arc::default(),
        }
    }

    pub fn config(&self) -> &EventConfig {
        &self.config
    }

    /// From now on, lets this entrant in with its token.
    pub async fn expect_remote(&mut self, server: &Server, entrant: usize, token: String) -> Result<()> {
        // Its listing is dropped, so no spectator sees it.
        let (table, handle, _) = self.lend_table("waiting".to_owned()).await?;
        let (queue, task) = RemoteQueue::open(
            self.profile(entrant),
            self.lobby.tokens.issue(token),
            (table, handle),
            Arc::clone(&self.remotes_changed),
        );
        server.sockets.spawn(task);
        self.remote_queues.insert(entrant, queue);
        Ok(())
    }

    /// Whether a remote entrant could start a game now; `None` for any other.
    fn is_ready(&self, entrant: usize) -> Option<bool> {
        self.remote_queues.get(&entrant).map(RemoteQueue::is_ready)
    }

    async fn lend_table(&self, code: String) -> Result<(Table, TableHandle, Listing)> {
        let room = Room { code, start: self.config.start.clone(), kind: self.kind };
        self.lobby.lend_table(room).await.context("the lobby has closed")
    }

    fn profile(&self, entrant: usize) -> Profile {
        Profile {
            key: ids::secret(),
            name: self.config.entrants[entrant].name.clone(),
            kind: PlayerKind::Agent,
            // Only its id follows from this, which must not depend on who connects first.
            keeps: Some(Seat::BOTH[entrant % 2]),
            resumable: false,
        }
    }

    /// Plays until the scheduler has no more, or `interrupt` comes. However it ends, no agent is left running.
    pub async fn run(
        &self,
        server: &Server,
        scheduler: &mut impl Scheduler,
        interrupt: impl Future<Output = ()>,
    ) -> Result<Ending> {
        let (stored, mut results) =
            mpsc::channel(if scheduler.is_sequential() { self.jobs } else { UNCOUNTED_GAMES });
        let saver = GameSaver { writer: server.writer.clone(), stored };
        let ending = self.direct(saver, scheduler, &mut results, interrupt).await;
        while let Some(record) = results.recv().await {
            scheduler.stored(&record?)?;
        }
        ending
    }

    async fn direct(
        &self,
        saver: GameSaver,
        scheduler: &mut impl Scheduler,
        results: &mut mpsc::Receiver<Result<Record>>,
        interrupt: impl Future<Output = ()>,
    ) -> Result<Ending> {
        let (mut interrupt, result_came) = (pin!(interrupt), Notify::new());
        let mut idle: Vec<_> =
            (1..=self.jobs).rev().map(|number| Worker::new(self, saver.clone(), number)).collect();
        let mut busy =
            FuturesUnordered::<LocalBoxFuture<(Worker, Vec<ScheduledGame>, Result<(), RunError>)>>::new();
        loop {
            let mut is_waiting = false;
            for mut worker in std::mem::take(&mut idle).into_iter().rev() {
                let next = if is_waiting { Next::Wait } else { scheduler.next()? };
                is_waiting = matches!(next, Next::Wait);
                match next {
                    Next::Play(games) => busy.push(Box::pin(async move {
                        let outcome = worker.work(&games).await;
                        (worker, games, outcome)
                    })),
                    Next::AwaitResults => {
                        let news = result_came.notified();
                        busy.push(Box::pin(async move {
                            worker.hold(news).await;
                            (worker, Vec::new(), Ok(()))
                        }));
                    }
                    // Nobody serves an idle worker's table, so its players are sent away first.
                    _ if worker.has_slot() => busy.push(Box::pin(async move {
                        worker.rest().await;
                        (worker, Vec::new(), Ok(()))
                    })),
                    _ => idle.push(worker),
                }
            }
            if busy.is_empty() && !is_waiting {
                return Ok(Ending::Finished);
            }
            tokio::select! {
                biased;
                () = &mut interrupt => return Ok(Ending::Interrupted),
                Some(record) = results.recv() => {
                    scheduler.stored(&record?)?;
                    result_came.notify_waiters();
                }
                Some((worker, games, outcome)) = busy.next() => {
                    idle.push(worker);
                    let is_played = outcome.is_ok();
                    match outcome {
                        Ok(()) | Err(RunError::Absent) => {}
                        Err(RunError::StartFailure(failure)) => scheduler.cannot_start(failure)?,
                        Err(RunError::Runner(error)) => return Err(error),
                    }
                    games.first().into_iter().for_each(|first| scheduler.released(first, is_played));
                }
                () = self.remotes_changed.notified() => {}
            }
        }
    }
}
