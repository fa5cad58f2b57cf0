//! The lobby's books: which rooms are open, who is in each, and who waits for an opponent.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use arena_games::Seat;
use arena_protocol::{ErrorCode, Fault, PlayerKind, Seated};
use arena_results::ids;
use arena_results::record::checked_name;
use tokio::sync::watch;
use tokio::task::{self, JoinError, JoinSet};
use tracing::{error, warn};

use super::directory::Listing;
use super::{Destination, Directory, STOPPING};
use crate::connection::{CloseCode, Socket};
use crate::rules::{Step, bad};
use crate::table::{
    Engine, EnginePool, Occupant, Profile, Room, RoomKind, RunnerTable, Table, TableConfig, TableHandle,
    Transport, no_held_seat,
};

const MAX_ROOMS: usize = 50_000;

/// Each takes engine time from the people who play against the computer.
const MAX_EXHIBITIONS: usize = 100;

/// Those whom a table gives back when it ends, and how its games began.
type Leftovers = (Vec<Occupant>, Arc<dyn Step>);

struct Entry {
    room: Room,
    table: TableHandle,
    task: task::Id,
    members: Vec<Profile>,
}

impl Entry {
    fn has_seat_for(&self, keeps: Option<Seat>) -> bool {
        keeps.is_none() || self.members.iter().all(|member| member.keeps != keeps)
    }
}

pub(super) struct Rooms {
    usual: Arc<dyn Step>,
    config: Arc<TableConfig>,
    engines: EnginePool,
    directory: watch::Sender<Directory>,
    by_code: HashMap<String, Entry>,
    /// The code of each member's room, by its key.
    room_of: HashMap<String, String>,
    /// The pooled rooms with a free seat, the longest-waiting first.
    waiting: VecDeque<String>,
    pub tables: JoinSet<Leftovers>,
}

impl Rooms {
    pub fn new(
        usual: Arc<dyn Step>,
        config: Arc<TableConfig>,
        engines: EnginePool,
        directory: watch::Sender<Directory>,
    ) -> Self {
        let (by_code, room_of, waiting, tables) = Default::default();
        Self { usual, config, engines, directory, by_code, room_of, waiting, tables }
    }

    pub async fn admit(&mut self, occupant: Occupant, destination: Destination) {
        let asked_for = destination.room.as_ref().and_then(|code| self.by_code.get(code));
        let asked_for = asked_for.map(|entry| entry.table.clone());
        match self.find_room(&occupant.profile, destination) {
            Ok((code, opponent)) => {
                for occupant in std::iter::once(occupant).chain(opponent) {
                    self.seat(&code, occupant).await;
                }
            }
            Err(fault) => {
                if let Some(table) = asked_for.filter(|_| occupant.profile.kind == PlayerKind::Agent) {
                    table.note_refusal(&fault);
                }
                refuse(occupant, fault);
            }
        }
    }

    pub async fn resume(&mut self, key: String, socket: Box<Socket>) {
        match self.room_of.get(&key) {
            Some(code) => self.by_code[code].table.resume(key, Transport::Socket(socket)).await,
            None => socket.refuse(CloseCode::Policy, no_held_seat()),
        }
    }

    pub async fn show(
        &mut self,
        agents: Seated<String>,
        at: Destination,
        kind: RoomKind,
    ) -> Result<String, Fault> {
        if let Some(entry) = at.room.as_ref().and_then(|code| self.by_code.get(code)) {
            let is_same = entry
                .members
                .iter()
                .map(|member| member.name.as_str())
                .eq(agents.iter().map(|name| name.trim()));
            return if is_same { Ok(entry.room.code.clone()) } else { Err(in_use(&entry.room.code)) };
        }
        if self.by_code.values().filter(|entry| entry.room.kind == RoomKind::Exhibition).count()
            >= MAX_EXHIBITIONS
        {
            return Err(ErrorCode::ServerFull
                .because(format!("{MAX_EXHIBITIONS} rooms have only built-in agents already")));
        }
        let start = at.game_request.start(&self.usual)?;
        let game = start.game();
        if agents.seats() != game.seats() {
            let wanted = if game.is_solo() { "one name" } else { "two names" };
            return Err(bad(format!("in {game}, \"agents\" must have {wanted}")));
        }
        let engines = agents.iter().map(|name| self.built_in(name, &start)).collect::<Result<Vec<_>, _>>()?;
        let code = self.open(at.room, start, kind)?;
        for engine in engines {
            self.seat(&code, engine).await;
        }
        Ok(code)
    }

