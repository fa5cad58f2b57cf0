//! `games`, `export` and `perft`, and the exit statuses.

use crate::support::*;

/// A folder with a game of Othello that Ada lost, then one of tic-tac-toe that she won, and the id of the first.
fn two_games() -> (Folder, String) {
    let arena = Arena::start("--pause 1h");
    let mut pair = arena.pair(json!({}));
    play_moves(&mut pair, "f5 d6");
    let [over, _] = resign(&mut pair, 0);
    play_moves(&mut arena.pair(json!({"game": "ttt"})), "a1 a2 b1 b2 c1");
    (arena.folder.clone(), text(&over["game_id"]).to_owned())
}

#[test]
fn games_lists_the_newest_first() {
    let (folder, id) = two_games();
    let table = folder.output("games");
    let rows: Vec<_> = table.lines().collect();
    assert_eq!(rows.len(), 3);
    assert_says!(rows[1], "tic-tac-toe", "ada wins");
    assert_says!(rows[2], id, "othello", "bo wins (resign)");
}

#[test]
fn games_filters_and_prints_json() {
    let (folder, id) = two_games();
    let (othello, ttt) = (json!({"id": id, "plies": 2, "winner": 2}), json!({"game": "tic-tac-toe"}));
    for (flags, expected) in [
        ("", json!([ttt, othello])),
        ("--limit 1", json!([ttt])),
        ("--game Reversi", json!([othello])),
        ("--lost-by ada", json!([othello])),
        ("--lost-by bo", json!([ttt])),
        ("--player bo", json!([ttt, othello])),
        ("--player cy", json!([])),
    ] {
        assert_has!(folder.output(&format!("games --json {flags}")).parse::<Value>().unwrap(), expected);
    }
}

#[test]
fn games_shows_one_game() {
    let (folder, id) = two_games();
    assert_says!(folder.output(&format!("games {id}")), "Othello", "ada", "bo wins (resign)", "f5", "d6");
    assert_eq!(folder.json_lines(&format!("games {id} --json"))[0], folder.records()[0]);
    assert_says!(folder.failure("games nonesuch", 1), "nonesuch");
}

#[test]
fn export_writes_a_line_for_each_game_oldest_first() {
    let (folder, id) = two_games();
    assert_has!(json!(folder.records()), [{"id": id}, {"moves": "a1 a2 b1 b2 c1", "score": null}]);
    assert_eq!(folder.output("export --format jsonl"), folder.output("export --json"));
    assert_has!(json!(folder.json_lines("export --game ttt")), [{"game": "tic-tac-toe"}]);
}

#[test]
fn the_store_is_named_by_db_or_else_by_arena_db() {
    let ((folder, _), elsewhere) = (two_games(), Folder::new());
    let by_variable = elsewhere.command("export").env("ARENA_DB", folder.store()).output().unwrap();
    let by_flag =
        elsewhere.command("export --db").arg(folder.store()).env("ARENA_DB", "other.db").output().unwrap();
    assert_eq!([by_variable.stdout, by_flag.stdout], [folder.output("export").as_bytes(); 2]);
}

#[test]
fn reading_a_store_that_is_not_there_says_so_and_makes_none() {
    let folder = Folder::new();
    for (command, status, output) in [("games", 0, ""), ("games --json", 0, "[]\n"), ("export", 1, "")] {
        let outcome = folder.run(command);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (status, output));
        assert_says!(outcome.stderr, "--db");
    }
    assert!(folder.files().is_empty());
}

#[test]
fn a_reader_that_has_seen_enough_is_no_failure() {
    let (folder, _) = two_games();
    for command in ["games", "export", "perft 1"] {
        let (_, closed_pipe) = std::io::pipe().unwrap();
        let outcome = folder.command(command).stdout(closed_pipe).output().unwrap();
        assert_eq!((outcome.status.code(), outcome.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn perft_prints_the_count_alone() {
    let folder = Folder::new();
    for (words, count) in [
        ("0", 1),
        ("6", 8200),
        ("2 --position f5", 14),
        ("4 --game Connect4", 2401),
        ("9 --game ttt", 127_872),
        ("3 --game uttt", 6336),
        ("2 --game go", 6643),
        ("1 --game go --option size=5", 26),
    ] {
        assert_eq!(folder.output(&format!("perft {words}")), format!("{count}\n"), "for {words}");
    }
    assert_eq!(folder.json_lines("perft 3 --json"), [json!({"game": "othello", "depth": 3, "count": 56})]);
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_cause() {
    let folder = Folder::new();
    let serve = |flags| format!("serve --port 0 --viewer-port 0 {flags}");
    for (words, cause) in [
        ("", "Usage"),
        ("gmaes", "games"),
        ("perft", "DEPTH"),
        ("perft 1 --game chess", "othello"),
        ("perft 1 --option size=9", "size"),
        ("perft 1 --position f5a1", "a1"),
        ("export --format xml", "jsonl"),
        ("games --limit many", "--limit"),
        (&serve("--game go --option size=99"), "5 to 19"),
        (&serve("--move-time 0"), "--move-time"),
        (&serve("--clock 1m+soon"), "--clock"),
        (&serve("--pace 1e18"), "--pace"),
        (&serve("--allow-origin *"), "--allow-origin"),
    ] {
        assert_says!(folder.failure(words, 2), cause);
    }
    assert!(folder.files().is_empty());
}
