//! Who plays whom, in which room and seat, and for how long.

use crate::support::*;

#[test]
fn agents_are_paired_only_with_those_who_want_the_same() {
    let arena = Arena::start("");
    let wishes = [
        json!({}),
        json!({"opening": "f5"}),
        json!({"game": "connect-four"}),
        json!({"game": "go"}),
        json!({"game": "go", "options": {"size": 13}}),
        json!({"room": "lab"}),
    ];
    let waiting = wishes.clone().map(|wish| arena.agent(wish));
    assert!(waiting.iter().all(|agent| agent.setup["opponent"].is_null()));
    for (wish, first) in wishes.into_iter().zip(&waiting).rev() {
        assert_eq!(arena.agent(wish).setup["opponent"], first.setup["name"]);
    }
}

#[test]
fn options_that_spell_the_defaults_out_are_the_same_options() {
    let arena = Arena::start("");
    let [ada, _bo] = arena.pair_of(json!({"game": "go"}), json!({"game": "baduk", "options": {"size": 9}}));
    assert_eq!(ada.setup["opponent"], "bo");
}

#[test]
fn the_longest_waiting_agent_is_paired_first() {
    let arena = Arena::start("");
    let names = ["first", "second", "third"];
    let _waiting = names.map(|name| arena.agent(json!({"name": name, "seat": 1})));
    let newcomers = names.map(|_| arena.agent(json!({})));
    assert_eq!(newcomers.each_ref().map(|agent| text(&agent.setup["opponent"])), names);
}

#[test]
fn an_agent_that_left_the_queue_is_not_paired() {
    let arena = Arena::start("");
    for protocol in [json!(null), json!(1)] {
        let name = text(&arena.agent(json!({"protocol": protocol})).cut()["name"]).to_owned();
        arena.log.line(&format!("{name} left"));
    }
    let [ada, _bo] = arena.pair(json!({}));
    assert_has!(ada.setup, {"player_id": 1, "opponent": "bo"});
}

#[test]
fn whoever_is_left_alone_starts_a_new_series_with_the_next_to_come() {
    let arena = Arena::start("--pause 1h");
    let [ada, mut bo] = arena.pair(json!({}));
    ada.close(1000);
    assert_has!(bo.expect("opponent_left"), {"name": "ada", "held_ms": null});
    assert_has!(bo.expect("game_over"), {"winner": 2, "scores": {"1": 0, "2": 1}});

    let mut pair = [bo, arena.agent(json!({"name": "cy"}))];
    next_game(&mut pair);
    assert_has!(pair[0].setup, {"player_id": 2, "first_player": 2, "opponent": "cy"});
    assert_has!(resign(&mut pair, 0)[0], {"winner": 1, "scores": {"1": 1, "2": 0}});
}

#[test]
fn two_agents_left_alone_are_paired_with_each_other() {
    let arena = Arena::start("");
    let [ada, bo] = arena.pair(json!({}));
    let [cy, di] = arena.pair_of(json!({"name": "cy"}), json!({"name": "di"}));
    drop((ada, cy));
    let mut pair = [bo, di];
    for (agent, opponent) in pair.iter_mut().zip(["di", "bo"]) {
        agent.until("game_over");
        agent.until("state");
        assert_has!(agent.setup, {"player_id": 2, "opponent": opponent});
    }
    assert_ne!(pair[0].is_to_move(), pair[1].is_to_move());
    assert_eq!(play_out(&mut pair)[0].last().unwrap()["reason"], "finished");
    assert_eq!(arena.get("/api/rooms")["total"], 1);
}

#[test]
fn room_codes_ignore_letter_case_and_the_first_to_arrive_decides_the_game() {
    let arena = Arena::start("");
    let first = json!({"room": "Lab-3", "game": "go", "options": {"size": 5}, "opening": "c3"});
    let [_ada, bo] = arena.pair_of(first, json!({"room": "LAB-3"}));
    assert_has!(bo.setup, {"room": "lab-3", "game": "go", "options": {"size": 5}});
    assert_eq!(bo.state["moves"], "C3");
}

