//! Many games, moves and connections.

use std::thread;

use crate::support::*;

/// Has both play this many games, each on a thread of its own.
fn play_series(pair: [Client; 2], games: usize) {
    thread::scope(|scope| {
        for mut agent in pair {
            scope.spawn(move || (0..games).for_each(|_| assert_eq!(agent.play_game()["reason"], "finished")));
        }
    });
}

#[test]
fn many_games_go_on_at_once() {
    let arena = Arena::start("--game ttt --pause 1h");
    let mut pairs: Vec<_> = (0..50).map(|_| arena.pair(json!({}))).collect();
    assert_eq!(arena.get("/api/rooms")["total"], 50);
    for notation in ["a1", "a2", "b1", "b2", "c1"] {
        pairs.iter_mut().for_each(|pair| drop(play_moves(pair, notation)));
    }
    assert_has!(json!(arena.folder.records()), vec![json!({"moves": "a1 a2 b1 b2 c1", "winner": 1}); 50]);
}

#[test]
fn a_crowd_that_arrives_at_once_is_all_paired() {
    let arena = Arena::start("--game ttt");
    thread::scope(|scope| {
        for _ in 0..40 {
            scope.spawn(|| arena.agent(json!({"games": 1})).play_game());
        }
    });
    assert_has!(json!(arena.folder.records()), vec![json!({"reason": "finished"}); 20]);
}

#[test]
fn agents_that_come_and_go_leave_no_seat_stuck() {
    let arena = Arena::start("--game ttt");
    thread::scope(|scope| {
        for messages in 0..8 {
            let arena = &arena;
            scope.spawn(move || {
                for _ in 0..25 {
                    let mut agent = arena.agent(json!({}));
                    (0..messages).for_each(|_| agent.act("resign"));
                    agent.pending();
                }
            });
        }
    });
    // Each may first meet one of those whose departure is still on its way.
    let mut pair = ["ada", "bo"].map(|name| arena.agent(json!({"name": name, "protocol": 1})));
    for (agent, opponent) in pair.iter_mut().zip(["bo", "ada"]) {
        agent.sees(json!({"type": "setup", "opponent": opponent}));
        assert_eq!(agent.until("state")["moves"], "");
    }
}

#[test]
fn two_instant_agents_play_1000_games_and_no_move_is_rate_limited() {
    let arena = Arena::start("--game ttt");
    let hello = json!({"games": 1000});
    play_series([arena.agent(hello.clone()), arena.agent(hello)], 1000);
    assert_eq!(arena.folder.records().len(), 1000);
}

#[test]
fn a_spectator_that_never_reads_for_10000_moves_holds_nothing_up() {
    let arena = Arena::start("--game c4");
    let mut spectator = arena.spectator(json!({"room": "lab"}));
    spectator.expect("update");
    let mut pair = arena.pair(json!({"room": "lab"}));
    let mut moves = 0;
    while moves < 10_000 {
        moves += play_out(&mut pair)[0].len() - 1;
        next_game(&mut pair);
    }
    drop(pair);
    let kept =
        std::iter::repeat_with(|| spectator.next()).take_while(|update| update["open"] == true).count();
    assert!(kept < moves / 10, "{kept} updates were kept for it");
}
