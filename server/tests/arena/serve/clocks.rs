//! Limits, pace and pause. A busy machine can make anything slower, so these assert only lower bounds; the
//! referee's own tests have the exact cases.

use std::time::{Duration, Instant};

use crate::support::*;

#[test]
fn a_legal_answer_at_150_ms_under_a_100_ms_limit_is_a_timeout() {
    let arena = Arena::start("--move-time 100ms --pause 1h");
    let [mut ada, _bo] = arena.pair(json!({}));
    assert_eq!(ada.state["time_left_ms"], 100);
    think(150);
    ada.play("f5");
    let over = ada.expect("game_over");
    assert_says!(over["message"], "Player 2 Wins", "100ms");
    assert_has!(arena.record(&over), {"winner": 2, "reason": "timeout", "moves": ""});
    ada.assert_quiet();
}

#[test]
fn the_deadline_comes_before_the_increment() {
    let arena = Arena::start("--clock 100ms+1s --pause 1h");
    let [mut ada, _bo] = arena.pair(json!({}));
    think(500);
    ada.play("f5");
    assert_has!(ada.next(), {"type": "game_over", "winner": 2, "reason": "timeout"});
}

#[test]
fn an_agent_that_never_writes_loses_at_the_deadline() {
    let arena = Arena::start("--move-time 300ms");
    let start = Instant::now();
    let [mut ada, _bo] = arena.pair(json!({}));
    assert_has!(ada.next(), {"type": "game_over", "winner": 2, "reason": "timeout"});
    assert!(start.elapsed() >= Duration::from_millis(300));
}

#[test]
fn an_agent_that_never_reads_loses_at_the_deadline() {
    let arena = Arena::start("--move-time 300ms");
    let mut deaf = arena.connect("/");
    deaf.send(json!({"client": "agent", "seat": 1}));
    let mut bo = arena.agent(json!({"seat": 2}));
    assert_has!(bo.until("game_over"), {"winner": 2, "reason": "timeout"});
}

#[test]
fn a_clock_is_charged_for_thinking_and_gains_its_increment() {
    let arena = Arena::start("--clock 10m+1m --move-time 5m");
    let mut pair = arena.pair(json!({}));
    assert_has!(pair[0].state, {"time_left_ms": 300_000, "clock_ms": 600_000, "increment_ms": 60_000});
    think(50);
    assert_eq!(play_moves(&mut pair, "f5")[1]["clock_ms"], 600_000);
    let left = number(&play_moves(&mut pair, "d6")[0]["clock_ms"]);
    let spent = number(&arena.record(&resign(&mut pair, 0)[0])["times_ms"][0]);
    assert!(spent >= 50 && (659_999..=660_000).contains(&(left + spent)), "{left} left after {spent}");
}

#[test]
fn the_clock_runs_on_through_a_strike() {
    let arena = Arena::start("--move-time 10m");
    let [mut ada, _bo] = arena.pair(json!({}));
    think(50);
    ada.play("a1");
    assert!(number(&ada.until("state")["time_left_ms"]) <= 599_950);
}

#[test]
fn the_pace_spaces_moves_out() {
    let arena = Arena::start("--pace 100ms");
    let start = Instant::now();
    let [state, _] = play_moves(&mut arena.pair(json!({})), "f5 d6 c3");
    assert_eq!(state["moves"], "f5 d6 c3");
    assert!(start.elapsed() >= Duration::from_millis(300));
}

#[test]
fn a_move_that_the_pace_holds_is_on_no_clock_and_cannot_be_replaced() {
    let arena = Arena::start("--pace 1h --clock 10m");
    let mut pair = arena.pair(json!({}));
    pair[0].play("f5");
    pair[0].play("d3");
    assert_eq!(pair[0].expect("error")["code"], "not_your_turn");
    assert_has!(arena.spectator(json!({})).next(), {"status": "playing", "moves": "", "thinking_ms": null});
    assert_eq!(arena.record(&resign(&mut pair, 1)[0])["moves"], "f5");
}

#[test]
fn the_pause_comes_between_games() {
    let arena = Arena::start("--pause 300ms");
    let mut pair = arena.pair(json!({}));
    let start = Instant::now();
    resign(&mut pair, 0);
    pair[0].next_game();
    assert!(start.elapsed() >= Duration::from_millis(300));
}

/// Its settings ask for an hour, and the client gives up long before that.
#[test]
fn a_built_in_opponent_moves_within_the_servers_limit_whatever_its_settings() {
    let arena = Arena::start("");
    let opponent = "max:time=1h,nodes=1000000000000";
    let mut ada = arena.agent(json!({"opponent": opponent, "seat": 2, "opening": "f5 d6 c3 d3 c4 f4"}));
    assert_eq!(ada.next_game()["current_turn"], 1);
    assert_eq!(ada.expect("state")["current_turn"], 2);
}
