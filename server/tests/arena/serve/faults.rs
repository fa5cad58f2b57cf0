//! What the referee does about bad messages, late answers and departures. The long waits are in `patience`.

use arena_games::Illegal;
use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::*;

#[test]
fn an_illegal_move_gets_an_error_and_the_same_state_again() {
    let arena = Arena::start("");
    let [mut ada, mut bo] = arena.pair(json!({}));
    let state = ada.state.clone();
    ada.play("a1");
    let error = ada.expect("error");
    assert_eq!(error["code"], "illegal_move");
    assert_says!(error["message"], "a1", "[0,0]", Illegal::NO_FLIP.0);
    assert_eq!(ada.next(), state);
    bo.assert_quiet();
}

#[test]
fn the_third_bad_answer_in_one_turn_forfeits() {
    let arena = Arena::start("");
    let [mut ada, mut bo] = arena.pair(json!({}));
    ada.play("a1");
    ada.send("nonsense");
    ada.play("h8");
    for kind in ["error", "state", "error", "state", "error"] {
        ada.expect(kind);
    }
    for over in [ada.expect("game_over"), bo.expect("game_over")] {
        assert_has!(over, {"winner": 2, "reason": "illegal_move"});
        assert_says!(over["message"], "Player 2 Wins", r#""x":7"#, Illegal::NO_FLIP.0);
    }
    assert_eq!(ada.next_game()["moves"], "", "it has answered, so it owes nothing");
}

#[test]
fn strikes_start_afresh_each_turn() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({}));
    for moves in ["f5 d6", "c3 d3"] {
        for _ in 0..2 {
            pair[0].play("a1");
            pair[0].until("state");
        }
        assert_eq!(play_moves(&mut pair, moves)[0]["type"], "state");
    }
}

