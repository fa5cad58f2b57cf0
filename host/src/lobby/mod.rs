//! Rooms, pairing and resume keys. One task owns them, and alone decides who joins a room and when a room
//! closes, so neither can race the other.

mod directory;
mod game_request;
mod rooms;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use arena_protocol::{ErrorCode, Fault, Seated};
use arena_results::store::Writer;
use arena_results::time_control::TimeControl;
use tokio::sync::{Semaphore, mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

pub use self::directory::Directory;
pub use self::game_request::GameRequest;
use self::rooms::Rooms;
pub use self::tokens::{Arrival, Token, Tokens};
use crate::connection::Socket;
use crate::rules::Step;
use crate::table::{EnginePool, MAX_LONG_HOLDS, Occupant, Room, RoomKind, RunnerTable, TableConfig};

/// Why games are aborted and sockets closed on Ctrl-C.
pub const STOPPING: &str = "the server is shutting down";

/// The most that a built-in agent thinks about one move for a client of the server.
const LONGEST_THINK: Duration = Duration::from_secs(5);

const MAILBOX: usize = 64;

/// What `arena serve` is told about its games.
pub struct Settings {
    /// The game for those who name none.
    pub usual: Arc<dyn Step>,
    pub time: TimeControl,
    pub pace: Duration,
    pub pause: Duration,
    /// The match or tournament that the server is for, if any. It then seats only those who have a token.
    pub event: Option<String>,
}

/// Where a client asks to play.
#[derive(Default)]
pub struct Destination {
    pub game_request: GameRequest,
    pub room: Option<String>,
    pub opponent: Option<String>,
    /// Counts only if the room is not open yet.
    pub unlisted: bool,
}

enum Command {
    Join(Box<Occupant>, Destination),
    Resume(String, Box<Socket>),
    Lend {
        room: Room,
        is_listed: bool,
        reply: oneshot::Sender<RunnerTable>,
    },
    Show {
        agents: Seated<String>,
        at: Destination,
        kind: RoomKind,
        reply: oneshot::Sender<Result<String, Fault>>,
    },
}

#[derive(Clone)]
pub struct Lobby {
    pub usual: Arc<dyn Step>,
    pub directory: watch::Receiver<Directory>,
    pub tokens: Tokens,
    pub event: Option<String>,
    mailbox: mpsc::Sender<Command>,
}

impl Lobby {
    /// The lobby, and its task, which ends once `stop` is cancelled and every game is stored.
    pub fn new(
        settings: Settings,
        store: Writer,
        stop: CancellationToken,
    ) -> (Self, impl Future<Output = ()>) {
        let Settings { usual, time, pace, pause, event } = settings;
        let (mailbox, mut command) = mpsc::channel(MAILBOX);
        let (departures, mut departed) = mpsc::unbounded_channel();
        let (publisher, directory) = watch::channel(Directory::default());
        // One core is left to the referee.
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().max(2) - 1);
        let long_holds = Arc::new(Semaphore::new(MAX_LONG_HOLDS));
        let config = Arc::new(TableConfig { time, pace, pause, store, departures, long_holds });
        let mut rooms = Rooms::new(usual.clone(), config, EnginePool::new(threads, LONGEST_THINK), publisher);
        let task = async move {
            loop {
                // Departures come first, so that a client who leaves and returns finds its seat free.
                tokio::select! {
                    biased;
                    () = stop.cancelled() => break,
                    Some(key) = departed.recv() => rooms.leave(&key).await,
                    Some(ended) = rooms.tables.join_next_with_id() => rooms.clear_table(ended).await,
                    Some(command) = command.recv() => match command {
                        Command::Join(occupant, destination) => rooms.admit(*occupant, destination).await,
                        Command::Resume(key, socket) => rooms.resume(key, socket).await,
                        Command::Lend { room, is_listed, reply } => drop(reply.send(rooms.lend(room, is_listed))),
                        Command::Show { agents, at, kind, reply } => drop(reply.send(rooms.show(agents, at, kind).await)),
                    },
                }
            }
            rooms.close_all().await;
        };
        (Self { usual, directory, tokens: Tokens::default(), event, mailbox }, task)
    }

    /// Must come before a destination from a hello is joined or shown.
    pub async fn prepare(&self, destination: &mut Destination) -> Result<(), Fault> {
        let table = destination.room.as_ref().and_then(|code| self.directory.borrow().room(code).cloned());
        let prepared = destination
            .game_request
            .prepare(table.as_ref().map(|table| table.start.clone()), &self.usual)
            .await;
        prepared.inspect_err(|fault| table.iter().for_each(|table| table.note_refusal(fault)))
    }

    pub async fn join(&self, occupant: Occupant, destination: Destination) {
        let _ = self.mailbox.send(Command::Join(Box::new(occupant), destination)).await;
    }

    pub async fn resume(&self, key: String, socket: Box<Socket>) {
        let _ = self.mailbox.send(Command::Resume(key, socket)).await;
    }

    /// A table for the runner. Spectators can find it only if it `is_listed`.
    pub async fn lend_table(&self, room: Room, is_listed: bool) -> Option<RunnerTable> {
        let (reply, table) = oneshot::channel();
        let _ = self.mailbox.send(Command::Lend { room, is_listed, reply }).await;
        table.await.ok()
    }

    /// Opens a room in which built-in agents play, unless they already do there, and returns its code.
    pub async fn show(
        &self,
        agents: Seated<String>,
        at: Destination,
        kind: RoomKind,
    ) -> Result<String, Fault> {
        let (reply, code) = oneshot::channel();
        let _ = self.mailbox.send(Command::Show { agents, at, kind, reply }).await;
        code.await.unwrap_or_else(|_| Err(ErrorCode::ServerFull.because(STOPPING)))
    }
}
