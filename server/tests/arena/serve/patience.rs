//! The referee's long waits, at their real length. They mostly sleep, so give them a thread each.

use std::time::{Duration, Instant};

use crate::support::*;

#[track_caller]
fn assert_waited(start: Instant, seconds: u64) {
    assert!(start.elapsed() >= Duration::from_secs(seconds), "it took only {:?}", start.elapsed());
}

#[test]
fn a_late_answer_is_awaited_for_150_s() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({}));
    let start = Instant::now();
    resign(&mut pair, 1);
    let [ada, mut bo] = pair;
    ada.wait_up_to(Duration::from_secs(150) + TIMEOUT);
    let (code, reason) = ada.closed();
    assert_waited(start, 150);
    assert_eq!(code, 1008);
    assert_says!(reason, "150 s");
    bo.expect("opponent_left");
    let _cy = arena.agent(json!({}));
    assert_eq!(bo.next_game()["moves"], "");
}

#[test]
fn an_agent_that_blocks_for_65_s_with_no_limit_plays_on_and_is_logged_once() {
    let mut arena = Arena::start("");
    let mut people = arena.pair_of(json!({"human": true, "name": "cy"}), json!({}));
    let start = Instant::now();
    let mut pair = arena.pair(json!({}));
    assert_says!(arena.log.line("has not answered"), "ada", "`deliberate`", "`None`");
    assert_waited(start, 30);
    think(35_000);
    assert_eq!(play_moves(&mut pair, "f5")[1]["moves"], "f5");
    assert_eq!(play_moves(&mut people, "f5")[1]["moves"], "f5");
    assert_eq!(arena.kill().iter().filter(|line| line.contains("WARN")).count(), 1);
}

#[test]
fn a_seat_is_held_for_30_s_and_then_forfeited() {
    let arena = Arena::start("");
    let [ada, mut bo] = arena.pair(json!({"protocol": 1}));
    let start = Instant::now();
    let setup = ada.cut();
    assert_eq!(bo.expect("opponent_left")["held_ms"], 30_000);
    assert_has!(bo.expect("opponent_left"), {"held_ms": null});
    assert_waited(start, 30);
    assert_has!(bo.expect("game_over"), {"winner": 2, "reason": "disconnect"});
    assert_eq!(arena.refusal(json!({"resume_key": setup["resume_key"]}))["code"], "unauthorized");
}

#[test]
fn a_hello_is_due_within_30_s() {
    let arena = Arena::start("");
    let start = Instant::now();
    let mut silent = arena.connect("/");
    assert_says!(silent.expect("error")["message"], "no hello");
    assert_waited(start, 30);
    assert_eq!(silent.closed().0, 1008);
}

#[test]
fn an_exhibition_closes_once_nobody_has_watched_for_10_s() {
    let arena = Arena::start("--pace 1h");
    let start = Instant::now();
    let mut spectator = arena.spectator(json!({"agents": ["random", "random"], "room": "show"}));
    spectator.sees(json!({"status": "playing"}));
    drop(spectator);
    arena.log.line("nobody was watching");
    assert_waited(start, 10);
    assert_has!(arena.spectator(json!({"room": "show"})).sees(json!({"open": false})), {"p1_connected": false});
}
