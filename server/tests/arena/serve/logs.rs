use arena_games::Illegal;

use crate::support::*;

#[test]
fn each_join_fault_and_result_has_a_line_and_a_move_has_none() {
    let mut arena = Arena::start("--pause 1h");
    let mut pair = arena.pair(json!({"room": "lab"}));
    pair[0].play("a1");
    pair[0].until("state");
    play_moves(&mut pair, "f5 d6");
    let [over, _] = resign(&mut pair, 0);
    arena.log.line("wins");
    let log = arena.kill();
    assert_eq!(log.len(), 4);
    assert_says!(log[0], "INFO", "ada joined", "lab");
    assert_says!(log[1], "INFO", "bo joined", "lab");
    assert_says!(log[2], "WARN", "ada", Illegal::NO_FLIP.0, "lab");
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
    arena.log.line("wins");
    for line in arena.kill() {
        assert!(line.starts_with(char::is_numeric) && !line.contains(char::is_control), "{line:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_flood_of_joins_or_refusals_is_cut_short_and_counted_but_no_result_is() {
    let arena = Arena::start("");
    for _ in 0..150 {
        arena.refusal(json!({"game": "chess"}));
        let mut ada = arena.agent(json!({"opponent": "random", "games": 1}));
        ada.act("resign");
        ada.until("game_over");
    }
    let log = arena.whole_log();
    let lines = |text: &str| log.iter().filter(|line| line.contains(text)).count();
    let dropped = log.iter().filter(|line| line.contains("log lines were dropped"));
    let dropped: usize = dropped.map(|line| line.split(' ').nth(1).unwrap().parse::<usize>().unwrap()).sum();
    assert_eq!(lines("wins (resign)"), 150);
    assert!(lines("was refused") < 150 && lines(" joined") < 300);
    assert_eq!(lines("was refused") + lines(" joined") + lines(" left") + dropped, 150 + 300 + 150);
}

#[test]
fn a_log_that_nobody_reads_holds_up_neither_games_nor_the_exit() {
    const GAMES: usize = 5000;
    let (mut arena, unread) = Arena::start_unread("--game ttt");
    let play = |arena: &Arena| {
        let mut ada = arena.agent(json!({"opponent": "random", "protocol": 1, "seat": 1}));
        for _ in 0..GAMES {
            ada.next_game();
            ada.act("resign");
            ada.until("game_over");
        }
    };
    play(&arena);
    arena.log = Log::follow(unread);
    let report = arena.log.line("not being read");
    assert!((1..GAMES).contains(&report.split(' ').nth(1).unwrap().parse().unwrap()), "{report}");

    #[cfg(unix)]
    {
        let (mut arena, _unread) = Arena::start_unread("--game ttt");
        play(&arena);
        assert_eq!(arena.stop(rustix::process::Signal::TERM), Some(0));
    }
}
