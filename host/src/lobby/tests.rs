use std::task::{Context, Wake, Waker};

use arena_games::{AnyGame, Options, Seat};
use arena_protocol::{PlayerKind, Reason};
use serde_json::{Value, json};

use super::*;
use crate::connection::{Pipe, PipeEnd};
use crate::rules::native;
use crate::rules::test_game::Nim;
use crate::table::{Preferences, Profile, Transport};

/// Whoever wakes it panics, which puts a panic inside a table's task.
struct Trap;

impl Wake for Trap {
    fn wake(self: Arc<Self>) {
        panic!("a fault in one table");
    }
}

async fn next(end: &mut PipeEnd, kind: &str) -> Option<Value> {
    loop {
        let message: Value = serde_json::from_slice(end.from_table.recv().await?.json()).unwrap();
        if message["type"] == kind {
            return Some(message);
        }
    }
}

/// Two agents that have read their first state.
async fn pair(lobby: &Lobby, room: &str) -> [PipeEnd; 2] {
    let [(first, mut ada), (second, mut bo)] = [Pipe::new(), Pipe::new()];
    for pipe in [first, second] {
        let key = arena_results::ids::secret();
        let profile =
            Profile { name: key.clone(), key, kind: PlayerKind::Agent, keeps: None, resumable: false };
        let destination = Destination { room: Some(room.to_owned()), ..Destination::default() };
        lobby.join(Occupant::new(profile, Transport::Pipe(pipe), None), destination).await;
    }
    assert!(next(&mut ada, "state").await.is_some() && next(&mut bo, "state").await.is_some());
    [ada, bo]
}

async fn send(end: &PipeEnd, message: Value) {
    end.to_table.send(Ok(message.to_string().into())).await.unwrap();
}

fn start_lobby() -> (Lobby, mpsc::Receiver<arena_results::store::Job>) {
    lobby_of(native(AnyGame::new("ttt".parse().unwrap(), &Options::new()).unwrap()))
}

