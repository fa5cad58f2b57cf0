use crate::support::*;

#[test]
fn with_no_room_a_spectator_sees_the_starting_position() {
    let arena = Arena::start("");
    let update = arena.spectator(json!({})).expect("update");
    assert_has!(update, {
        "room": null, "open": false, "status": "waiting", "valid_actions": [], "current_turn": 1,
        "disc_counts": {"1": 2, "2": 2}, "match_scores": {"1": 0, "2": 0}, "scores": {"1": 0, "2": 0},
        "p1_connected": false, "p2_connected": false, "game_over": null, "players": [null, null],
    });
    assert_eq!(update["board"][3], json!([0, 0, 0, 2, 1, 0, 0, 0]));
}

#[test]
fn a_spectator_follows_a_game_from_the_first_arrival_to_the_result() {
    let arena = Arena::start("--pause 1h --move-time 10m");
    let mut spectator = arena.spectator(json!({}));
    let ada = arena.agent(json!({"name": "ada"}));
    assert_has!(spectator.sees(json!({"p1_connected": true})), {
        "room": ada.setup["room"], "status": "waiting", "p2_connected": false, "valid_actions": [], "game_id": null,
        "players": [{"name": "ada", "kind": "agent", "presence": "here"}, null],
    });

    let mut pair = [ada, arena.agent(json!({"name": "bo"}))];
    next_game(&mut pair);
    let [state, _] = play_moves(&mut pair, "f5");
    let update = spectator.sees(json!({"moves": "f5"}));
    assert_has!(update, {"status": "playing", "disc_counts": {"1": 4, "2": 1}, "p2_connected": true});
    assert_has!(update, with(state, &json!({"type": "update", "time_left_ms": update["time_left_ms"]})));
    assert!(["time_left_ms", "thinking_ms", "last_time_ms"].iter().all(|key| update[key].is_u64()));

    let [over, _] = resign(&mut pair, 1);
    assert_has!(spectator.sees(json!({"status": "over"})), {
        "game_over": over["message"], "game_id": over["game_id"], "result": {"winner": 1, "reason": "resign"},
        "match_scores": {"1": 1, "2": 0}, "scores": {"1": 1, "2": 0}, "valid_actions": [], "thinking_ms": null,
    });
}

#[test]
fn spectators_go_by_seats() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({}));
    resign(&mut pair, 0);
    pair[0].next_game();
    let update = arena.spectator(json!({})).next();
    assert_has!(update, {
        "players": [{"name": "bo", "wins": 1}, {"name": "ada", "wins": 0}], "scores": {"1": 1, "2": 0},
        "current_turn": 1, "first_player": 1,
    });
    assert_eq!(update["board"][3][3], 2);
}

#[test]
fn a_spectator_sees_faults_and_who_is_away() {
    let arena = Arena::start("--pause 1h");
    let [mut ada, bo] = arena.pair_of(json!({"protocol": 1}), json!({}));
    let mut spectator = arena.spectator(json!({}));
    ada.play("a1");
    spectator.sees(json!({"players": [{"fault": {"code": "illegal_move"}}, {"fault": null}]}));
    let setup = ada.cut();
    assert_has!(spectator.sees(json!({"p1_connected": false})), {"players": [{"presence": "away"}, {}]});
    let _ada = arena.resume(&setup);
    drop(bo);
    assert_has!(spectator.sees(json!({"status": "over"})), {
        "players": [{"presence": "here"}, {"name": "bo", "presence": "gone"}], "result": {"reason": "disconnect"},
    });
}

#[test]
fn a_spectator_follows_the_newest_room_of_its_game() {
    let arena = Arena::start("");
    let _old = arena.agent(json!({"room": "old"}));
    let (mut usual, mut go) = (arena.spectator(json!({})), arena.spectator(json!({"game": "go"})));
    assert_eq!(usual.next()["room"], "old");
    assert_has!(go.next(), {"room": null, "game": "go"});

    let _go = arena.agent(json!({"room": "stones", "game": "go"}));
    assert_eq!(go.next()["room"], "stones");
    let new = arena.agent(json!({"room": "new"}));
    assert_eq!(usual.sees(json!({"room": "new"}))["game"], "othello");
    drop(new);
    assert_eq!(usual.sees(json!({"room": "old"}))["open"], true);
}

