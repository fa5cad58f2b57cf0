//! Plays the games of a match, a tournament or a rating, several at once.
//!
//! A [`Director`] says what is to be played. Each worker plays one game at a time at a board of its own, where it
//! keeps its players' processes from one game to the next.

mod arrival;
mod board;
pub mod check;
mod contest;
mod direct;
mod entrant;
mod launch;
mod lounge;
pub mod matches;
mod openings;
mod player;
pub mod rating;
pub mod tournament;
mod worker;

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use arena_games::Seat;
use arena_protocol::PlayerKind;
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesUnordered;
use tokio::sync::{Notify, mpsc};

pub use self::contest::{Contest, Fixture};
pub use self::entrant::{Agent, DEFAULT_START_TIME, Entrant, limits};
#[cfg(test)]
pub use self::launch::gtp;
pub use self::launch::relay;
use self::lounge::Lounge;
pub use self::openings::named_openings;
pub use self::player::NoStart;
use self::player::Setback;
use self::worker::{Ledger, Worker};
use crate::ids;
use crate::lobby::{Listing, Lobby};
use crate::record::Record;
use crate::table::{EnginePool, Profile, Room, RoomKind, Table, TableHandle};
use crate::web::Server;

/// How many games may wait for the disk, which is what lets quick ones share a commit.
const UNCOUNTED_GAMES: usize = 512;

/// What a free worker is to do.
pub enum Next {
    /// Games between the same two entrants; at least one.
    Play(Vec<Fixture>),
    /// There is more, but it needs a remote entry that is absent or playing.
    Wait,
    /// What comes next depends on games that are being played.
    AwaitResults,
    Done,
}

/// Decides what is played, and takes in the results.
pub trait Director {
    fn next(&mut self) -> Result<Next>;

    /// A worker is done with the games of which this was the first, having played them all or not.
    fn released(&mut self, _first: &Fixture, _is_played: bool) {}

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
    /// By the index of each remote entrant.
    lounges: HashMap<usize, Lounge>,
    lounges_changed: Arc<Notify>,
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
        Self {
            contest,
            kind,
            is_watched,
            jobs,
            lobby,
            port,
            engines,
            lounges: HashMap::new(),
            lounges_changed: Arc::default(),
        }
    }

    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    /// From now on, lets this entrant in with its token.
    pub async fn expect_remote(&mut self, server: &Server, entrant: usize, token: String) -> Result<()> {
        // Its listing is dropped, so no spectator sees it.
        let (table, handle, _) = self.lend_table("waiting".to_owned()).await?;
        let (lounge, task) = Lounge::open(
            self.profile(entrant),
            self.lobby.tickets.issue(token),
            (table, handle),
            Arc::clone(&self.lounges_changed),
        );
        server.sockets.spawn(task);
        self.lounges.insert(entrant, lounge);
        Ok(())
    }

    /// Whether a remote entrant could start a game now; `None` for any other.
    fn is_ready(&self, entrant: usize) -> Option<bool> {
        self.lounges.get(&entrant).map(Lounge::is_ready)
    }

    async fn lend_table(&self, code: String) -> Result<(Table, TableHandle, Listing)> {
        let room = Room { code, start: self.contest.start.clone(), kind: self.kind };
        self.lobby.lend_table(room).await.context("the lobby has closed")
    }

    fn profile(&self, entrant: usize) -> Profile {
        Profile {
            key: ids::secret(),
            name: self.contest.entrants[entrant].name.clone(),
            kind: PlayerKind::Agent,
            // Only its id follows from this, which must not depend on who connects first.
            keeps: Some(Seat::BOTH[entrant % 2]),
            resumable: false,
        }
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
        let (mut interrupt, result_came) = (pin!(interrupt), Notify::new());
        let mut idle: Vec<_> =
            (1..=self.jobs).rev().map(|number| Worker::new(self, ledger.clone(), number)).collect();
        let mut busy = FuturesUnordered::<LocalBoxFuture<(Worker, Vec<Fixture>, Result<(), Setback>)>>::new();
        loop {
            let mut is_waiting = false;
            for mut worker in std::mem::take(&mut idle).into_iter().rev() {
                let next = if is_waiting { Next::Wait } else { director.next()? };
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
                    _ if worker.has_board() => busy.push(Box::pin(async move {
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
                    director.stored(&record?)?;
                    result_came.notify_waiters();
                }
                Some((worker, games, outcome)) = busy.next() => {
                    idle.push(worker);
                    let is_played = outcome.is_ok();
                    match outcome {
                        Ok(()) | Err(Setback::Absent) => {}
                        Err(Setback::NoStart(failure)) => director.cannot_start(failure)?,
                        Err(Setback::Runner(error)) => return Err(error),
                    }
                    games.first().into_iter().for_each(|first| director.released(first, is_played));
                }
                () = self.lounges_changed.notified() => {}
            }
        }
    }
}
