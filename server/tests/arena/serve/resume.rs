//! A `protocol` client's way back to its seat.

use crate::support::*;

#[test]
fn a_dropped_seat_is_held_and_the_opponent_is_told() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"protocol": 1}));
    play_moves(&mut pair, "f5");
    let [ada, mut bo] = pair;
    let setup = ada.cut();
    assert_has!(bo.next(), {"type": "opponent_left", "name": "ada", "held_ms": 30_000});
    bo.play("d6");
    let state = bo.expect("state");

    let mut ada = arena.resume(&setup);
    assert_eq!(ada.setup, setup);
    assert_eq!(ada.next(), state);
    assert_has!(bo.next(), {"type": "opponent_back", "name": "ada"});
    assert_eq!(play_moves(&mut [ada, bo], "c3")[1]["moves"], "f5 d6 c3");
}

#[test]
fn a_connection_is_cut_in_mid_turn_then_resumed_and_the_move_is_sent_again() {
    let arena = Arena::start("--game go");
    let [mut old, mut bo] = arena.pair(json!({"protocol": 1}));
    // A second pass would be legal, so only the turn's id can stop it.
    let answer = old.answer("pass");
    old.send(&answer);
    bo.expect("state");
    bo.play("E5");
    let state = bo.expect("state");

    let mut new = arena.resume(&old.setup);
    assert_eq!(new.next(), state);
    assert_eq!(old.closed().0, 1000);
    new.send(&answer);
    assert_eq!(new.expect("error")["code"], "stale_turn");
    assert_eq!(play_moves(&mut [new, bo], "D4")[1]["moves"], "pass E5 D4");
}

#[test]
fn a_move_that_never_arrived_counts_when_it_is_sent_again() {
    let arena = Arena::start("");
    let [ada, mut bo] = arena.pair(json!({"protocol": 1}));
    let answer = ada.answer("f5");
    let mut ada = arena.resume(&ada.cut());
    ada.send(answer);
    assert_eq!(bo.until("state")["moves"], "f5");
}

#[test]
fn a_close_code_other_than_1000_holds_the_seat_against_newcomers() {
    let arena = Arena::start("");
    let [ada, mut bo] = arena.pair(json!({"protocol": 1, "room": "lab"}));
    ada.close(1001);
    assert_eq!(bo.expect("opponent_left")["held_ms"], 30_000);
    assert_eq!(arena.refusal(json!({"room": "lab", "name": "ada"}))["code"], "room_full");
}

#[test]
fn the_clock_runs_while_a_seat_is_held_and_the_result_is_told_on_return() {
    let arena = Arena::start("--move-time 300ms --pause 1h");
    let [ada, mut bo] = arena.pair(json!({"protocol": 1}));
    let setup = ada.cut();
    let over = bo.until("game_over");
    assert_has!(over, {"winner": 2, "reason": "timeout"});
    assert_eq!(arena.resume(&setup).next(), over);
}

#[test]
fn the_next_game_waits_for_a_held_seat() {
    let arena = Arena::start("");
    let [ada, mut bo] = arena.pair(json!({"protocol": 1}));
    let setup = ada.cut();
    bo.expect("opponent_left");
    bo.act("resign");
    bo.expect("game_over");
    bo.assert_quiet();
    let mut ada = arena.resume(&setup);
    assert_has!(ada.expect("game_over"), {"winner": 1, "scores": {"1": 1, "2": 0}});
    assert_eq!(ada.next_game()["first_player"], 2);
}

#[test]
fn an_agent_resumes_into_its_exchanged_view() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"protocol": 1}));
    resign(&mut pair, 0);
    let state = pair[0].next_game();
    let mut ada = arena.resume(&pair[0].setup);
    assert_has!(ada.setup, {"player_id": 1, "first_player": 2});
    assert_eq!(ada.next(), state);
}

#[test]
fn both_may_drop_and_come_back() {
    let arena = Arena::start("");
    let setups = arena.pair(json!({"protocol": 1})).map(Client::cut);
    arena.log.line("ada lost its connection");
    arena.log.line("bo lost its connection");
    let mut pair = setups.map(|setup| arena.resume(&setup));
    pair.iter_mut().for_each(|agent| drop(agent.pending()));
    assert_eq!(play_moves(&mut pair, "f5")[1]["moves"], "f5");
}

#[test]
fn the_key_of_one_who_left_for_good_holds_no_seat() {
    let arena = Arena::start("");
    let [ada, _bo] = arena.pair(json!({"protocol": 1}));
    let key = ada.setup["resume_key"].clone();
    ada.close(1000);
    assert_eq!(arena.refusal(json!({"resume_key": key}))["code"], "unauthorized");
}

#[test]
fn nobody_else_is_shown_a_key() {
    let mut arena = Arena::start("");
    let [ada, bo] = arena.pair(json!({"protocol": 1}));
    let _ada = arena.resume(&ada.setup);
    let shown =
        json!([bo.setup, bo.state, arena.spectator(json!({})).next(), arena.get("/api/rooms"), arena.kill()]);
    assert!(!shown.to_string().contains(text(&ada.setup["resume_key"])));
}
