//! Plays the games of a match or a tournament, several at once.
//!
//! A [`Director`] says what is to be played. Each worker plays one game at a time at a board of its own, where it
//! keeps its players' processes from one game to the next.

mod board;
pub mod check;
mod contest;
mod direct;
mod entrant;
mod launch;
pub mod matches;
mod openings;
mod player;
mod stalls;
mod worker;

use std::pin::pin;
use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::future::{FutureExt, LocalBoxFuture};
use futures_util::stream::FuturesUnordered;
use tokio::sync::mpsc;

pub use self::contest::{Contest, Fixture};
pub use self::entrant::{Agent, Entrant};
pub use self::launch::quote;
pub use self::openings::read_openings;
pub use self::player::NoStart;
use self::player::Setback;
use self::stalls::Stalls;
use self::worker::{Ledger, Worker};
use crate::lobby::Lobby;
use crate::record::Record;
use crate::table::{EnginePool, RoomKind};
use crate::web::Server;

/// How many games may wait for the disk, which is what lets quick ones share a commit.
const UNCOUNTED_GAMES: usize = 512;

/// Decides what is played, and takes in the results.
pub trait Director {
    /// The games that one worker is to play next; none where there is nothing more.
    fn next(&mut self) -> Result<Vec<Fixture>>;

    fn stored(&mut self, record: &Record) -> Result<()>;

    /// An error stops the run.
    fn cannot_start(&mut self, failure: NoStart) -> Result<()>;

    /// Whether the next game depends on the results so far, so that few should be played ahead of them.
    fn is_sequential(&self) -> bool {
        false
    }
}

/// What the workers of a run share.
pub struct Stage {
    contest: Contest,
    kind: RoomKind,
    is_watched: bool,
    jobs: usize,
    lobby: Lobby,
    port: u16,
    engines: EnginePool,
    stalls: Stalls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// The games that were being played are not stored.
    Interrupted,
}

impl Stage {
    pub fn new(contest: Contest, kind: RoomKind, server: &Server, jobs: usize, is_watched: bool) -> Self {
        let (lobby, port, engines) =
            (server.lobby.clone(), server.ports[0], EnginePool::new(jobs, Duration::MAX));
        Self { contest, kind, is_watched, jobs, lobby, port, engines, stalls: Stalls::watch() }
    }

    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    /// Plays until the director has no more, or `interrupt` comes. However it ends, no agent is left running.
    pub async fn run(
        &self,
        server: &Server,
        director: &mut impl Director,
        interrupt: impl Future<Output = ()>,
    ) -> Result<Ending> {
        let (stored, mut results) =
            mpsc::channel(if director.is_sequential() { self.jobs } else { UNCOUNTED_GAMES });
        let ledger = Ledger { writer: server.writer.clone(), stored };
        let ending = self.direct(ledger, director, &mut results, interrupt).await;
        while let Some(record) = results.recv().await {
            director.stored(&record?)?;
        }
        ending
    }

    async fn direct(
        &self,
        ledger: Ledger,
        director: &mut impl Director,
        results: &mut mpsc::Receiver<Result<Record>>,
        interrupt: impl Future<Output = ()>,
    ) -> Result<Ending> {
        let mut interrupt = pin!(interrupt);
        let mut idle: Vec<_> =
            (1..=self.jobs).rev().map(|number| Worker::new(self, ledger.clone(), number)).collect();
        let mut busy = FuturesUnordered::<LocalBoxFuture<Option<(Worker, Result<(), Setback>)>>>::new();
        loop {
            while let Some(mut worker) = idle.pop() {
                worker.queue = director.next()?.into();
                busy.push(if worker.queue.is_empty() {
                    async move { worker.rest().map(|()| None).await }.boxed_local()
                } else {
                    async move { Some(worker.work().await).map(|outcome| (worker, outcome)) }.boxed_local()
                });
            }
            tokio::select! {
                biased;
                () = &mut interrupt => return Ok(Ending::Interrupted),
                Some(record) = results.recv() => director.stored(&record?)?,
                done = busy.next() => match done {
                    None => return Ok(Ending::Finished),
                    Some(None) => {}
                    Some(Some((worker, outcome))) => {
                        idle.push(worker);
                        match outcome {
                            Ok(()) => {}
                            Err(Setback::NoStart(failure)) => director.cannot_start(failure)?,
                            Err(Setback::Runner(error)) => return Err(error),
                        }
                    }
                },
            }
        }
    }
}
