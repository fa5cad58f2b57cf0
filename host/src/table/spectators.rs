//! What spectators are shown.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use arena_games::{BySeat, Seat};
use arena_protocol::{Fault, PlayerView, Presence, RoomStatus, TimeLeft, Verdict};
use arena_results::record::GameName;

use super::handle::Shared;
use super::occupant::Occupant;
use super::{CurrentGame, RoomKind, Table};
use crate::connection::{CloseCode, Frame, encode};
use crate::referee::{Event, Message, State, idle_state};
use crate::rules::{Step, View, Viewer};

type Update<'a> = arena_protocol::Update<'a, GameName, View>;

/// An update holds clocks, so it is handed out again only for this long.
const UPDATE_FRESHNESS: Duration = Duration::from_millis(50);

/// How long an exhibition outlasts its last spectator, who may only be reloading the page.
const EXHIBITION_GRACE: Duration = Duration::from_secs(10);

const COUNT_PERIOD: Duration = Duration::from_secs(1);

pub(super) struct Spectators {
    shared: Arc<Shared>,
    /// The last update and when it was made, so that any number of spectators cost one serialisation.
    latest: Option<(Instant, Frame)>,
    /// Why the last agent that wanted a seat here got none.
    pub turned_away: Option<Fault>,
    /// In an exhibition: when to look again whether anybody watches.
    pub next_count: Option<Instant>,
    last_present: Instant,
}

impl Spectators {
    pub fn new(shared: Arc<Shared>, kind: RoomKind) -> Self {
        let now = super::now();
        let next_count = (kind == RoomKind::Exhibition).then_some(now);
        Self { shared, latest: None, turned_away: None, next_count, last_present: now }
    }

    pub fn is_present(&self) -> bool {
        self.shared.changes.receiver_count() > 0
    }

    /// Says that the room has changed.
    pub fn notify(&mut self) {
        self.latest = None;
        if self.is_present() {
            self.shared.changes.send_replace(None);
        }
    }

    /// Returns whether that is a change.
    pub fn set_deserted(&self, is_deserted: bool) -> bool {
        self.shared.is_deserted.swap(is_deserted, Ordering::Relaxed) != is_deserted
    }
}

/// What a spectator sees while the room that it wants is not open.
pub fn no_room_update(room: Option<String>, start: &dyn Step, is_in_event: bool) -> Frame {
    encode(&Message::Update(Box::new(bare_update(room, idle_state(start, is_in_event)))))
}

fn bare_update(room: Option<String>, state: State) -> Update {
    Update {
        room,
        open: false,
        unlisted: false,
        status: RoomStatus::Waiting,
        game_id: None,
        opening_plies: state.moves.as_ref().map_or(0, |moves| moves.split_whitespace().count()),
        players: BySeat(None, None),
        thinking_ms: None,
        last_time_ms: None,
        last_info: None,
        result: None,
        chat: Vec::new(),
        turned_away: None,
        disc_counts: state.position.disc_counts().into(),
        match_scores: BySeat(0, 0).into(),
        scores: BySeat(0, 0).into(),
        p1_connected: false,
        p2_connected: false,
        game_over: None,
        state,
    }
}

impl Table {
    pub(super) fn update(&mut self, now: Instant) -> Frame {
        match &self.spectators.latest {
            Some((made, frame)) if now < *made + UPDATE_FRESHNESS => frame.clone(),
            _ => self.spectators.latest.insert((now, self.encode_update(true, now))).1.clone(),
        }
    }

    /// Leaves spectators the room as it ended.
    pub(super) fn send_last_update(&mut self) {
        self.spectators.shared.changes.send_replace(Some(self.encode_update(false, super::now())));
    }

    pub(super) fn close_unwatched_exhibition(&mut self, now: Instant) {
        let Some(next_count) = &mut self.spectators.next_count else { return };
        *next_count = now + COUNT_PERIOD;
        if self.spectators.is_present() {
            self.spectators.last_present = now;
        } else if now > self.spectators.last_present + EXHIBITION_GRACE {
            self.spectators.next_count = None;
            self.rule(None, Event::Abort("nobody was watching"), now);
            self.free_seat(0, CloseCode::Normal, "");
        }
    }

