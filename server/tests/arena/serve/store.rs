//! What is kept, and which files are left alone.

use std::fs;

use crate::support::*;

#[test]
fn a_game_is_kept_with_its_moves_times_and_info() {
    let arena = Arena::start("");
    let names = ["Robert'); DROP TABLE games;--", "碁 \"bot\""];
    let mut pair = arena.pair_of(json!({"name": names[0]}), json!({"name": names[1]}));
    play_moves(&mut pair, "f5");
    think(40);
    pair[1].send(with(pair[1].answer("d6"), &json!({"info": {"depth": 6}})));
    pair.iter_mut().for_each(|agent| drop(agent.expect("state")));
    let [over, _] = resign(&mut pair, 0);

    let record = &arena.folder.records()[0];
    assert_has!(record, {
        "format": 1, "id": over["game_id"], "event": null, "game": "othello", "players": names, "moves": "f5 d6",
        "opening_plies": 0, "winner": 2, "reason": "resign", "score": [3, 3], "board": over["board"],
        "info": [null, {"depth": 6}],
    });
    assert!(number(&record["times_ms"][1]) >= 40);
    let started: jiff::Timestamp = text(&record["started_at"]).parse().unwrap();
    assert!(jiff::Timestamp::now().duration_since(started).as_hours() == 0);
}

#[test]
fn an_announced_result_survives_kill_9() {
    let folder = Folder::new();
    for round in 0..3 {
        let mut arena = Arena::start_in(&folder, "--pause 1h");
        let mut pair = arena.pair(json!({}));
        let [over, _] = resign(&mut pair, 0);
        arena.kill();
        assert_eq!(folder.records()[round]["id"], over["game_id"]);
    }
}

#[test]
fn a_result_waits_for_the_store_while_other_games_go_on() {
    let arena = Arena::start("--pause 1h");
    let mut others = arena.pair(json!({}));
    let [mut ada, _bo] = arena.pair(json!({"room": "lab"}));
    let lock = arena.folder.sqlite();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    ada.act("resign");
    ada.assert_quiet();
    assert_has!(arena.spectator(json!({})).next(), {"status": "playing", "result": null, "game_over": null});
    assert_has!(arena.get("/api/rooms/lab/game"), {"winner": null, "reason": "unknown"});
    assert_eq!(play_moves(&mut others, "f5")[0]["moves"], "f5");
    drop(lock);
    assert_eq!(ada.expect("game_over")["winner"], 2);
}

#[test]
fn a_newcomer_waits_until_the_last_game_is_stored() {
    let arena = Arena::start("");
    let [ada, mut bo] = arena.pair(json!({}));
    let lock = arena.folder.sqlite();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    ada.close(1000);
    let mut cy = arena.agent(json!({"name": "cy"}));
    cy.assert_quiet();
    drop(lock);
    assert_has!(bo.until("game_over"), {"winner": 2, "scores": {"1": 0, "2": 1}});
    assert_eq!(cy.next_game()["moves"], "");
}

#[test]
fn no_result_is_announced_when_the_store_cannot_be_written() {
    let arena = Arena::start("");
    let mut pair = arena.pair(json!({"protocol": 1}));
    let store = arena.folder.sqlite();
    store
        .execute_batch("CREATE TRIGGER jam BEFORE INSERT ON games BEGIN SELECT RAISE(FAIL, 'no space'); END")
        .unwrap();
    for over in resign(&mut pair, 0) {
        assert_has!(over, {"winner": null, "reason": "aborted", "scores": {"1": 0, "2": 0}});
        assert_says!(over["message"], "could not store");
    }
    assert_says!(arena.log.line("no space"), "ERROR");

    store.execute_batch("DROP TRIGGER jam").unwrap();
    next_game(&mut pair);
    let [over, _] = resign(&mut pair, 0);
    assert_has!(json!(arena.folder.records()), [{"id": over["game_id"]}]);
}

