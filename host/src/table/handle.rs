//! How the rest of the server reaches a table's task.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arena_protocol::Fault;
use arena_results::record::{GameName, Record, Shown};
use tokio::sync::{mpsc, oneshot, watch};

use super::occupant::{Occupant, Transport};
use super::{Room, RoomKind, Table};
use crate::connection::Frame;
use crate::rules::Step;

/// Senders wait when it is full, and the table never does.
const MAILBOX: usize = 8;

/// A refusal may quote the hello, and goes out with every update.
const MAX_REFUSAL_CHARS: usize = 300;

/// Runs in the table's task after each event, until it returns true.
pub(super) type Call = Box<dyn FnMut(&mut Table) -> bool + Send>;

type WhyClosed = &'static str;

/// Each holds one pointer, since each mailbox has room for 32 whatever its bound.
pub(super) enum Command {
    Join(Box<Occupant>),
    Resume(Box<(String, Transport)>),
    TurnedAway(Box<Fault>),
    Update(oneshot::Sender<Frame>),
    Record(oneshot::Sender<(Record, Shown)>),
    Close(Box<WhyClosed>),
    Call(Box<Call>),
}

/// What a table lets others see without asking it.
#[derive(Default)]
pub(super) struct Shared {
    /// Changes with the room, and holds its last `update` once it has closed. Spectators ask for an update when they
    /// are ready for one, so the table never waits for them, and makes none that nobody reads.
    pub changes: watch::Sender<Option<Frame>>,
    /// Whether all its clients are away for long.
    pub is_deserted: AtomicBool,
}

#[derive(Clone)]
pub struct TableHandle {
    pub game: GameName,
    /// How its games begin.
    pub start: Arc<dyn Step>,
    pub kind: RoomKind,
    mailbox: mpsc::Sender<Command>,
    shared: Arc<Shared>,
}

impl TableHandle {
    pub(super) fn new(room: &Room) -> (Self, mpsc::Receiver<Command>, Arc<Shared>) {
        let (mailbox, receiver) = mpsc::channel(MAILBOX);
        let shared = Arc::<Shared>::default();
        (
            Self {
                game: room.start.game(),
                start: Arc::clone(&room.start),
                kind: room.kind,
                mailbox,
                shared: Arc::clone(&shared),
            },
            receiver,
            shared,
        )
    }

    /// Whether it is found without its code.
    pub fn is_listed(&self) -> bool {
        self.kind != RoomKind::Unlisted && !self.shared.is_deserted.load(Ordering::Relaxed)
    }

    /// Lets the room show why an agent could not join it. A busy table, or one of the runner, is not told.
    pub fn note_refusal(&self, fault: &Fault) {
        if !self.kind.is_the_runners() {
            let message: String = fault.message.chars().take(MAX_REFUSAL_CHARS).collect();
            let _ = self.mailbox.try_send(Command::TurnedAway(Box::new(fault.code.because(message))));
        }
    }

    /// The caller keeps count, and never sends more than the game has seats.
    pub async fn join(&self, occupant: Occupant) {
        self.post(Command::Join(Box::new(occupant))).await;
    }

    pub async fn resume(&self, key: String, transport: Transport) {
        self.post(Command::Resume(Box::new((key, transport)))).await;
    }

    /// Aborts and stores any game that is being played, and ends the table.
    pub async fn close(&self, cause: &'static str) {
        self.post(Command::Close(cause.into())).await;
    }

    /// Counts as a spectator for as long as it is kept. It holds a last update once the room has closed.
    pub fn watch(&self) -> watch::Receiver<Option<Frame>> {
        self.shared.changes.subscribe()
    }

    /// `None` once the room has closed.
    pub async fn update(&self) -> Option<Frame> {
        self.ask(Command::Update).await
    }

    /// The present or last game, if there is one, and how much of it may be shown.
    pub async fn record(&self) -> Option<(Record, Shown)> {
        self.ask(Command::Record).await
    }

    async fn ask<T>(&self, question: impl FnOnce(oneshot::Sender<T>) -> Command) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.post(question(reply)).await;
        answer.await.ok()
    }

    pub(super) async fn post(&self, command: Command) {
        // A table that has ended drops its mail, which a client sees as a dropped connection.
        let _ = self.mailbox.send(command).await;
    }
}

impl PartialEq for TableHandle {
    fn eq(&self, other: &Self) -> bool {
        self.mailbox.same_channel(&other.mailbox)
    }
}
