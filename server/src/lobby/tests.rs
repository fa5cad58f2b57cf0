use std::task::{Context, Wake, Waker};

use arena_games::Options;
use arena_protocol::{PlayerKind, Reason};
use serde_json::{Value, json};

use super::*;
use crate::table::{Line, Pipe, PipeEnd, Profile};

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
        let key = crate::ids::secret();
        let profile =
            Profile { name: key.clone(), key, kind: PlayerKind::Agent, keeps: None, resumable: false };
        let destination = Destination { room: Some(room.to_owned()), ..Destination::default() };
        lobby.join(Occupant::new(profile, Line::Pipe(pipe), None), destination).await;
    }
    assert!(next(&mut ada, "state").await.is_some() && next(&mut bo, "state").await.is_some());
    [ada, bo]
}

async fn send(end: &PipeEnd, message: Value) {
    end.to_table.send(Ok(message.to_string().into())).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_one_game_ends_that_game_alone() {
    let usual = AnyGame::new("ttt".parse().unwrap(), &Options::new()).unwrap();
    let (time, pace, pause, event) = Default::default();
    let (store, mut jobs) = Writer::new();
    let (lobby, task) =
        Lobby::new(Settings { usual, time, pace, pause, event }, store, CancellationToken::new());
    tokio::spawn(task);
    let mut commit = async || {
        let Some(crate::store::Job::Save(record, done)) = jobs.recv().await else { panic!("no game came") };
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
