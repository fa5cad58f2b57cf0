//! A table's real task, under made-up time, with seeded clients that move, send junk, stall, drop and resume, a store
//! that lags and fails, and rules that may be slow, fail, hide things or have one seat.
//! `ARENA_SEQUENCES` sets how many tables are tried.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use arena_games::{AnyGame, GameKind, Move, Options, Seat};
use arena_protocol::{PlayerKind, Reason};
use arena_results::record::{Cause, Record};
use arena_results::store::{Job, Writer};
use arena_results::time_control::TimeControl;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, from_value, json};
use tokio::sync::{Semaphore, mpsc};

use super::{Occupant, Preferences, Profile, Room, RoomKind, Table, TableConfig, TableHandle, Transport};
use crate::connection::{Departure, Pipe, PipeEnd};
use crate::rules::test_game::{FAILURE, Nim};
use crate::rules::{Step, native};

const JUNK: [&str; 12] = [
    "",
    "[1,2",
    r#"{"action":"move"}"#,
    r#"{"action":"move","x":true,"y":-1}"#,
    r#"{"action":"move","x":200,"y":200,"column":200}"#,
    r#"{"action":"move","x":0,"y":0,"column":0,"turn_id":0}"#,
    r#"{"action":"resign","turn_id":0}"#,
    r#"{"action":"move","move":"3"}"#,
    r#"{"action":"move","move":"break"}"#,
    r#"{"action":"take_back"}"#,
    r#"{"action":"restart"}"#,
    r#"{"action":"chat","text":"hi"}"#,
];

const STONES: usize = 6;

/// How long the rules of a loaded game take to reply. The last is more than a move may take.
const RULES_DELAYS_MS: [u64; 3] = [0, 30, 1200];

/// On either side of the pace, the pause, the limits, a held seat and the wait for a late answer.
const WAITS_MS: [u64; 8] = [20, 60, 400, 999, 1001, 31_000, 151_000, 3_601_000];

struct Client {
    profile: Profile,
    /// `None` while it has no connection.
    end: Option<PipeEnd>,
    id: Seat,
    first_player: Seat,
    /// The turn that it has yet to answer, with its legal moves.
    turn: Option<(u64, Vec<Value>)>,
    /// The games of which this connection was told the result.
    told: HashSet<String>,
}

impl Client {
    fn connect(&mut self) -> Transport {
        let (pipe, end) = Pipe::new();
        (self.end, self.turn) = (Some(end), None);
        self.told.clear();
        Transport::Pipe(pipe)
    }

    fn send(&self, message: Result<String, Departure>) {
        // The table may have hung up.
        let _ = self.end.as_ref().map(|end| end.to_table.try_send(message.map(Into::into)));
    }

    /// `action` is as in `valid_actions`, or `None` for a pass.
    fn play(&self, game: &dyn Step, turn_id: Option<u64>, action: Option<&Value>) {
        let mut answer = json!({ "action": if action.is_none() { "pass" } else { "move" } });
        let values = action.map(|action| action.as_array().cloned().unwrap_or_else(|| vec![action.clone()]));
        for (&field, value) in game.action_fields().iter().zip(values.unwrap_or_default()) {
            answer[field] = value;
        }
        answer["turn_id"] = json!(turn_id.filter(|_| self.profile.resumable));
        self.send(Ok(answer.to_string()));
    }
}

struct Simulation {
    rng: Xoshiro256PlusPlus,
    table: TableHandle,
    departures: mpsc::UnboundedReceiver<String>,
    jobs: mpsc::Receiver<Job>,
    clients: Vec<Client>,
    /// The winner and the reason that may be told of each game: those that were stored, or else that it was aborted.
    results: HashMap<String, (Option<Seat>, Reason)>,
    begun: HashSet<String>,
    last_turn_id: u64,
    turns: u32,
}

impl Simulation {
    /// Returns the reasons for which its games ended.
    async fn run(seed: u64) -> Vec<Reason> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (ms, (store, jobs), (departed, departures)) =
            (Duration::from_millis, Writer::new(), mpsc::unbounded_channel());
        let time = TimeControl {
            move_time: rng.random_bool(0.5).then_some(ms(1000)),
            clock: rng.random_bool(0.3).then(|| "2s+100ms".parse().unwrap()),
        };
        let [pace, pause] = [50, 300].map(|most| ms(most * rng.random_range(0..=1)));
        let kind = *[RoomKind::Pooled, RoomKind::Private, RoomKind::Unlisted].choose(&mut rng).unwrap();
        let delay = ms(*RULES_DELAYS_MS.choose(&mut rng).unwrap());
        let start = match rng.random_range(0..4) {
            0 => Nim::start(STONES, &[Seat::One], delay),
            1 => Nim::start(STONES, &Seat::BOTH, delay),
            _ => native(late_position(&mut rng)),
        };
        let room = Room { code: "room".to_owned(), start, kind };
        let (table, handle) = Table::new(
            room,
            Arc::new(TableConfig {
                time,
                pace,
                pause,
                store,
                departures: departed,
                long_holds: Arc::new(Semaphore::new(1)),
            }),
        );
        let task = tokio::spawn(Box::new(table).run());
        let (clients, results, begun, last_turn_id, turns) = Default::default();
        let mut own =
            Self { rng, table: handle, departures, jobs, clients, results, begun, last_turn_id, turns };

