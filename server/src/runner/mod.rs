//! Plays the games of a match, a tournament or a rating, several at once.
//!
//! A [`Scheduler`] says what is to be played. Each worker plays one game at a time at a game slot of its own, where it
//! keeps its players' processes from one game to the next. Between pairs they may be kept idle, for any worker.

mod agent_folder;
pub mod check;
pub mod connect;
mod cores;
mod entrant;
mod event_config;
mod game_slot;
mod idle;
mod launch;
pub mod openings;
mod player;
pub mod rating;
mod remote_queue;
pub mod resumable;
mod rules_copy;
pub mod schedules;
mod setup;
mod start_failure;
mod startup;
#[cfg(test)]
mod tests;
mod text_file;
mod toml_values;
pub mod tournament;
mod worker;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use arena_host::lobby::Lobby;
use arena_host::table::{EnginePool, Room, RoomKind, RunnerTable};
use arena_host::web::Server;

use arena_results::record::Record;
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesUnordered;
use tokio::sync::{Mutex, Notify, mpsc};

pub use self::agent_folder::{ensure_own_programs, python, read_agent_folder};
pub use self::cores::Cores;
pub use self::entrant::{Agent, DEFAULT_START_TIME, Entrant, time_control};
use self::event_config::GAMES_IN_A_ROW;
pub use self::event_config::{EventConfig, SECRET_SEEDS, ScheduledGame};
use self::idle::IdleAgents;
#[cfg(any(test, fuzzing))]
pub use self::launch::gtp;
pub use self::launch::{AGENT_FILE, HELD_BACK, folder_name, limit_values, relay};
pub use self::openings::named_openings;
use self::player::RunError;
use self::remote_queue::RemoteQueue;
use self::rules_copy::RulesCopy;
pub use self::start_failure::StartFailure;
pub use self::text_file::parse_encoding;
use self::worker::{GameSaver, Worker};

/// How many games may wait for the disk, which is what lets quick ones share a commit.
const UNCOUNTED_GAMES: usize = 512;

/// What a free worker is to do.
pub enum Next {
    /// Games of the same entrants; at least one.
    Play(Vec<ScheduledGame>),
    /// There is more, but it needs an entrant that is not ready: one that is being prepared, or a remote one.
    Wait,
    /// What comes next depends on games that are being played.
    AwaitResults,
    Done,
}

/// Decides what is played, and takes in the results. It may bring new entrants at any time.
pub trait Scheduler {
    fn next(&mut self) -> Result<Next>;

    /// Does work of its own beside the games, such as preparing an entrant. Whenever it returns, [`Self::next`] is
    /// asked again. It runs on the referee's thread, so it must not block, and it must lose nothing if it is cancelled.
    async fn prepare(&mut self) -> Result<()> {
        std::future::pending().await
    }

    /// A worker is done with the games of which this was the first, having played them all or not.
    fn released(&mut self, _first: &ScheduledGame, _is_played: bool) {}

    fn stored(&mut self, record: &Record) -> Result<()>;

    /// An error stops the run.
    fn cannot_start(&mut self, failure: StartFailure) -> Result<()> {
        Err(failure.into_error())
    }

