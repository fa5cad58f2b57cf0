//! Whoever sits at a table: an agent, a person or a built-in engine.

use std::num::NonZeroU32;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use arena_games::Seat;
use arena_protocol::{Fault, PlayerKind};
use arena_results::record::Info;
use tungstenite::Bytes;

use super::absence::Absence;
use super::engine::Engine;
use super::rate_limit::RateLimit;
use crate::connection::{CloseCode, Departure, Frame, Pipe, Socket, encode};
use crate::referee::Message;
use crate::rules::{Decision, Step, Viewer};

/// How long an answer to a game that has ended is waited for. Some course agents think for two minutes.
pub const LATE_ANSWER_WAIT: Duration = Duration::from_secs(150);

/// Who an occupant is, which never changes.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Secret: it is also the `resume_key`.
    pub key: String,
    pub name: String,
    pub kind: PlayerKind,
    /// The seat that it wants in every game.
    pub keeps: Option<Seat>,
    /// Whether it said `protocol`, and so echoes `turn_id` and can resume.
    pub resumable: bool,
}

/// What a person asks for in their hello.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preferences {
    /// Their seat is held for long while nobody waits for them.
    pub long_hold: bool,
    /// Their opponent is at the same screen.
    pub one_screen: bool,
    /// Their first game waits for their `ready`, like the later ones.
    pub starts_unready: bool,
}

pub enum Transport {
    Socket(Box<Socket>),
    Pipe(Pipe),
    Engine(Engine),
    /// Dropped, with its seat held.
    Away(Absence),
}

impl Transport {
    /// Does nothing for an engine, or for a client that is away.
    pub(super) fn send(&mut self, frame: impl FnOnce() -> Frame) {
        match self {
            Self::Socket(socket) => socket.send(frame()),
            Self::Pipe(pipe) => pipe.send(frame()),
            Self::Engine(_) | Self::Away(_) => {}
        }
    }

    /// Turns it away with an error.
    pub fn refuse(self, fault: Fault) {
        if let Self::Socket(socket) = self {
            socket.refuse(CloseCode::Policy, fault);
        }
    }

    pub fn close(self, code: CloseCode, reason: &str) {
        if let Self::Socket(socket) = self {
            socket.close(code, reason);
        }
    }
}

/// What an occupant did.
pub(super) enum Input {
    Message(Bytes),
    Choice(Option<Decision>),
    Gone(Departure),
}

pub struct Occupant {
    pub profile: Profile,
    pub(super) preferences: Preferences,
    pub(super) transport: Transport,
    /// An agent's first `player_id`, which it keeps.
    pub(super) id: Option<Seat>,
    /// Its seat in the table's present or last game; `None` until it plays there.
    pub(super) seat: Option<Seat>,
    pub(super) games_left: Option<u32>,
    /// False while a person has yet to ask for the next game.
    pub(super) ready: bool,
    pub(super) wants_restart: bool,
    /// Whether it has said anything since the game began. Until then, it may not know that there is one.
    pub(super) knows_of_game: bool,
    /// Until when its answer to a game that has ended is waited for.
    pub(super) owes_answer: Option<Instant>,
    /// Its last `game_over`, which it may have missed if it resumes, and its seat in that game.
    pub(super) last_result: Option<(Frame, Seat)>,
    pub(super) fault: Option<Fault>,
    /// The last that it has sent since its last move.
    pub(super) telemetry: Option<Info>,
    /// The highest `request_number` that a person has sent.
    pub(super) last_request: u64,
    /// The id of the last line of chat from before it joined.
    pub(super) joined_after_line: u64,
    pub(super) chat: RateLimit,
    pub(super) logged_faults: RateLimit,
}

impl Occupant {
    pub fn new(profile: Profile, transport: Transport, games: Option<NonZeroU32>) -> Self {
        Self {
            profile,
            preferences: Preferences::default(),
            transport,
            id: None,
            seat: None,
            games_left: games.map(NonZeroU32::get),
            ready: true,
            wants_restart: false,
            knows_of_game: false,
            owes_answer: None,
            last_result: None,
            fault: None,
            telemetry: None,
            last_request: 0,
            joined_after_line: 0,
            chat: RateLimit::default(),
            logged_faults: RateLimit::default(),
        }
    }

    pub fn with(self, preferences: Preferences) -> Self {
        Self { preferences, ready: !preferences.starts_unready, ..self }
    }

    pub fn refuse(self, fault: Fault) {
        self.transport.refuse(fault);
    }

    pub fn close(self, code: CloseCode, reason: &str) {
        self.transport.close(code, reason);
    }

    pub(super) fn name(&self) -> &str {
        &self.profile.name
    }

    pub(super) fn is_human(&self) -> bool {
        self.profile.kind == PlayerKind::Human
    }

    pub(super) fn absence(&self) -> Option<&Absence> {
        match &self.transport {
            Transport::Away(absence) => Some(absence),
            _ => None,
        }
    }

    /// Until when its seat is held, if it has dropped.
    pub(super) fn held_until(&self) -> Option<Instant> {
        self.absence().map(Absence::until)
    }

    pub(super) fn can_start(&self) -> bool {
        self.ready && self.owes_answer.is_none() && self.held_until().is_none() && self.games_left != Some(0)
    }

    /// How it sees the game from this seat.
    pub(super) fn viewer(&self, seat: Seat, game: &dyn Step) -> Viewer {
        let own_id = self.id.filter(|_| game.has_one_view() && !self.is_human());
        Viewer::Player { seat, id: own_id.unwrap_or(seat), is_person: self.is_human() }
    }

    pub(super) fn send(&mut self, message: &Message) {
        self.transport.send(|| encode(message));
    }

    pub(super) fn flush(&mut self, cx: &mut Context) {
        if let Transport::Socket(socket) = &mut self.transport {
            let _ = socket.poll_flush(cx);
        }
    }

    pub(super) fn poll(&mut self, cx: &mut Context) -> Poll<Input> {
        let input = |received: Result<_, _>| received.map_or_else(Input::Gone, Input::Message);
        match &mut self.transport {
            Transport::Socket(socket) => socket.poll_receive(cx).map(input),
            Transport::Pipe(pipe) => pipe.poll_receive(cx).map(input),
            Transport::Engine(engine) => engine.poll_choice(cx).map(Input::Choice),
            Transport::Away(_) => Poll::Pending,
        }
    }
}