        for _ in 0..own.rng.random_range(1..40) {
            own.misbehave().await;
        }
        own.calm_down().await;
        own.table.close("the simulation is over").await;
        while !task.is_finished() {
            own.commit(true);
            own.wait(0).await;
        }
        task.await.expect("the table does not panic");
        assert!(own.begun.iter().all(|id| own.results.contains_key(id)), "a game has no result");
        own.results.into_values().map(|(_, reason)| reason).collect()
    }

    async fn misbehave(&mut self) {
        let nth = self.rng.random_range(0..self.table.game.seats().len());
        let Some(client) = self.clients.get_mut(nth) else { return self.join().await };
        match self.rng.random_range(0..30) {
            0..12 => {
                self.answer();
            }
            12..16 => {
                // Enough, at times, to strike out.
                for _ in 0..self.rng.random_range(1..=4) {
                    let junk = JUNK.choose(&mut self.rng).unwrap();
                    self.clients.get(nth).into_iter().for_each(|client| client.send(Ok((*junk).to_owned())));
                    self.wait(0).await;
                }
            }
            16 => {
                let guess = json!([self.rng.random_range(0..3), self.rng.random_range(0..3)]);
                client.play(&*self.table.start, None, Some(&guess));
            }
            17 => client.send(Ok(
                json!({ "action": if self.rng.random() { "resign" } else { "ready" } }).to_string()
            )),
            18..20 => client.end = None,
            20 => client.send(Err(if self.rng.random() { Departure::Left } else { Departure::too_large() })),
            21..23 if client.profile.resumable => {
                self.table.resume(client.profile.key.clone(), client.connect()).await
            }
            21..26 => {
                let works = self.rng.random_bool(0.9);
                self.commit(works);
            }
            _ => {
                let time = *WAITS_MS.choose(&mut self.rng).unwrap();
                self.wait(time).await;
            }
        }
        self.wait(0).await;
    }

    /// Whatever went before, play goes on once all behave: no seat is stuck.
    async fn calm_down(&mut self) {
        let enough = self.turns + 3;
        for _ in 0..400 {
            if self.turns >= enough {
                return;
            } else if self.clients.len() < self.table.game.seats().len() {
                self.join().await;
            } else if let Some(client) = self.clients.iter_mut().find(|client| client.end.is_none()) {
                self.table.resume(client.profile.key.clone(), client.connect()).await;
            } else if !self.answer() {
                self.commit(true);
                self.clients.iter().for_each(|client| client.send(Ok(r#"{"action":"ready"}"#.to_owned())));
                self.wait(60).await;
            }
            self.wait(0).await;
        }
        panic!("the table is stuck");
    }

    async fn join(&mut self) {
        let key = self.rng.random::<u64>().to_string();
        let kind = if self.rng.random_bool(0.25) { PlayerKind::Human } else { PlayerKind::Agent };
        let profile = Profile { name: key.clone(), key, kind, keeps: None, resumable: self.rng.random() };
        let (id, first_player) = (Seat::One, Seat::One);
        let mut client = Client { profile, end: None, id, first_player, turn: None, told: HashSet::new() };
        let games = self.rng.random_range(0..3).try_into().ok();
        let [long_hold, one_screen, starts_unready] =
            [(); 3].map(|()| kind == PlayerKind::Human && self.rng.random());
        let occupant = Occupant::new(client.profile.clone(), client.connect(), games);
        self.table.join(occupant.with(Preferences { long_hold, one_screen, starts_unready })).await;
        self.clients.push(client);
        self.wait(0).await;
    }

    /// Has a client with a turn to answer play a legal move, and says whether there was one.
    fn answer(&mut self) -> bool {
        let mut connected = self.clients.iter_mut().filter(|client| client.end.is_some());
        let Some(((turn_id, moves), client)) =
            connected.find_map(|client| Some((client.turn.take()?, client)))
        else {
            return false;
        };
        client.play(&*self.table.start, Some(turn_id), moves.choose(&mut self.rng));
        true
    }

    fn commit(&mut self, works: bool) {
        let Ok(Job::Save(record, done)) = self.jobs.try_recv() else { return };
        check(&record);
        let result = if works { (record.winner, record.reason) } else { (None, Reason::Aborted) };
        assert_eq!(self.results.insert(record.id.clone(), result), None, "a game has two results");
        done.send(if works { Ok(record) } else { Err("the disk is full".to_owned()) }).unwrap();
    }

    /// Time moves on only once the table has nothing left to do. Then each client reads what it was sent.
    async fn wait(&mut self, milliseconds: u64) {
        tokio::time::sleep(Duration::from_millis(milliseconds + 1)).await;
        let last_turn_id = self.last_turn_id;
        for nth in 0..self.clients.len() {
            while let Some(text) =
                self.clients[nth].end.as_mut().and_then(|end| end.from_table.try_recv().ok())
            {
                self.read(nth, serde_json::from_slice(text.json()).unwrap());
            }
        }
        while let Ok(key) = self.departures.try_recv() {
            assert_eq!(self.clients.extract_if(.., |client| client.profile.key == key).count(), 1);
        }
        if self.last_turn_id != last_turn_id {
            self.turns += 1;
            self.begun.extend(self.table.record().await.map(|(record, _)| record.id));
        }
    }

    fn read(&mut self, nth: usize, message: Value) {
        let client = &mut self.clients[nth];
        let id_in = |field: &str| from_value::<Option<Seat>>(message[field].clone()).unwrap();
        let seat_of = |id, first_player| if id == first_player { Seat::One } else { Seat::Two };
        if let Some(seat) = id_in("seen_by") {
            assert_eq!(seat, seat_of(client.id, client.first_player), "a player gets the other seat's view");
        }
        match message["type"].as_str().unwrap() {
            "setup" => {
                (client.id, client.first_player) = id_in("player_id").zip(id_in("first_player")).unwrap()
            }
            "state" => {
                let turn_id = message["turn_id"].as_u64().unwrap();
                self.last_turn_id = self.last_turn_id.max(turn_id);
                let is_own = id_in("current_turn") == Some(client.id);
                client.turn = is_own.then(|| (turn_id, message["valid_actions"].as_array().unwrap().clone()));
            }
            "game_over" => {
                let seat = id_in("winner").map(|id| seat_of(id, client.first_player));
                let (game_id, reason) = from_value(json!([message["game_id"], message["reason"]])).unwrap();
                assert_eq!(
                    self.results.get(&game_id),
                    Some(&(seat, reason)),
                    "what is told is not what is stored"
                );
                assert!(client.told.insert(game_id), "a result is told twice");
            }
            _ => {}
        }
    }
}

/// A position of any game, near enough to its end that a short sequence can reach it.
fn late_position(rng: &mut Xoshiro256PlusPlus) -> AnyGame {
    let kind = *GameKind::ALL.choose(rng).unwrap();
    let size = (kind.name() == "go").then(|| ("size".to_owned(), 5.into()));
    let mut game = AnyGame::new(kind, &Options::from_iter(size)).unwrap();
    while game.outcome().is_none() {
        game.play(game.valid_actions().choose(rng).copied().unwrap_or(Move::PASS)).unwrap();
    }
    let earlier = (0..game.moves().len().saturating_sub(rng.random_range(0..6))).rev();
    let mut unfinished = earlier.map(|plies| game.rewound(plies)).filter(|game| game.outcome().is_none());
    unfinished.next().unwrap_or_else(|| game.rewound(0))
}

/// Every move is legal, and the result is the board's exactly where the game was played out.
fn check(record: &Record) {
    let by_the_board = match record.game.native() {
        Some(_) => {
            record.replay(|_| {}).expect("every stored move is legal").outcome().map(|end| end.winner())
        }
        None => check_nim(record),
    };
    assert_eq!(by_the_board, (record.reason == Reason::Finished).then_some(record.winner), "{record:?}");
    assert_eq!([record.times_ms.len(), record.info.len()], [record.plies(); 2]);
}

/// Returns the winner, if the stones are gone.
fn check_nim(record: &Record) -> Option<Option<Seat>> {
    let taken: Vec<usize> = record.moves.split_whitespace().map(|stones| stones.parse().unwrap()).collect();
    assert!(taken.iter().all(|stones| [1, 2].contains(stones)), "every stored move is legal");
    if record.cause == Some(Cause::RulesFailed) {
        assert!(record.reason == Reason::Aborted && record.detail.as_ref().unwrap().contains(FAILURE));
    } else if record.game.is_solo() && record.has_result() {
        let score = if record.reason == Reason::Finished { 1.0 } else { -1.0 };
        assert_eq!(record.score_of(Seat::One), Some(score), "{record:?}");
    }
    let last_mover = record.movers.last().map(|mover| mover.seat).filter(|_| !record.game.is_solo());
    (taken.iter().sum::<usize>() >= STONES).then_some(last_mover)
}

#[test]
fn each_game_has_one_result_no_illegal_move_is_stored_and_no_seat_is_stuck() {
    let sequences = std::env::var("ARENA_SEQUENCES").map_or(1000, |number| number.parse().unwrap());
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let mut endings = std::collections::BTreeMap::<String, u64>::new();
    for seed in 0..sequences {
        let reasons = runtime.block_on(runtime.spawn(Simulation::run(seed)));
        for reason in reasons.unwrap_or_else(|_| panic!("the sequence with seed {seed} failed")) {
            *endings.entry(format!("{reason:?}")).or_default() += 1;
        }
    }
    println!("{sequences} sequences; games by their ending: {endings:?}");
    let expected = ["Aborted", "Disconnect", "Finished", "IllegalMove", "Resign", "Timeout"];
    assert!(endings.keys().eq(expected), "{endings:?}");
}