    /// Whether this entrant will play no more, so that no idle process of it need be kept.
    fn is_retired(&self, _entrant: usize) -> bool {
        false
    }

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
    /// Whether spectators can find its tables.
    is_listed: bool,
    jobs: usize,
    cores: Cores,
    lobby: Lobby,
    port: u16,
    engines: EnginePool,
    /// By the number of each remote entrant.
    remote_queues: RefCell<HashMap<usize, RemoteQueue>>,
    remotes_changed: Arc<Notify>,
    rules_copy: RulesCopy,
    idle: IdleAgents,
    /// The agents' folders whose `setup` has run.
    ready_folders: Mutex<HashSet<PathBuf>>,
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
            is_listed: true,
            jobs,
            cores: Cores::default(),
            lobby,
            port,
            engines,
            remote_queues: RefCell::default(),
            remotes_changed: Arc::default(),
            rules_copy: RulesCopy::default(),
            idle: IdleAgents::default(),
            ready_folders: Mutex::default(),
        }
    }

    /// Keeps agents that have no game paused for their next one, in at most this many bytes or else a default.
    pub fn keeping_idle_agents(self, memory: Option<u64>) -> Self {
        Self { idle: IdleAgents::new(memory), ..self }
    }

    /// For games that nobody may watch.
    pub fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }

    /// Holds agents to their `cpus`, which also decides how many games are played at once.
    pub fn with_cores(self, cores: Cores) -> Self {
        Self { jobs: cores.jobs.unwrap_or(self.jobs), cores, ..self }
    }

    /// From now on, lets this entrant in with its token.
    pub async fn expect_remote(&self, server: &Server, entrant: &Entrant, token: String) -> Result<()> {
        let table = self.lend_table("waiting".to_owned(), false).await?;
        let (queue, task) = RemoteQueue::open(
            entrant.profile(),
            self.lobby.tokens.issue(token),
            table,
            Arc::clone(&self.remotes_changed),
        );
        server.sockets.spawn(task);
        self.remote_queues.borrow_mut().insert(entrant.number, queue);
        Ok(())
    }

    /// Whether a remote entrant could start a game now; `None` for any other.
    fn is_ready(&self, entrant: usize) -> Option<bool> {
        self.remote_queues.borrow().get(&entrant).map(RemoteQueue::is_ready)
    }

    /// Starts the processes in which a game's built-in agents search, if they need any, before a clock runs.
    async fn warm_up(&self, scheduled: &ScheduledGame) -> Result<()> {
        let Some(start) = self.config.start.loaded() else { return Ok(()) };
        let mut engines =
            scheduled.players.seats().iter().filter_map(|&seat| self.config.engine(scheduled, seat));
        if engines.any(|engine| engine.searches_elsewhere()) {
            start.rules.warm_up(self.jobs).await.context("the built-in agents cannot search this game")?;
        }
        Ok(())
    }

    async fn lend_table(&self, code: String, is_listed: bool) -> Result<RunnerTable> {
        let room = Room { code, start: self.config.start.clone(), kind: self.kind };
        self.lobby.lend_table(room, is_listed).await.context("the lobby has closed")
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
        let mut interrupt = pin!(interrupt);
        let mut idle: Vec<_> =
            (1..=self.jobs).rev().map(|number| Worker::new(self, saver.clone(), number)).collect();
        let mut busy =
            FuturesUnordered::<LocalBoxFuture<(Worker, Vec<ScheduledGame>, Result<(), RunError>)>>::new();
        loop {
            self.idle.forget(|entrant| scheduler.is_retired(entrant));
            let (mut is_waiting, mut is_done) = (false, true);
            for mut worker in std::mem::take(&mut idle).into_iter().rev() {
                let next = if is_waiting { Next::Wait } else { scheduler.next()? };
                is_waiting = matches!(next, Next::Wait);
                is_done &= matches!(next, Next::Done);
                match next {
                    Next::Play(games) => busy.push(Box::pin(async move {
                        let outcome = worker.work(&games).await;
                        (worker, games, outcome)
                    })),
                    // Its players stay, since the wait is short.
                    Next::AwaitResults => idle.push(worker),
                    _ if worker.has_slot() => busy.push(Box::pin(async move {
                        worker.rest(is_waiting).await;
                        (worker, Vec::new(), Ok(()))
                    })),
                    _ => idle.push(worker),
                }
            }
            if busy.is_empty() && is_done {
                saver.append(self.idle.clear(self.config.start.game().seats()).await).await;
                return Ok(Ending::Finished);
            }
            tokio::select! {
                biased;
                () = &mut interrupt => return Ok(Ending::Interrupted),
                Some(record) = results.recv() => scheduler.stored(&record?)?,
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
                prepared = scheduler.prepare() => prepared?,
                () = self.remotes_changed.notified() => {}
            }
        }
    }
}
