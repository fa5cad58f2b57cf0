//! The first message, and the URL's query.

use crate::support::*;

#[test]
fn a_bare_hello_gets_a_setup_and_then_a_game_of_othello() {
    let arena = Arena::start("");
    let mut first = arena.agent(json!({}));
    assert_has!(first.setup, {"player_id": 1, "first_player": 1, "game": "othello", "opponent": null});
    let name = first.setup["name"].clone();

    let second = arena.agent(json!({}));
    assert_has!(second.setup, {"player_id": 2, "room": first.setup["room"], "opponent": name, "resume_key": null});
    let state = first.next_game();
    assert_has!(first.setup, {"name": name, "opponent": second.setup["name"], "action_fields": ["x", "y"]});
    assert_has!(state, {
        "current_turn": 1, "valid_actions": [[3, 2], [2, 3], [5, 4], [4, 5]], "game": "othello",
        "first_player": 1, "moves": "", "last_move": null, "score": [2, 2], "time_left_ms": null,
    });
    assert_eq!(state["board"][3], json!([0, 0, 0, 2, 1, 0, 0, 0]));
}

#[test]
fn both_paths_work_on_both_ports() {
    let arena = Arena::start("");
    for port in [arena.port, arena.viewer_port] {
        for path in ["/", "/ws"] {
            let client = Client::connect(([127, 0, 0, 1], port).into(), path, &[]).unwrap();
            assert_eq!(client.join(json!({})).setup["game"], "othello");
        }
    }
}

#[test]
fn binary_frames_are_read_and_unknown_fields_ignored() {
    let arena = Arena::start("");
    let mut ada = arena.connect("/?colour=blue");
    assert!(ada.try_send(br#"{"client":"agent","opponent":"random","mood":[1]}"#.to_vec()));
    ada.until("state");
    assert!(ada.try_send(br#"{"action":"move","x":5,"y":4,"mood":[2]}"#.to_vec()));
    assert_eq!(ada.expect("state")["moves"], "f5");
}

#[test]
fn the_query_gives_keys_and_options() {
    let arena = Arena::start("");
    let ada = arena
        .connect("/?game=go&size=13&komi=0.5&ko=simple&name=Ada+L%C3%B6w&seat=2&room=007")
        .join(json!({}));
    assert_has!(ada.setup, {
        "game": "go", "options": {"size": 13, "komi": 0.5, "ko": "simple"}, "name": "Ada Löw", "player_id": 2,
        "room": "007",
    });
    let mut bo = arena.connect("/ws?game=c4&opening=4453&name=42&opponent=random").join(json!({}));
    assert_eq!(bo.next_game()["moves"], "4 4 5 3");
    assert_eq!(bo.setup["name"], "42");
}

#[test]
fn the_hello_wins_over_the_query() {
    let arena = Arena::start("");
    let hello = json!({"agent_name": "hello", "options": {"size": 7}});
    let ada = arena.connect("/?game=go&size=13&komi=1.5&name=query").join(hello);
    assert_has!(ada.setup, {"name": "hello", "options": {"size": 7, "komi": 1.5}});
}

#[test]
fn the_servers_game_and_options_are_the_default() {
    let arena = Arena::start("--game GO --option size=13");
    assert_has!(arena.agent(json!({})).setup, {"game": "go", "options": {"size": 13, "komi": 6.5}});
    assert_has!(arena.agent(json!({"options": {"komi": 0.5}})).setup, {"options": {"size": 13, "komi": 0.5}});
    assert_has!(arena.agent(json!({"game": "Reversi"})).setup, {"game": "othello"});
}

#[test]
fn nulls_count_as_absent_and_whole_floats_as_integers() {
    let arena = Arena::start("");
    let ada =
        arena.agent(json!({"room": null, "game": "go", "options": {"size": 7.0, "ko": null}, "seat": 2.0}));
    assert_has!(ada.setup, {"player_id": 2, "options": {"size": 7}});
}

#[test]
fn a_name_may_have_64_characters_of_any_script() {
    let arena = Arena::start("");
    assert_eq!(arena.agent(json!({"name": "碁".repeat(64)})).setup["name"], "碁".repeat(64));
    assert_says!(arena.refusal(json!({"name": "碁".repeat(65)}))["message"], "64");
}

#[test]
fn a_bad_hello_is_refused_with_its_cause() {
    let arena = Arena::start("");
    for (hello, code, cause) in [
        (json!({"client": null}), "bad_message", "hello"),
        (json!({"client": "robot"}), "bad_message", "client"),
        (json!({"name": 7}), "bad_message", "name"),
        (json!({"seat": 3}), "bad_message", "seat"),
        (json!({"games": 0}), "bad_message", "games"),
        (json!({"human": "yes"}), "bad_message", "human"),
        (json!({"options": [9]}), "bad_message", "options"),
        (json!({"room": "../x"}), "bad_message", "room"),
        (json!({"room": "r".repeat(65)}), "bad_message", "room"),
        (json!({"game": "chess"}), "unknown_game", "connect-four"),
        (json!({"options": {"size": 9}}), "bad_options", "size"),
        (json!({"game": "go", "options": {"size": 20}}), "bad_options", "5 to 19"),
        (json!({"game": "go", "options": {"ko": "碁".repeat(99)}}), "bad_options", "ko"),
        (json!({"opening": "f5 a1"}), "bad_opening", "move 2 (a1)"),
        (json!({"game": "ttt", "opening": "a1 a2 b1 b2 c1"}), "bad_opening", "no game to play"),
        (json!({"opponent": "minmax"}), "unknown_opponent", "minimax"),
        (json!({"opponent": "minimax:depth=999"}), "unknown_opponent", "depth"),
        (json!({"opponent": "level9"}), "unknown_opponent", "level8"),
        (json!({"opponent": "level8:nodes=1000000000"}), "unknown_opponent", "no setting"),
        (json!({"opponent": "max:threads=64"}), "unknown_opponent", "no setting"),
        (json!({"opponent": "max:time=soon"}), "unknown_opponent", "time"),
        (json!({"opponent": "max:nodes=99999999999999"}), "unknown_opponent", "nodes"),
        (json!({"opponent": "echo hello"}), "unknown_opponent", "no built-in agent"),
        (json!({"resume_key": "nonsense"}), "unauthorized", "resume_key"),
    ] {
        let error = arena.refusal(hello);
        assert_has!(error, {"code": code});
        assert_says!(error["message"], cause);
    }
    assert_eq!(arena.get("/api/rooms")["total"], 0);
}
