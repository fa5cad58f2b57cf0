//! A file's own result and date are kept, shown and exported.

use super::*;

/// The black stone is dead but still on the board, so the board alone gives W+1.5.
const DEAD_STONES: &str =
    "(;GM[1]SZ[5]KM[0.5]PB[ada]PW[bo]DT[2020-04-10]RE[W+25.5];B[aa];W[cc];B[];W[cd];B[];W[])";

#[test]
fn a_recorded_result_is_exported_and_comes_back() {
    for (format, file, result) in [
        ("sgf", DEAD_STONES, "RE[W+25.5]"),
        ("sgf", "(;RE[B+3.5];B[aa])", "RE[B+3.5]"),
        ("sgf", "(;RE[B+F];B[aa])", "RE[B+F]"),
        ("sgf", "(;RE[Draw];B[aa])", "RE[Draw]"),
        ("sgf", "(;RE[White wins];B[aa])", "RE[White wins]"),
        ("pgn", "[Result \"30-34\"]\nf5", "[Result \"30-34\"]"),
        ("pgn", "[Result \"1/2-1/2\"]\nf5", "[Result \"1/2-1/2\"]"),
    ] {
        let name = format!("a.{format}");
        let folder = Folder::with(&name, file);
        let exported = folder.export(format);
        assert!(exported.contains(result), "{exported}");
        assert_eq!(Folder::with(&name, exported).records(), folder.records());
    }
}

#[test]
fn what_the_first_release_stored_and_exported_keeps_its_id_and_result() {
    let stored = concat!(
        r#"{"format":1,"id":"h1a1wfk2hgdqqqas","event":null,"game":"go","options":{"ko":"simple","komi":0.5,"size":5},"#,
        r#""players":["ada","bo"],"moves":"A5 C3 pass C2 pass pass","opening_plies":0,"winner":2,"#,
        r#""reason":"finished","detail":"recorded as W+25.5","score":[1,2.5],"#,
        r#""board":[[1,0,0,0,0],[0,0,0,0,0],[0,0,2,0,0],[0,0,2,0,0],[0,0,0,0,0]],"#,
        r#""started_at":"2020-04-10T00:00:00Z","times_ms":[],"info":[]}"#,
    );
    let exported = "(;GM[1]FF[4]CA[UTF-8]AP[Board Arena:0.1.0]SZ[5]KM[0.5]RU[Chinese]\n\
        PB[ada]PW[bo]RE[W+1.5]DT[2020-04-10]GC[recorded as W+25.5]\
        XI[h1a1wfk2hgdqqqas finished 4fcespryzkkdqkmv]XK[simple]\n\
        ;B[aa];W[cc];B[];W[cd];B[];W[]\n\
        )";
    let folder = Folder::with("a.jsonl", stored);
    assert!(folder.export("sgf").contains("RE[W+25.5]"));
    for file in [DEAD_STONES, exported] {
        assert_eq!(Folder::with("a.sgf", file).records(), folder.records());
    }
}

#[test]
fn a_detail_that_names_another_winner_is_not_exported_as_the_result() {
    let mut game = Folder::with("a.sgf", DEAD_STONES).only_game();
    game["detail"] = json!("recorded as B+3");
    assert!(Folder::with("a.jsonl", game.to_string()).export("sgf").contains("RE[W+1.5]"));
}

#[test]
fn a_list_of_games_has_the_recorded_result_and_the_date() {
    let listed = |folder: &Folder| {
        let games: Value = serde_json::from_str(&folder.run("games --json").stdout).unwrap();
        json!([games[0]["recorded_result"], games[0]["date"]])
    };
    let folder = Folder::with("a.sgf", DEAD_STONES);
    assert!(folder.run("games").stdout.contains("bo wins (W+25.5)"));
    assert_eq!(listed(&folder), json!(["W+25.5", "2020-04-10"]));
    assert_eq!(listed(&Folder::with("a.jsonl", RECORD)), json!([null, null]));
}
