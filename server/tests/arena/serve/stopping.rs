//! Ctrl-C and SIGTERM.

use rustix::process::Signal;

use crate::support::*;

fn stops_cleanly_on(signal: Signal) {
    let mut arena = Arena::start("");
    let silent = arena.connect("/");
    let mut pair = arena.pair(json!({}));
    play_moves(&mut pair, "f5 d6");
    let waiting = arena.agent(json!({}));
    let mut spectator = arena.spectator(json!({}));
    spectator.expect("update");

    assert_eq!(arena.stop(signal), Some(0));
    assert_has!(pair[0].next(), {"type": "game_over", "winner": null, "reason": "aborted"});
    for client in pair.into_iter().chain([waiting, spectator, silent]) {
        assert_eq!(client.closed().0, 1001);
    }
    assert_eq!(arena.folder.files(), ["arena.db"]);
    assert_has!(json!(arena.folder.records()), [{"moves": "f5 d6", "winner": null, "reason": "aborted"}]);
}

#[test]
fn ctrl_c_closes_every_socket_with_a_reason_and_flushes_the_store() {
    stops_cleanly_on(Signal::INT);
}

#[test]
fn so_does_sigterm() {
    stops_cleanly_on(Signal::TERM);
}

#[test]
fn neither_a_search_nor_a_held_seat_nor_a_pause_keeps_the_server_up() {
    let mut arena = Arena::start("--pause 1h");
    let mut waiting = arena.agent(json!({"opponent": "minimax:depth=60", "seat": 2}));
    waiting.next_game();
    let mut resting = arena.pair(json!({"room": "resting"}));
    resign(&mut resting, 0);
    let [ada, mut bo] = arena.pair(json!({"protocol": 1}));
    ada.cut();
    bo.expect("opponent_left");

    assert_eq!(arena.stop(Signal::TERM), Some(0));
    let records = arena.folder.records();
    assert_eq!(records.iter().filter(|record| record["reason"] == "aborted").count(), 2);
}
