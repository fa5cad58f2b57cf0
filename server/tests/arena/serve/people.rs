//! Clients with `human`.

use crate::support::*;

fn against_the_computer(arena: &Arena, hello: Value) -> Client {
    let mut person = arena.agent(with(json!({"human": true, "opponent": "random"}), &hello));
    person.next_game();
    person
}

/// Plays the first valid action, and waits for the person's next turn.
fn move_and_await_reply(person: &mut Client) -> Value {
    person.send(person.answer_with(&person.state["valid_actions"][0]));
    person.sees(json!({"current_turn": person.setup["player_id"]}))
}

#[test]
fn the_next_game_waits_for_every_persons_ready_and_not_for_the_pause() {
    let arena = Arena::start("--pause 1h");
    let mut pair = arena.pair(json!({"human": true}));
    resign(&mut pair, 0);
    pair[0].act("ready");
    pair[0].assert_quiet();
    assert_has!(arena.spectator(json!({})).next(), {"status": "over", "players": [{"ready": true}, {"ready": false}]});
    pair[1].act("ready");
    assert_eq!(pair[0].next_game()["moves"], "");
}

#[test]
fn a_person_goes_by_seats_while_their_opponent_keeps_its_id() {
    let arena = Arena::start("");
    let mut pair = arena.pair_of(json!({"human": true}), json!({}));
    resign(&mut pair, 0);
    pair[0].act("ready");
    assert_eq!(pair.each_mut().map(|client| client.next_game()["board"][3][3].clone()), [2, 1]);
    assert_has!(pair[0].setup, {"player_id": 2, "first_player": 1});
    assert_has!(pair[1].setup, {"player_id": 2, "first_player": 2});
    assert_has!(json!(resign(&mut pair, 0)), [
        {"winner": 1, "scores": {"1": 2, "2": 0}}, {"winner": 2, "scores": {"1": 0, "2": 2}},
    ]);
}

#[test]
fn a_persons_move_is_never_held_back() {
    let arena = Arena::start("--pace 1h");
    assert_eq!(play_moves(&mut arena.pair(json!({"human": true})), "f5 d6")[0]["moves"], "f5 d6");
}

#[test]
fn a_restart_aborts_the_game_and_keeps_the_seats() {
    let arena = Arena::start("--pause 1h");
    let mut person = against_the_computer(&arena, json!({}));
    move_and_await_reply(&mut person);
    person.act("restart");
    let over = person.expect("game_over");
    assert_has!(over, {"winner": null, "reason": "aborted", "scores": {"1": 0, "2": 0}});
    assert_eq!(arena.record(&over)["reason"], "aborted");
    assert_eq!(person.next_game()["moves"], "");
    assert_eq!(person.setup["player_id"], 1);
}

#[test]
fn a_restart_takes_both_people_and_a_move_withdraws_the_request() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"human": true}));
    pair[0].act("restart");
    pair[0].assert_quiet();
    assert_has!(arena.spectator(json!({})).next(), {"players": [{"restart": true}, {"restart": false}]});
    play_moves(&mut pair, "f5");
    pair[1].act("restart");
    pair[1].assert_quiet();
    pair[0].act("restart");
    assert_eq!(pair[1].expect("game_over")["reason"], "aborted");
}

#[test]
fn a_restarted_game_is_none_of_the_opponents_games() {
    let arena = Arena::start("");
    let [mut person, _agent] = arena.pair_of(json!({"human": true}), json!({"games": 1}));
    person.act("restart");
    person.expect("game_over");
    assert_eq!(person.next_game()["moves"], "");
}

#[test]
fn a_restart_that_comes_after_the_last_move_is_too_late() {
    let arena = Arena::start("--game ttt --pace 1h");
    let [mut agent, mut person] =
        arena.pair_of(json!({"opening": "a1 a2 b1 b2"}), json!({"opening": "a1 a2 b1 b2", "human": true}));
    agent.play("c1");
    agent.assert_quiet();
    person.act("restart");
    assert_has!(person.expect("game_over"), {"winner": 1, "reason": "finished"});
    assert_eq!(person.expect("setup")["player_id"], 1, "seats swap, as after any result");
}

#[test]
fn a_take_back_undoes_the_persons_last_move_and_the_reply() {
    let arena = Arena::start("");
    let mut person = against_the_computer(&arena, json!({"protocol": 1}));
    let before = move_and_await_reply(&mut person);
    move_and_await_reply(&mut person);
    person.act("take_back");
    let after = person.expect("state");
    assert_ne!(after["turn_id"], before["turn_id"]);
    assert_eq!(after, with(before, &json!({"turn_id": after["turn_id"]})));
    person.act("resign");
    let record = arena.record(&person.expect("game_over"));
    assert_eq!((&record["moves"], list(&record["times_ms"]).len()), (&after["moves"], 2));
}

#[test]
fn a_take_back_drops_the_reply_that_is_on_its_way() {
    let arena = Arena::start("--pace 1h");
    let mut person = against_the_computer(&arena, json!({}));
    for notation in ["f5", "d3"] {
        person.play(notation);
        assert_eq!(person.expect("state")["moves"], notation);
        person.act("take_back");
        assert_has!(person.expect("state"), {"moves": "", "current_turn": 1});
    }
}

#[test]
fn the_opening_cannot_be_taken_back() {
    let arena = Arena::start("");
    let mut person = against_the_computer(&arena, json!({"opening": "f5 d6"}));
    person.act("take_back");
    assert_eq!(person.expect("error")["code"], "not_allowed");
}

#[test]
fn only_a_person_may_restart_or_take_back_and_the_latter_only_from_the_computer() {
    let arena = Arena::start("");
    let mut pair = arena.pair_of(json!({"human": true}), json!({}));
    play_moves(&mut pair, "f5 d6");
    for (index, action) in [(0, "take_back"), (1, "take_back"), (1, "restart")] {
        pair[index].act(action);
        assert_has!(json!(pair[index].pending()), [{"code": "not_allowed"}]);
    }
}