    pub fn lend(&self, room: Room, is_listed: bool) -> RunnerTable {
        if is_listed {
            let (table, handle, listing) = self.new_table(room);
            return RunnerTable::start(table, handle, listing);
        }
        // Even for a moment, it would take its code from a listed room.
        let (table, handle) = Table::new(room, Arc::clone(&self.config));
        RunnerTable::start(table, handle, ())
    }

    fn new_table(&self, room: Room) -> (Table, TableHandle, Listing) {
        let code = room.code.clone();
        let (table, handle) = Table::new(room, Arc::clone(&self.config));
        (table, handle.clone(), Listing::new(self.directory.clone(), code, handle))
    }

    /// Notes that a member has left its table.
    pub async fn leave(&mut self, key: &str) {
        let Some(code) = self.room_of.remove(key) else { return };
        let Some(entry) = self.by_code.get_mut(&code) else { return };
        entry.members.retain(|member| member.key != key);
        let entry = &self.by_code[&code];
        match entry.members.iter().find(|member| member.kind != PlayerKind::Builtin) {
            Some(_) if entry.room.kind != RoomKind::Pooled => {}
            Some(alone) if self.waiting_room(&entry.room.start, alone.keeps).is_none() => {
                self.waiting.push_back(code)
            }
            // No client is left, or the last one can join somebody who waits, once its table gives it back.
            _ => {
                if let Some(table) = self.forget(&code) {
                    table.close("the room closed").await;
                }
            }
        }
    }

    /// Tidies up after a table's task.
    pub async fn clear_table(&mut self, ended: Result<(task::Id, Leftovers), JoinError>) {
        match ended {
            Ok((_, (occupants, start))) => {
                for occupant in
                    occupants.into_iter().filter(|occupant| occupant.profile.kind != PlayerKind::Builtin)
                {
                    match self.pooled_room(start.clone(), occupant.profile.keeps) {
                        Ok(code) => self.seat(&code, occupant).await,
                        Err(fault) => refuse(occupant, fault),
                    }
                }
            }
            Err(panic) => {
                let entry = self.by_code.values().find(|entry| entry.task == panic.id());
                if let Some(room) = entry.map(|entry| entry.room.code.clone()) {
                    error!(%room, "the room is closed after an internal error: {panic}");
                    self.forget(&room);
                }
            }
        }
    }

    pub async fn close_all(mut self) {
        for entry in self.by_code.values() {
            entry.table.close(STOPPING).await;
        }
        while let Some(ended) = self.tables.join_next().await {
            for occupant in ended.into_iter().flat_map(|(occupants, _)| occupants) {
                occupant.close(CloseCode::Away, STOPPING);
            }
        }
    }

    /// The room for a newcomer, opened if necessary, and the built-in opponent that it asked for.
    fn find_room(
        &mut self,
        newcomer: &Profile,
        to: Destination,
    ) -> Result<(String, Option<Occupant>), Fault> {
        let Some(entry) = to.room.as_ref().and_then(|code| self.by_code.get(code)) else {
            let start = to.game_request.start(&self.usual)?;
            let game = start.game();
            if game.is_solo() && to.opponent.is_some() {
                return Err(ErrorCode::UnknownOpponent
                    .because(format!("{game} is a solo game, so it has no opponent")));
            } else if game.is_solo() && newcomer.keeps == Some(Seat::Two) {
                return Err(
                    ErrorCode::SeatTaken.because(format!("{game} is a solo game, so it has only seat 1"))
                );
            }
            let opponent = to.opponent.map(|name| self.built_in(&name, &start)).transpose()?;
            let kind = if to.unlisted { RoomKind::Unlisted } else { RoomKind::Private };
            return match (to.room, opponent) {
                (None, None) if !to.unlisted && !game.is_solo() => {
                    Ok((self.pooled_room(start, newcomer.keeps)?, None))
                }
                (code, opponent) => Ok((self.open(code, start, kind)?, opponent)),
            };
        };
        let Room { code, start, .. } = &entry.room;
        if entry.members.len() == start.game().seats().len() {
            let players = if start.game().is_solo() { "its one player" } else { "two players" };
            Err(ErrorCode::RoomFull.because(format!("room {code} has {players} already")))
        } else if to.opponent.is_some() {
            Err(in_use(code))
        } else if !to.game_request.start(start)?.starts_like(&**start) {
            Err(ErrorCode::RoomMismatch.because(format!("room {code} plays {start}")))
        } else if !entry.has_seat_for(newcomer.keeps) {
            Err(ErrorCode::SeatTaken.because(format!("the other player in room {code} keeps that seat")))
        } else {
            Ok((code.clone(), None))
        }
    }

