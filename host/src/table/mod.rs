//! The task that runs a room: it owns the seats for a whole series, and carries messages between them and the
//! referee. Whatever it waits for, it waits in [`Table::serve`], so that pings and spectators are always answered.
//!
//! - `events`: the one wait
//! - `game`: the start and the end of one game
//! - `series`: game after game in a room of the lobby
//! - `runner_table`: game after game as the runner asks
//! - `play`: what occupants ask for, and what the referee rules
//! - `presence`: arriving, dropping, resuming and leaving
//! - `processes`: measuring and pausing launched agents
//! - `absence`: how long a seat is held
//! - `spectators`: what spectators are shown
//! - `chat`: what the players say

mod absence;
mod chat;
mod engine;
mod engine_pool;
mod events;
mod game;
mod handle;
mod occupant;
mod play;
mod presence;
mod processes;
mod rate_limit;
mod runner_table;
mod series;
#[cfg(test)]
mod simulation;
mod spectators;

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_games::{BySeat, Seat};
use arena_protocol::{PlayerKind, Seated};
use arena_results::record::{Record, Shown};
use arena_results::store::Writer;
use arena_results::time_control::TimeControl;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::Sleep;

pub use self::absence::MAX_LONG_HOLDS;
use self::chat::Chat;
pub use self::engine::Engine;
pub use self::engine_pool::EnginePool;
pub use self::game::GameSetup;
pub use self::handle::TableHandle;
use self::handle::{Call, Command};
pub use self::occupant::{Occupant, Preferences, Profile, Transport};
pub use self::presence::no_held_seat;
use self::processes::Processes;
pub use self::runner_table::{Readiness, RunnerTable};
use self::spectators::Spectators;
pub use self::spectators::no_room_update;
use crate::connection::CloseCode;
use crate::referee::{Event, Referee};
use crate::rules::Step;
use crate::time::now;

const INTERNAL_ERROR: &str = "the server had an internal error";

/// What all the tables of a server share.
pub struct TableConfig {
    pub time: TimeControl,
    pub pace: Duration,
    pub pause: Duration,
    pub store: Writer,
    /// Takes the key of each occupant that leaves. It holds at most one for each occupant.
    pub departures: mpsc::UnboundedSender<String>,
    /// A permit for each seat that may be held for long.
    pub long_holds: Arc<Semaphore>,
}

#[derive(Clone)]
pub struct Room {
    pub code: String,
    /// The game as each one in this room begins: its kind, options and opening.
    pub start: Arc<dyn Step>,
    pub kind: RoomKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomKind {
    /// A free seat goes to whoever wants the same game.
    Pooled,
    /// Joined only by its code.
    Private,
    /// The same, and on no list. Only its players read its chat.
    Unlisted,
    /// Built-in agents, who play for as long as somebody watches.
    Exhibition,
    /// A table of the runner, which seats the players itself.
    Match,
    /// The same, where spectators see a game's `info` only once it is over, since a player could be among them.
    Tournament,
    /// The same, where nothing that a player has written is shown to spectators or to its opponent.
    League,
}

impl RoomKind {
    pub fn is_the_runners(self) -> bool {
        matches!(self, Self::Match | Self::Tournament | Self::League)
    }