#[test]
fn two_servers_and_a_reader_share_one_file() {
    let folder = Folder::new();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let arena = Arena::start_in(&folder, "--game ttt");
                let mut ada = arena.agent(json!({"opponent": "random", "games": 30}));
                for game in 0..30 {
                    assert_eq!(ada.play_game()["reason"], "finished");
                    assert!(game % 10 > 0 || folder.records().len() > game);
                }
            });
        }
    });
    assert_eq!(folder.records().len(), 60);
}

#[track_caller]
fn assert_refused_untouched(folder: &Folder, cause: &str) {
    let before = fs::read(folder.store()).unwrap();
    for command in ["games", "export", "serve --port 0 --viewer-port 0"] {
        assert_says!(folder.failure(command, 1), "arena.db", cause);
        assert!(fs::read(folder.store()).unwrap() == before, "`{command}` changed the file");
        assert_eq!(folder.files(), ["arena.db"], "after `{command}`");
    }
}

#[test]
fn a_store_from_a_newer_version_is_refused_untouched() {
    let folder = Folder::new();
    drop(Arena::start_in(&folder, ""));
    folder.sqlite().pragma_update(None, "user_version", 1000).unwrap();
    assert_refused_untouched(&folder, "newer version");
}

#[test]
fn another_programs_database_is_refused_untouched() {
    for journal in ["DELETE", "WAL"] {
        let folder = Folder::new();
        folder
            .sqlite()
            .execute_batch(&format!("PRAGMA journal_mode = {journal}; CREATE TABLE games (a)"))
            .unwrap();
        assert_refused_untouched(&folder, "another program");
    }
}

#[test]
fn a_file_that_is_no_database_is_refused_untouched() {
    for content in ["\n".to_owned(), "notes\n".to_owned(), "name,grade\n".repeat(1000)] {
        let folder = Folder::new();
        fs::write(folder.store(), content).unwrap();
        assert_refused_untouched(&folder, "not an SQLite database");
    }
}

#[test]
fn a_path_that_cannot_hold_a_store_is_named() {
    let folder = Folder::new();
    assert_says!(folder.failure("serve --port 0 --viewer-port 0 --db .", 1), "folder");
    assert_says!(folder.failure("serve --port 0 --viewer-port 0 --db missing/x.db", 1), "missing/x.db");
}

#[test]
fn patience_with_a_locked_store_has_no_end_and_the_log_warns_early() {
    let arena = Arena::start("--pause 1h");
    let [mut ada, _bo] = arena.pair(json!({}));
    let lock = arena.folder.sqlite();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    ada.act("resign");
    let seconds = |line: String| line.split(' ').find_map(|word| word.parse::<u32>().ok()).unwrap();
    assert!(seconds(arena.log.line("locked")) < 30);
    think(35_000);
    ada.assert_quiet();
    drop(lock);
    let over = ada.expect("game_over");
    assert_has!(json!(arena.folder.records()), [{"id": over["game_id"], "winner": 2}]);
}

#[cfg(unix)]
#[test]
fn no_result_is_announced_once_the_stores_files_are_gone() {
    for suffixes in [&["", "-wal", "-shm"][..], &[""], &["-wal"]] {
        let arena = Arena::start("");
        let mut pair = arena.pair(json!({"protocol": 1}));
        assert_eq!(resign(&mut pair, 0)[0]["reason"], "resign");
        for suffix in suffixes {
            fs::remove_file(format!("{}{suffix}", arena.folder.store().display())).unwrap();
        }
        next_game(&mut pair);
        assert_has!(resign(&mut pair, 0)[0], {"winner": null, "reason": "aborted"});
        assert_says!(arena.log.line("deleted"), "ERROR", "arena.db");
    }
}

#[cfg(unix)]
#[test]
fn a_store_that_is_moved_while_in_use_has_every_announced_game() {
    let mut arena = Arena::start("--pause 1h");
    let [over, _] = resign(&mut arena.pair(json!({})), 0);
    fs::rename(arena.folder.store(), arena.folder.store().with_file_name("moved.db")).unwrap();
    arena.stop(rustix::process::Signal::TERM);
    assert_has!(json!(arena.folder.json_lines("export --db moved.db")), [{"id": over["game_id"]}]);
}
