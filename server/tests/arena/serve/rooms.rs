//! What the viewer's rooms rely on: long holds, unlisted rooms, two at one screen, pings, and telling why.

use tungstenite::Message;
use tungstenite::protocol::CloseFrame;

use crate::support::*;

fn person(more: Value) -> Value {
    with(json!({"human": true, "protocol": 1, "room": "ours"}), &more)
}

fn chat(text: &str) -> Value {
    json!({"action": "chat", "text": text})
}

#[test]
fn a_seat_is_held_for_an_hour_only_if_asked_for_and_nobody_waits() {
    let arena = Arena::start("");
    let (holds, agent) = (json!({"hold": true}), json!({"human": false}));
    let both_at_one_screen = json!({"hold": true, "one_screen": true});
    let cases = [
        ("own agent", &holds, &agent, 0, 3_600_000),
        ("one screen", &both_at_one_screen, &both_at_one_screen, 0, 3_600_000),
        ("friend in mid-game", &holds, &holds, 0, 30_000),
        ("visitor of an agent", &agent, &holds, 1, 30_000),
        ("not asked for", &json!({}), &agent, 0, 30_000),
        ("no person", &json!({"human": false, "hold": true}), &agent, 0, 30_000),
    ];
    for (case, first, second, leaver, held_ms) in cases {
        let room = json!({"room": case.replace(' ', "-")});
        let [first, second] = [first, second].map(|more| with(person(more.clone()), &room));
        let mut pair = Vec::from(arena.pair_of(first, second));
        pair[leaver].act("ping");
        pair.remove(leaver).close(4000);
        assert_eq!(pair[0].expect("opponent_left")["held_ms"], held_ms, "{case}");
    }
}

#[test]
fn a_person_who_may_not_know_that_the_game_began_keeps_the_long_hold() {
    let arena = Arena::start("");
    let [host, mut friend] = arena.pair(person(json!({"hold": true})));
    host.cut();
    assert_eq!(friend.expect("opponent_left")["held_ms"], 3_600_000);
}

#[test]
fn a_room_whose_people_are_away_for_long_is_off_the_lists_until_they_return() {
    let arena = Arena::start("");
    let _other = arena.agent(json!({"room": "other"}));
    let player = arena.agent(person(json!({"hold": true, "opponent": "random"})));
    let mut follower = arena.spectator(json!({}));
    follower.sees(json!({"room": "ours"}));
    let setup = player.cut();
    follower.sees(json!({"room": "other"}));
    assert_has!(arena.get("/api/rooms"), {"total": 1, "rooms": [{"room": "other"}]});
    let mut back = arena.resume(&setup);
    back.pending();
    assert_has!(arena.get("/api/rooms"), {"total": 2});
}

#[test]
fn an_unlisted_room_is_found_only_by_its_code() {
    let arena = Arena::start("");
    let mut host = arena.agent(json!({"unlisted": true}));
    let code = host.setup["room"].clone();
    assert_has!(arena.get("/api/rooms"), {"total": 0, "rooms": []});
    assert_has!(arena.spectator(json!({})).next(), {"room": null});
    assert_has!(arena.spectator(json!({"room": code})).next(), {"open": true, "unlisted": true});
    assert_ne!(arena.agent(json!({})).setup["room"], code, "nobody is paired into it");
    let _guest = arena.agent(json!({"room": code}));
    assert_eq!(host.next_game()["moves"], "");
}

#[test]
fn the_chat_of_an_unlisted_room_is_for_those_who_were_there() {
    let arena = Arena::start("");
    let mut host = arena.agent(person(json!({"unlisted": true, "name": "host"})));
    let mut friend = arena.agent(person(json!({"name": "friend"})));
    friend.send(chat("a secret"));
    let log = json!({"type": "chat_log", "lines": [{"id": 1, "name": "friend", "text": "a secret"}]});
    host.sees(log.clone());
    assert_has!(arena.spectator(json!({"room": "ours"})).next(), {"chat": []});
    friend.close(1000);
    host.until("game_over");

    let mut later = arena.agent(person(json!({})));
    assert_has!(later.expect("chat_log"), {"lines": []});
    assert_eq!(arena.resume(&host.cut()).expect("chat_log"), log);
}

#[test]
fn at_one_screen_either_person_takes_back_the_last_move() {
    let arena = Arena::start("");
    let mut pair = arena.pair(person(json!({"one_screen": true})));
    play_moves(&mut pair, "f5 d6");
    for moves in ["f5", ""] {
        pair[0].act("take_back");
        assert_eq!(pair[0].expect("state")["moves"], moves);
    }

    let mut pair =
        arena.pair_of(person(json!({"room": "b", "one_screen": true})), person(json!({"room": "b"})));
    play_moves(&mut pair, "f5");
    pair[0].act("take_back");
    assert_eq!(pair[0].expect("error")["code"], "not_allowed", "both must say so");
}

#[test]
fn a_person_who_is_not_ready_starts_no_game() {
    let arena = Arena::start("");
    let mut player = arena.agent(person(json!({"opponent": "random", "ready": false})));
    arena
        .spectator(json!({}))
        .sees(json!({"status": "waiting", "players": [{"ready": false}, {"ready": true}]}));
    player.act("ready");
    assert_eq!(player.next_game()["moves"], "");
}

#[test]
fn exact_options_take_nothing_from_the_server() {
    let arena = Arena::start("--game go --option handicap=2");
    let handicap = |hello| arena.agent(hello).setup["options"]["handicap"].clone();
    assert_eq!(handicap(json!({"options": {"size": 13}})), 2);
    assert_eq!(handicap(json!({"options": {"size": 13}, "exact_options": true})), Value::Null);
}

#[test]
fn a_ping_is_answered_and_a_numbered_request_counts_once() {
    let arena = Arena::start("");
    let [mut ada, mut bo] = arena.pair(person(json!({})));
    let line = with(chat("once"), &json!({"request_number": 7}));
    ada.send(&line);
    bo.expect("chat");
    let mut ada = arena.resume(&ada.cut());
    ada.send(&line);
    ada.act("ping");
    assert_eq!(ada.until("pong")["request_number"], 7);
    let mut spectator = arena.spectator(json!({}));
    assert_has!(spectator.next(), {"chat": [{"text": "once"}], "players": [{"fault": null}, {}]});
    spectator.act("ping");
    spectator.until("pong");
}

#[test]
fn a_room_shows_why_an_agent_was_refused_until_one_joins() {
    let arena = Arena::start("");
    let _host = arena.agent(person(json!({})));
    let mut spectator = arena.spectator(json!({"room": "ours"}));
    for game in ["go", "chess"] {
        let error = arena.refusal(json!({"client": "agent", "room": "ours", "game": game}));
        spectator.sees(json!({"turned_away": {"code": error["code"], "message": error["message"]}}));
    }
    let _agent = arena.agent(json!({"room": "ours"}));
    assert_has!(spectator.sees(json!({"status": "playing"})), {"turned_away": null});
}

#[test]
fn the_reason_of_a_close_frame_is_the_detail_of_the_forfeit() {
    let arena = Arena::start("");
    let [mut ada, mut bo] = arena.pair(json!({}));
    let farewell = CloseFrame { code: 1000.into(), reason: "KeyError:\n'x'".into() };
    assert!(ada.try_send(Message::Close(Some(farewell))));
    let record = arena.record(&bo.until("game_over"));
    assert_eq!(record["reason"], "disconnect");
    assert_says!(record["detail"], "KeyError: 'x'");
}