#[test]
fn a_whole_float_is_a_number() {
    let arena = Arena::start("");
    let [mut ada, _bo] = arena.pair(json!({}));
    ada.send(r#"{"action":"move","x":5.0,"y":4e0}"#);
    assert_eq!(ada.expect("state")["moves"], "f5");
}

#[test]
fn an_unreadable_move_gets_an_error_that_names_the_cause() {
    let arena = Arena::start("");
    let mut bystanders = arena.pair(json!({}));
    let nested = "[".repeat(10_000) + &"]".repeat(10_000);
    for (message, code, cause) in [
        (r#"{"action":"move","x":true,"y":4}"#, "bad_message", r#""x" must be a whole number, not true"#),
        (r#"{"action":"move","x":5,"y":"4"}"#, "bad_message", r#""y" must be a whole number"#),
        (r#"{"action":"move","x":2.5,"y":4}"#, "bad_message", r#""x" must be a whole number"#),
        (r#"{"action":"move","x":5}"#, "bad_message", r#""y" is missing"#),
        (r#"{"action":"move","x":5,"y":4,"turn_id":"1"}"#, "bad_message", "turn_id"),
        (r#"{"action":"move","column":3}"#, "bad_message", "--game connect-four"),
        (r#"{"action":"jump"}"#, "bad_message", "jump"),
        (r#"{"x":5,"y":4}"#, "bad_message", r#""action" is missing"#),
        (r#"{"action":"move","x":NaN,"y":4}"#, "bad_message", "NaN"),
        ("[5,4]", "bad_message", "JSON object"),
        ("", "bad_message", "not JSON"),
        (&nested, "bad_message", "nested"),
        (r#"{"action":"move","x":8,"y":4}"#, "illegal_move", "off the board"),
        (r#"{"action":"move","x":-1,"y":4}"#, "illegal_move", "off the board"),
        (r#"{"action":"move","x":261,"y":4}"#, "illegal_move", "off the board"),
        (r#"{"action":"move","x":1e300,"y":4}"#, "illegal_move", "off the board"),
        (r#"{"action":"pass"}"#, "illegal_move", "may not pass"),
    ] {
        let mut ada = arena.agent(json!({"opponent": "random"}));
        let state = ada.next_game();
        ada.send(message);
        let error = ada.expect("error");
        assert_has!(error, {"code": code});
        assert_says!(error["message"], cause);
        assert_eq!(ada.next(), state);
    }
    assert_eq!(play_moves(&mut bystanders, "f5")[1]["moves"], "f5");
}

#[test]
fn invalid_utf8_or_2_mb_closes_the_connection_with_the_cause() {
    let arena = Arena::start("");
    let mut bystanders = arena.pair(json!({}));
    let not_utf8 = Message::Frame(Frame::message(vec![b'"', 0xff, b'"'], OpCode::Data(Data::Text), true));
    for (frame, code, cause) in
        [(not_utf8, 1007, "UTF-8"), (Message::text("x".repeat(2_000_000)), 1009, "64 KiB")]
    {
        let [ada, mut bo] = arena.pair(json!({"room": format!("r{code}"), "protocol": 1}));
        for mut client in [ada, arena.connect("/")] {
            assert!(client.try_send(frame.clone()));
            assert_says!(client.expect("error")["message"], cause);
            let closed = client.closed();
            assert_eq!(closed.0, code);
            assert_says!(closed.1, cause);
        }
        assert_says!(bo.until("game_over")["message"], "Player 2 Wins", cause);
    }
    assert_eq!(play_moves(&mut bystanders, "f5")[1]["moves"], "f5");
}

#[test]
fn a_move_or_pass_out_of_turn_is_no_strike() {
    let arena = Arena::start("--game go");
    let mut pair = arena.pair(json!({}));
    for notation in ["E5", "pass", "E5", "pass"] {
        pair[1].play(notation);
        assert_eq!(pair[1].expect("error")["code"], "not_your_turn");
    }
    pair[1].assert_quiet();
    assert_eq!(play_moves(&mut pair, "D4 E5")[0]["moves"], "D4 E5");
}

#[test]
fn a_move_with_an_old_turn_id_is_no_strike() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"protocol": 1}));
    let stale = pair[0].answer("c3");
    play_moves(&mut pair, "f5 d6");
    for _ in 0..4 {
        pair[0].send(&stale);
        assert_eq!(pair[0].expect("error")["code"], "stale_turn");
    }
    pair[0].assert_quiet();
    assert_eq!(play_moves(&mut pair, "c3")[0]["moves"], "f5 d6 c3");
}

#[test]
fn nothing_can_be_played_or_resigned_before_the_game() {
    let arena = Arena::start("");
    let mut ada = arena.agent(json!({}));
    ada.act("resign");
    ada.play("f5");
    assert_has!(json!(ada.pending()), [{"code": "not_your_turn"}]);
    let _bo = arena.agent(json!({}));
    assert_eq!(ada.next_game()["moves"], "");
}

#[test]
fn an_answer_for_game_1_with_its_turn_id_is_dropped_in_game_2() {
    let arena = Arena::start("");
    let mut pair = arena.pair_of(json!({"seat": 1, "protocol": 1}), json!({}));
    let late = pair[0].answer("f5");
    resign(&mut pair, 1);
    next_game(&mut pair);
    pair[0].send(late);
    assert_eq!(pair[0].expect("error")["code"], "stale_turn");
    assert_eq!(play_moves(&mut pair, "d3")[1]["moves"], "d3");
}

#[test]
fn a_resignation_of_game_1_does_not_lose_game_2() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"protocol": 1}));
    let resignation = |agent: &Client| json!({"action": "resign", "turn_id": agent.state["turn_id"]});
    let late = resignation(&pair[0]);
    resign(&mut pair, 1);
    next_game(&mut pair);
    pair[0].send(late);
    assert_eq!(pair[0].expect("error")["code"], "stale_turn");

    let in_time = resignation(&pair[0]);
    play_moves(&mut pair, "f5");
    pair[0].send(in_time);
    assert_has!(pair[0].next(), {"winner": 2, "reason": "resign"});
}

#[test]
fn an_answer_for_game_1_without_a_turn_id_is_awaited_and_dropped() {
    let arena = Arena::start("");
    let mut pair = arena.pair_of(json!({"seat": 1}), json!({}));
    resign(&mut pair, 1);
    pair[0].act("ready");
    pair[0].assert_quiet();
    pair[0].play("f5");
    next_game(&mut pair);
    assert_eq!(play_moves(&mut pair, "d3")[1]["moves"], "d3");
}

#[test]
fn a_late_answer_is_still_owed_after_a_change_of_opponent() {
    let arena = Arena::start("");
    let [mut ada, bo] = arena.pair(json!({}));
    let mut cy = arena.agent(json!({"name": "cy"}));
    drop(bo);
    ada.sees(json!({"type": "setup", "opponent": "cy"}));
    cy.assert_quiet();
    ada.play("f5");
    assert_eq!(ada.next_game()["moves"], "");
}

#[test]
fn a_person_owes_no_answer_nor_does_an_agent_that_resigned() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"room": "agents"}));
    resign(&mut pair, 0);
    assert_eq!(pair[0].next_game()["first_player"], 2);

    let mut pair = arena.pair_of(json!({"human": true}), json!({}));
    resign(&mut pair, 1);
    pair[0].act("ready");
    assert_eq!(pair[1].next_game()["first_player"], 2);
}

#[test]
fn leaving_in_mid_game_forfeits_at_once() {
    let arena = Arena::start("");
    for (room, protocol, code) in [("a", None, None), ("b", None, Some(1001)), ("c", Some(1), Some(1000))] {
        let [mut ada, bo] = arena.pair(json!({"room": room, "protocol": protocol}));
        match code {
            Some(code) => bo.close(code),
            None => drop(bo),
        }
        assert_has!(ada.next(), {"type": "opponent_left", "name": "bo", "held_ms": null});
        assert_has!(ada.next(), {"type": "game_over", "winner": 1, "reason": "disconnect"});
    }
}

#[test]
fn a_last_move_counts_though_its_sender_leaves_at_once() {
    let arena = Arena::start("--game ttt --pace 1h");
    let [mut ada, mut bo] = arena.pair(json!({"opening": "a1 a2 b1 b2"}));
    ada.play("c1");
    drop(ada);
    assert_has!(bo.until("game_over"), {"winner": 1, "reason": "finished"});
}

#[test]
fn a_client_that_stops_reading_is_dropped() {
    let arena = Arena::start("");
    let [mut ada, mut bo] = arena.pair(json!({}));
    // Each earns an error of some 200 bytes. Together they are far more than any system buffers.
    let junk = json!({"action": "j".repeat(100)}).to_string();
    std::thread::spawn(move || (0..500_000).all(|_| bo.try_send(junk.as_str())));
    assert_says!(ada.until("game_over")["message"], "Player 1 Wins", "stopped reading");
}

#[test]
fn a_client_that_pings_and_never_reads_is_dropped() {
    let arena = Arena::start("");
    let [mut flooder, mut other] = arena.pair(json!({}));
    while flooder.try_send(tungstenite::Message::Ping(vec![0; 125].into())) {}
    assert_says!(other.until("game_over")["message"], "stopped reading");
}