    pub fn hides_players_text(self) -> bool {
        self == Self::League
    }
}

pub struct Table {
    room: Room,
    config: Arc<TableConfig>,
    /// At most two, in order of arrival.
    occupants: Vec<Occupant>,
    /// The present game, or the last one until somebody new arrives.
    current: Option<CurrentGame>,
    spectators: Spectators,
    chat: Chat,
    mailbox: mpsc::Receiver<Command>,
    /// What the runner has asked for, and waits for.
    calls: Vec<Call>,
    /// The commit of a game of the series.
    saving: Option<BoxFuture<'static, Result<Record, String>>>,
    timer: Pin<Box<Sleep>>,
    /// The end of the pause between two games.
    pause_until: Option<Instant>,
    /// The source of events to ask first. They take turns, so that a flood from one starves no other.
    first_source: usize,
    closing: bool,
}

/// One game of a series.
struct CurrentGame {
    referee: Referee,
    /// Of launched agents, while the game is being played.
    processes: Option<Processes>,
    /// Kept here, so that spectators still see a player who has left.
    kinds: Seated<PlayerKind>,
    wins: BySeat<u32>,
    /// Whether the result is stored and told. Until then, the game shows as being played.
    announced: bool,
    /// Whether it was aborted in order to start again in the same seats.
    restarted: bool,
}

impl CurrentGame {
    /// Adds to the referee's record who was a person, and who a built-in agent.
    fn with_kinds(&self, record: Record) -> Record {
        let are = |wanted| self.kinds.map(|&kind| kind == wanted);
        let built_in = record.event.is_none().then(|| are(PlayerKind::Builtin));
        Record { humans: are(PlayerKind::Human), built_in, ..record }
    }
}

impl Table {
    pub fn new(room: Room, config: Arc<TableConfig>) -> (Self, TableHandle) {
        let (handle, mailbox, shared) = TableHandle::new(&room);
        let table = Self {
            spectators: Spectators::new(shared, room.kind),
            chat: Chat::default(),
            room,
            config,
            occupants: Vec::with_capacity(2),
            current: None,
            mailbox,
            calls: Vec::new(),
            saving: None,
            timer: Box::pin(tokio::time::sleep(Duration::ZERO)),
            pause_until: None,
            first_source: 0,
            closing: false,
        };
        (table, handle)
    }

    /// Plays game after game until it is closed, and returns those who are still seated.
    ///
    /// An open room costs as much memory as this future, so what is large in it is boxed.
    pub async fn run(mut self: Box<Self>) -> Vec<Occupant> {
        let outcome = AssertUnwindSafe(self.serve()).catch_unwind().await;
        if let Err(panic) = outcome {
            self.abort_after_panic().await;
            resume_unwind(panic);
        }
        self.send_last_update();
        self.occupants
    }

    /// After a panic, the game still gets its one result, and the players the reason. If that panics too, they are
    /// just cut off.
    async fn abort_after_panic(&mut self) {
        self.closing = true;
        self.rule(None, Event::Abort(INTERNAL_ERROR), now());
        self.serve().await;
        self.send_last_update();
        self.occupants.drain(..).for_each(|occupant| occupant.close(CloseCode::Error, INTERNAL_ERROR));
    }

    /// Whether a game is being played, or its result has yet to be told.
    fn has_open_game(&self) -> bool {
        self.current.as_ref().is_some_and(|current| !current.announced)
    }

    fn is_playing(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.referee.verdict().is_none())
    }

    /// The index of whoever has this seat in the present or last game.
    fn index_at(&self, seat: Seat) -> Option<usize> {
        self.occupants.iter().position(|occupant| occupant.seat == Some(seat))
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        self.occupants.iter().position(|occupant| occupant.profile.key == key)
    }

    fn is_solo(&self) -> bool {
        self.room.start.game().is_solo()
    }

    fn is_announced(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.announced)
    }

    /// How much spectators may see of the present or last game. In a solo event, the next entry gets the same seed.
    fn shown(&self) -> Shown {
        match self.room.kind {
            RoomKind::Tournament if self.is_solo() => Shown::in_solo_tournament(&self.room.start.game()),
            RoomKind::Match if self.is_solo() => Shown::Public,
            _ if self.room.start.game().is_hidden() && !self.is_announced() => Shown::Public,
            _ => Shown::Everything,
        }
    }

    /// Whether they may see its `info`.
    fn shows_info(&self) -> bool {
        self.quotes_players() && (self.room.kind != RoomKind::Tournament || self.is_announced())
    }

    /// Whether they may see a text that quotes what a player has sent.
    fn quotes_players(&self) -> bool {
        self.shown() == Shown::Everything && !self.room.kind.hides_players_text()
    }

    /// Whether two people play each other at one screen.
    fn is_one_screen(&self) -> bool {
        self.occupants.iter().filter(|occupant| occupant.preferences.one_screen).count() == 2
    }

    fn opponent_of(&self, index: usize) -> Option<&Occupant> {
        self.occupants.get(1 - index)
    }

    fn opponent_of_mut(&mut self, index: usize) -> Option<&mut Occupant> {
        self.occupants.get_mut(1 - index)
    }
}