#[test]
fn a_spectator_waits_for_its_room_and_stays_with_it() {
    let arena = Arena::start("");
    let mut spectator = arena.spectator(json!({"room": "Lab"}));
    assert_has!(spectator.next(), {"room": "lab", "open": false});
    assert_eq!(arena.get("/api/rooms")["total"], 0);
    for game in ["go", "connect-four"] {
        let ada = arena.agent(json!({"room": "lab", "game": game}));
        assert_has!(spectator.sees(json!({"p1_connected": true})), {"game": game, "open": true});
        let _newer = arena.agent(json!({}));
        drop(ada);
        assert_eq!(spectator.sees(json!({"open": false}))["room"], "lab");
    }
}

#[test]
fn the_last_update_of_a_closed_room_holds_its_result() {
    let arena = Arena::start("--game ttt");
    let mut ada = arena.agent(json!({"room": "lab", "opponent": "random", "games": 1}));
    let mut spectator = arena.spectator(json!({"room": "lab"}));
    spectator.sees(json!({"open": true}));
    let over = ada.play_game();
    assert_has!(spectator.sees(json!({"open": false})), {"status": "over", "game_over": over["message"]});
}

#[test]
fn any_number_may_watch_and_none_may_play() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({}));
    let mut spectators: Vec<_> = (0..50).map(|_| arena.spectator(json!({}))).collect();
    spectators[0].send(pair[0].answer("d3"));
    spectators[0].act("resign");
    spectators[0].pending();
    play_moves(&mut pair, "f5");
    for spectator in &mut spectators {
        assert_eq!(spectator.sees(json!({"moves": "f5"}))["status"], "playing");
    }
}

#[test]
fn a_spectator_can_have_two_built_in_agents_play() {
    let arena = Arena::start("--pause 1h");
    let hello = json!({"agents": ["random", "greedy"], "game": "ttt", "opening": "b2", "room": "show"});
    let mut spectator = arena.spectator(hello.clone());
    let update = spectator.sees(json!({"status": "over"}));
    assert_has!(update, {
        "room": "show", "opening_plies": 1, "result": {"reason": "finished"},
        "players": [{"name": "random", "kind": "builtin"}, {"name": "greedy"}],
    });
    assert_eq!(arena.spectator(hello).next()["game_id"], update["game_id"], "a reload shows the same game");
    assert_eq!(arena.refusal(json!({"room": "show"}))["code"], "room_full");
}

#[test]
fn a_bad_exhibition_is_refused() {
    let arena = Arena::start("");
    let _ada = arena.agent(json!({"room": "lab"}));
    for (hello, code) in [
        (json!({"agents": ["random", "nobody"]}), "unknown_opponent"),
        (json!({"agents": ["random"]}), "bad_message"),
        (json!({"agents": ["random", "random"], "room": "lab"}), "room_full"),
        (json!({"game": "chess"}), "unknown_game"),
    ] {
        assert_eq!(arena.refusal(with(hello, &json!({"client": "frontend"})))["code"], code);
    }
    assert_eq!(arena.get("/api/rooms")["total"], 1);
}

#[test]
fn the_demo_plays_game_after_game() {
    let arena = Arena::start("--demo --game ttt --pace 10ms");
    let mut spectator = arena.spectator(json!({}));
    let first = spectator.sees(json!({"status": "playing"}));
    assert_has!(first, {"room": "demo", "players": [{"kind": "builtin"}, {"kind": "builtin"}]});
    spectator.sees(json!({"players": [{"name": first["players"][1]["name"]}, {}]}));
    assert_eq!(arena.record(&first)["reason"], "finished");
}