    fn waiting_room(&self, start: &Arc<dyn Step>, keeps: Option<Seat>) -> Option<&String> {
        let suits = |entry: &Entry| entry.room.start.starts_like(&**start) && entry.has_seat_for(keeps);
        self.waiting.iter().find(|&code| suits(&self.by_code[code]))
    }

    fn pooled_room(&mut self, start: Arc<dyn Step>, keeps: Option<Seat>) -> Result<String, Fault> {
        match self.waiting_room(&start, keeps) {
            Some(code) => Ok(code.clone()),
            None => self.open(None, start, RoomKind::Pooled),
        }
    }

    fn built_in(&self, name: &str, start: &Arc<dyn Step>) -> Result<Occupant, Fault> {
        let unknown = |cause: String| ErrorCode::UnknownOpponent.because(cause);
        let name = checked_name(name).map_err(unknown)?;
        let engine = Engine::forgetful(&**start, &name, self.engines.clone())
            .map_err(|error| unknown(error.to_string()))?;
        let profile =
            Profile { key: ids::secret(), name, kind: PlayerKind::Builtin, keeps: None, resumable: false };
        Ok(Occupant::new(profile, Transport::Engine(engine), None))
    }

    fn open(&mut self, code: Option<String>, start: Arc<dyn Step>, kind: RoomKind) -> Result<String, Fault> {
        if self.by_code.len() >= MAX_ROOMS {
            return Err(
                ErrorCode::ServerFull.because(format!("the server has its limit of {MAX_ROOMS} rooms"))
            );
        }
        let mut code = code.unwrap_or_else(ids::room);
        while self.by_code.contains_key(&code) {
            code = ids::room();
        }
        if self.directory.borrow().room(&code).is_some_and(|table| table.kind.is_the_runners()) {
            return Err(
                ErrorCode::RoomFull.because(format!("room {code} is reserved for a match or a tournament"))
            );
        }
        let room = Room { code: code.clone(), start: start.clone(), kind };
        let (table, handle, listing) = self.new_table(room.clone());
        let table = Box::new(table);
        let run = async move {
            let _listed_until_the_end = listing;
            (table.run().await, start)
        };
        let task = self.tables.spawn(run).id();
        self.by_code
            .insert(code.clone(), Entry { room, table: handle, task, members: Vec::with_capacity(2) });
        Ok(code)
    }

    async fn seat(&mut self, code: &str, occupant: Occupant) {
        let Some(entry) = self.by_code.get_mut(code) else { return };
        entry.members.push(occupant.profile.clone());
        self.room_of.insert(occupant.profile.key.clone(), code.to_owned());
        match (entry.room.kind, entry.members.len()) {
            (RoomKind::Pooled, 1) => self.waiting.push_back(code.to_owned()),
            (RoomKind::Pooled, _) => self.waiting.retain(|waiting| waiting != code),
            _ => {}
        }
        entry.table.join(occupant).await;
    }

    fn forget(&mut self, code: &str) -> Option<TableHandle> {
        let entry = self.by_code.remove(code)?;
        for member in &entry.members {
            self.room_of.remove(&member.key);
        }
        self.waiting.retain(|waiting| waiting != code);
        Some(entry.table)
    }
}

fn in_use(code: &str) -> Fault {
    ErrorCode::RoomFull.because(format!("room {code} is in use, so a built-in agent cannot join it"))
}

fn refuse(occupant: Occupant, fault: Fault) {
    warn!(code = %fault.code, "{} was refused: {}", occupant.profile.name, fault.message);
    occupant.refuse(fault);
}
