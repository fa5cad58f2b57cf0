//! What an agent tells of its search.

use crate::support::*;

fn f5_with(agent: &Client, info: Value) -> Value {
    with(agent.answer("f5"), &json!({"info": info}))
}

/// An `info` that takes exactly this many bytes.
fn info_of(bytes: usize) -> Value {
    json!({"note": "n".repeat(bytes - r#"{"note":""}"#.len())})
}

#[test]
fn info_reaches_spectators_and_the_store_but_never_the_opponent() {
    let arena = Arena::start("--pause 1h");
    let [mut ada, mut bo] = arena.pair(json!({"protocol": 1}));
    let info = json!({"eval": 0.1, "note": "secret", "values": {"f5": 0.6}, "nodes": u64::MAX});
    ada.send(f5_with(&ada, info.clone()));
    let state = bo.expect("state");
    assert_eq!(arena.spectator(json!({})).next()["last_info"], info);
    bo.act("resign");
    let over = bo.expect("game_over");
    assert_eq!(arena.record(&over)["info"], json!([info]));
    assert!(!json!([state, over]).to_string().contains("secret"));
}

#[test]
fn a_forfeit_does_not_quote_the_info_to_the_opponent() {
    let arena = Arena::start("");
    let [mut ada, mut bo] = arena.pair(json!({}));
    (0..3).for_each(|_| ada.send(r#"{"action":"move","x":0,"y":0,"info":{"note":"secret"}}"#));
    let over = bo.expect("game_over");
    assert_says!(over["message"], r#""x":0,"y":0"#);
    assert!(!over.to_string().contains("secret"));
}

#[test]
fn info_may_take_16_kib() {
    let arena = Arena::start("");
    let [mut ada, _bo] = arena.pair(json!({}));
    ada.send(f5_with(&ada, info_of(16 * 1024)));
    assert_eq!(ada.expect("state")["moves"], "f5");
    assert_eq!(arena.spectator(json!({})).next()["last_info"], info_of(16 * 1024));
}

#[test]
fn a_move_with_a_bad_info_is_refused_and_may_be_sent_again() {
    let arena = Arena::start("");
    let deep = (0..100).fold(json!(1), |inner, _| json!({"a": inner}));
    for (info, cause) in [(info_of(16 * 1024 + 1), "16384"), (json!("deep"), "object"), (deep, "nested")] {
        let mut ada = arena.agent(json!({"opponent": "random"}));
        ada.next_game();
        ada.send(f5_with(&ada, info));
        assert_says!(ada.expect("error")["message"], "info", cause);
        assert_eq!(ada.expect("state")["moves"], "");
        ada.send(f5_with(&ada, json!(null)));
        assert_eq!(ada.expect("state")["moves"], "f5");
    }
}

#[test]
fn a_built_in_agents_info_is_stored() {
    let arena = Arena::start("--game c4");
    let over = arena.agent(json!({"opponent": "minimax:depth=2"})).play_game();
    let info = &arena.record(&over)["info"];
    assert_has!(json!([info[0], info[1]]), [null, {"depth": 2}]);
}
