use crate::support::*;

#[test]
fn each_join_fault_and_result_has_a_line_and_a_move_has_none() {
    let mut arena = Arena::start("--pause 1h");
    let mut pair = arena.pair(json!({"room": "lab"}));
    pair[0].play("a1");
    pair[0].until("state");
    play_moves(&mut pair, "f5 d6");
    let [over, _] = resign(&mut pair, 0);
    let log = arena.kill();
    assert_eq!(log.len(), 4);
    assert_says!(log[0], "INFO", "ada joined", "lab");
    assert_says!(log[1], "INFO", "bo joined", "lab");
    assert_says!(log[2], "WARN", "ada", "it flips no disc", "lab");
    assert_says!(log[3], "INFO", "bo wins (resign)", text(&over["game_id"]));
}

#[test]
fn a_client_that_is_turned_away_has_a_line() {
    let arena = Arena::start("");
    arena.refusal(json!({"game": "chess"}));
    arena.refusal(json!({"name": "ada", "opponent": "nobody"}));
    assert_says!(arena.log.line("chess"), "WARN");
    assert_says!(arena.log.line("nobody"), "WARN", "ada");
}

#[test]
fn a_flood_of_faults_does_not_flood_the_log() {
    let mut arena = Arena::start("");
    let mut ada = arena.agent(json!({}));
    (0..1000).for_each(|_| ada.act("pass"));
    assert_eq!(ada.pending().len(), 1000);
    assert!(arena.kill().len() < 200);
}

#[test]
fn no_text_of_a_client_can_forge_a_line() {
    let mut arena = Arena::start("--pause 1h");
    let forgery = "x\nforged\r\u{1b}[2J\u{9b}2J";
    for key in ["client", "name", "game", "room", "opponent", "opening", "seat", "resume_key"] {
        arena.refusal(json!({key: forgery}));
    }
    for key in ["ko", "black", "size", forgery] {
        arena.refusal(json!({"game": "go", "options": {key: forgery}}));
    }
    let [mut ada, _bo] = arena.pair(json!({}));
    ada.send(json!({"action": "chat", "text": forgery}));
    ada.send(json!({"action": forgery}));
    ada.send(json!({"action": "move", "x": forgery}));
    ada.send(forgery);
    ada.until("game_over");
    for line in arena.kill() {
        assert!(line.starts_with(char::is_numeric) && !line.contains(char::is_control), "{line:?}");
    }
}