    fn encode_update(&self, open: bool, now: Instant) -> Frame {
        let mut update = match &self.current {
            Some(current) => self.game_update(current, now),
            None => self.waiting_update(),
        };
        if !open {
            [&mut update.players.0, &mut update.players.1]
                .into_iter()
                .flatten()
                .for_each(|player| player.presence = Presence::Gone);
        }
        let is_here = |seat: Seat| {
            update.players[seat].as_ref().is_some_and(|player| player.presence == Presence::Here)
        };
        let BySeat(p1_connected, p2_connected) = BySeat::from_fn(is_here);
        encode(&Message::Update(Box::new(Update {
            open,
            unlisted: self.room.kind == RoomKind::Unlisted,
            p1_connected,
            p2_connected,
            chat: self.spectators_chat(),
            turned_away: self.spectators.turned_away.clone().filter(|_| !self.room.kind.hides_players_text()),
            ..update
        })))
    }

    fn waiting_update(&self) -> Update<'_> {
        let is_in_event = self.room.kind.is_the_runners();
        let mut update =
            bare_update(Some(self.room.code.clone()), idle_state(&*self.room.start, is_in_event));
        let TimeLeft { time_left_ms, clock_ms, .. } = self.config.time.after(Duration::ZERO);
        for (index, occupant) in self.occupants.iter().enumerate() {
            let fault = occupant.fault.clone().filter(|_| !self.room.kind.hides_players_text());
            update.players[self.next_seat(index)] =
                Some(PlayerView { time_left_ms, clock_ms, fault, ..player_view(occupant) });
        }
        update
    }

    fn game_update<'a>(&self, current: &'a CurrentGame, now: Instant) -> Update<'a> {
        let referee = &current.referee;
        let (viewer, is_open) = (Viewer::Spectator(self.shown()), self.quotes_players());
        let players = BySeat::from_fn(|seat| {
            current.kinds.seats().contains(&seat).then_some(())?;
            let gone = || PlayerView {
                name: referee.heading().players[seat].clone(),
                kind: current.kinds[seat],
                presence: Presence::Gone,
                wins: 0,
                time_left_ms: None,
                clock_ms: None,
                ready: false,
                restart: false,
                fault: None,
            };
            let player = self.index_at(seat).map_or_else(gone, |index| player_view(&self.occupants[index]));
            let TimeLeft { time_left_ms, clock_ms, .. } = referee.time_left(seat, now);
            let fault = player.fault.filter(|_| is_open);
            Some(PlayerView { wins: current.wins[seat], time_left_ms, clock_ms, fault, ..player })
        });
        let (last_move, verdict) =
            (referee.last_move(), referee.verdict().filter(|_| current.announced).cloned());
        let game_over = current.announced.then(|| referee.game_over(viewer, current.wins, is_open)).flatten();
        Update {
            status: if current.announced { RoomStatus::Over } else { RoomStatus::Playing },
            game_id: Some(referee.heading().id.clone()),
            opening_plies: referee.opening_plies(),
            players,
            thinking_ms: referee.thinking_for(now).map(|time| time.as_millis() as u64),
            last_time_ms: last_move.map(|(time, _)| time),
            last_info: last_move
                .filter(|_| self.shows_info())
                .and_then(|(_, info)| serde_json::from_str(info?.get()).ok()),
            result: verdict.map(|verdict| Verdict { detail: verdict.detail.filter(|_| is_open), ..verdict }),
            match_scores: current.wins.into(),
            scores: current.wins.into(),
            game_over: game_over.map(|result| result.message),
            ..bare_update(Some(self.room.code.clone()), referee.state(viewer, now))
        }
    }
}

fn player_view(occupant: &Occupant) -> PlayerView {
    PlayerView {
        name: occupant.name().to_owned(),
        kind: occupant.profile.kind,
        presence: if occupant.held_until().is_some() { Presence::Away } else { Presence::Here },
        wins: 0,
        time_left_ms: None,
        clock_ms: None,
        ready: occupant.can_start(),
        restart: occupant.wants_restart,
        fault: occupant.fault.clone(),
    }
}