#[test]
fn a_waiting_agent_can_be_joined_by_its_rooms_code() {
    let arena = Arena::start("");
    let ada = arena.agent(json!({"name": "ada"}));
    let bo = arena.agent(json!({"room": ada.setup["room"]}));
    assert_eq!(bo.setup["opponent"], "ada");
    assert_has!(arena.agent(json!({})).setup, {"opponent": null});
}

#[test]
fn a_room_turns_away_those_who_do_not_fit() {
    let arena = Arena::start("");
    let _ada = arena.agent(json!({"room": "lab", "seat": 1}));
    for (hello, code) in [
        (json!({"room": "lab", "game": "go"}), "room_mismatch"),
        (json!({"room": "lab", "opening": "f5"}), "room_mismatch"),
        (json!({"room": "lab", "seat": 1}), "seat_taken"),
        (json!({"room": "lab", "opponent": "random"}), "room_full"),
    ] {
        assert_eq!(arena.refusal(hello)["code"], code);
    }
    let _bo = arena.agent(json!({"room": "lab"}));
    assert_eq!(arena.refusal(json!({"room": "lab"}))["code"], "room_full");
}

#[test]
fn a_free_seat_in_a_named_room_goes_to_no_stranger() {
    let arena = Arena::start("");
    let [ada, mut bo] = arena.pair(json!({"room": "lab"}));
    drop(ada);
    bo.until("game_over");
    assert_has!(arena.agent(json!({})).setup, {"opponent": null});
    assert_has!(arena.agent(json!({"room": "lab"})).setup, {"opponent": "bo"});
}

#[test]
fn a_room_closes_with_its_last_client_and_frees_its_code() {
    let arena = Arena::start("");
    let mut ada = arena.agent(json!({"room": "lab", "opponent": "random"}));
    ada.next_game();
    let mut spectator = arena.spectator(json!({"room": "lab"}));
    spectator.sees(json!({"open": true}));
    drop(ada);
    spectator.sees(json!({"open": false}));
    assert_eq!(arena.get("/api/rooms")["total"], 0);
    assert_has!(arena.agent(json!({"room": "lab", "game": "go"})).setup, {"game": "go", "opponent": null});
}

#[test]
fn a_seat_that_is_asked_for_is_kept() {
    let arena = Arena::start("");
    let mut pair = arena.pair_of(json!({}), json!({"seat": 1}));
    for _ in 0..3 {
        assert!(pair[1].is_to_move() && !pair[0].is_to_move());
        let [over, _] = resign(&mut pair, 1);
        assert_has!(arena.record(&over), {"players": ["bo", "ada"], "winner": 2});
        assert_eq!(over["winner"], pair[0].setup["player_id"]);
        next_game(&mut pair);
    }
}

#[test]
fn an_opening_is_played_before_each_game() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"opening": "F5d6 c3", "protocol": 1}));
    for _ in 0..2 {
        assert_has!(pair[0].state, {"moves": "f5 d6 c3", "last_move": [2, 2]});
        assert_ne!(pair[0].state["current_turn"], pair[0].state["first_player"]);
        let [over, _] = resign(&mut pair, 0);
        assert_has!(arena.record(&over), {"opening_plies": 3, "times_ms": [0, 0, 0]});
        next_game(&mut pair);
    }
}

#[test]
fn an_agent_is_closed_once_its_games_are_played() {
    let arena = Arena::start("--game ttt");
    let mut ada = arena.agent(json!({"name": "ada", "opponent": "random", "games": 3}));
    for _ in 0..3 {
        assert_eq!(ada.play_game()["reason"], "finished");
    }
    assert_eq!(ada.closed().0, 1000);
    assert_has!(json!(arena.folder.records()), [
        {"players": ["ada", "random"]}, {"players": ["random", "ada"]}, {"players": ["ada", "random"]},
    ]);
}

#[test]
fn the_opponent_of_an_agent_that_is_done_wins_nothing_by_it() {
    let arena = Arena::start("");
    let mut pair = arena.pair_of(json!({"games": 1}), json!({}));
    resign(&mut pair, 0);
    assert_has!(pair[1].next(), {"type": "opponent_left", "name": "ada"});
    pair[1].assert_quiet();
    assert_eq!(arena.folder.records().len(), 1);
}