fn lobby_of(usual: Arc<dyn Step>) -> (Lobby, mpsc::Receiver<arena_results::store::Job>) {
    let (time, pace, pause, event) = Default::default();
    let (store, jobs) = Writer::new();
    let (lobby, task) =
        Lobby::new(Settings { usual, time, pace, pause, event }, store, CancellationToken::new());
    tokio::spawn(task);
    (lobby, jobs)
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_one_game_ends_that_game_alone() {
    let (lobby, mut jobs) = start_lobby();
    let mut commit = async || {
        let Some(arena_results::store::Job::Save(record, done)) = jobs.recv().await else {
            panic!("no game came")
        };
        done.send(Ok(record.clone())).unwrap();
        (record.reason, record.moves)
    };
    let ([mut ada, mut bo], [cy, mut di]) = (pair(&lobby, "faulty").await, pair(&lobby, "sound").await);

    assert!(bo.from_table.poll_recv(&mut Context::from_waker(&Waker::from(Arc::new(Trap)))).is_pending());
    send(&ada, json!({"action": "move", "x": 0, "y": 0})).await;
    assert_eq!(commit().await, (Reason::Aborted, "a1".to_owned()));
    let over = next(&mut ada, "game_over").await.unwrap();
    assert_eq!(over["message"], "Game aborted: the server had an internal error.");
    assert_eq!(next(&mut ada, "setup").await, None);

    send(&cy, json!({"action": "resign"})).await;
    assert_eq!(commit().await, (Reason::Resign, String::new()));
    assert_eq!(next(&mut di, "game_over").await.unwrap()["winner"], 2);
    pair(&lobby, "faulty").await;
}

/// A person who asks for a long hold, once they are seated.
async fn person(lobby: &Lobby, room: &str) -> PipeEnd {
    let ((pipe, mut end), key) = (Pipe::new(), arena_results::ids::secret());
    let profile = Profile { name: key.clone(), key, kind: PlayerKind::Human, keeps: None, resumable: true };
    let preferences = Preferences { long_hold: true, ..Preferences::default() };
    let destination = Destination { room: Some(room.to_owned()), ..Destination::default() };
    lobby.join(Occupant::new(profile, Transport::Pipe(pipe), None).with(preferences), destination).await;
    next(&mut end, "setup").await.unwrap();
    end
}

async fn wait(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}

#[tokio::test(start_paused = true)]
async fn a_game_that_both_people_left_is_aborted_after_an_hour_and_one_that_one_left_is_forfeited() {
    let (lobby, mut jobs) = start_lobby();
    drop([person(&lobby, "both").await, person(&lobby, "both").await]);
    let [leaver, _stays] = [person(&lobby, "one").await, person(&lobby, "one").await];
    send(&leaver, json!({"action": "ping"})).await;
    drop(leaver);
    let start = tokio::time::Instant::now();
    for expected in [(30, Reason::Disconnect), (3600, Reason::Aborted)] {
        let Some(arena_results::store::Job::Save(record, done)) = jobs.recv().await else {
            panic!("no game came")
        };
        assert_eq!((start.elapsed().as_secs(), record.reason), expected);
        done.send(Ok(record)).unwrap();
    }
    wait(1).await;
    assert!(lobby.directory.borrow().room("both").is_none());
}

#[tokio::test(start_paused = true)]
async fn past_the_limit_on_long_holds_a_seat_is_held_for_the_usual_time() {
    let (lobby, _jobs) = start_lobby();
    let is_open = |room: usize| lobby.directory.borrow().room(&room.to_string()).is_some();
    for room in 0..=MAX_LONG_HOLDS {
        drop(person(&lobby, &room.to_string()).await);
    }
    wait(31).await;
    assert_eq!([0, MAX_LONG_HOLDS - 1, MAX_LONG_HOLDS].map(is_open), [true, true, false]);

    wait(3600).await;
    drop(person(&lobby, "0").await);
    wait(31).await;
    assert_eq!([0, 1].map(is_open), [true, false], "a hold that has ended makes room for another");
}

#[tokio::test(start_paused = true)]
async fn a_room_plays_a_game_whose_rules_are_slow_and_show_each_seat_its_own_view() {
    let (lobby, mut jobs) = lobby_of(Nim::start(3, &Seat::BOTH, Duration::from_secs(10)));
    let [mut ada, mut bo] = pair(&lobby, "nim").await;
    send(&ada, json!({"action": "move", "move": "7"})).await;
    assert_eq!(next(&mut ada, "error").await.unwrap()["code"], "illegal_move");
    assert_eq!(next(&mut ada, "state").await.unwrap()["current_turn"], 1);

    send(&ada, json!({"action": "move", "move": "1"})).await;
    let asked_at = tokio::time::Instant::now();
    let table = lobby.directory.borrow().room("nim").unwrap().clone();
    let update: Value = serde_json::from_slice(table.update().await.unwrap().json()).unwrap();
    assert_eq!(
        (asked_at.elapsed(), &update["game"], &update["seen_by"]),
        (Duration::ZERO, &json!("nim"), &json!(null))
    );
    for (end, seat, actions) in [(&mut ada, 1, json!([])), (&mut bo, 2, json!(["1", "2"]))] {
        let state = next(end, "state").await.unwrap();
        assert_eq!((&state["seen_by"], &state["valid_actions"]), (&json!(seat), &actions));
    }

    send(&bo, json!({"action": "move", "move": "2"})).await;
    let Some(arena_results::store::Job::Save(record, done)) = jobs.recv().await else {
        panic!("no game came")
    };
    assert_eq!(
        (record.moves.as_str(), record.winner, &record.times_ms[..]),
        ("1 2", Some(Seat::Two), &[0, 0][..])
    );
    done.send(Ok(record)).unwrap();
    assert_eq!(next(&mut bo, "game_over").await.unwrap()["winner"], 2);
    assert_eq!(next(&mut bo, "setup").await.unwrap()["player_id"], 1, "its id is its new seat");
}
