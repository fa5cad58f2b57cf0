use super::*;

#[test]
fn tags_comments_variations_and_marks_are_understood() {
    let file = "[Black \"a \\\"b\\\"\"] [White \"\"]\n[Date \"1985.03.09\"]\n\
                1.F5 {a (long)\n[%clk 1]} d6! (1... f6 (1... f4)) ; the rest\n2. c3 $1 2... D3 0-1\n";
    let game = Folder::with("a.pgn", file).only_game();
    assert_eq!(
        json!([game["players"], game["moves"], game["winner"], game["detail"], game["started_at"]]),
        json!([["a \"b\"", "White"], "f5 d6 c3 d3", 2, "recorded as 0-1", "1985-03-09T00:00:00Z"])
    );
}

#[test]
fn a_result_that_the_board_contradicts_is_kept_with_a_warning() {
    let folder = Folder::new();
    assert_says!(
        folder.import_file("a.pgn", format!("[Result \"0-64\"]\n{WIPE_OUT}"), &[])["warnings"][0]["message"],
        "64-0"
    );
    let game = folder.only_game();
    assert_eq!(json!([game["winner"], game["reason"], game["score"]]), json!([2, "unknown", [13, 0]]));
}

#[test]
fn equal_games_of_different_rounds_are_both_kept() {
    let file = ["1", "2", "2"].map(|round| format!("[Round \"{round}\"]\n1. f5 d6\n")).concat();
    assert_eq!(counts(&Folder::new().import_file("a.pgn", file, &[])), [2, 1, 0]);
}

#[test]
fn a_bad_game_is_reported_and_its_neighbours_are_kept() {
    let file =
        ["f5 d6", "f5 a1", "f5 {d6", "f5 f6"].map(|moves| format!("[Event \"e\"]\n1. {moves}\n\n")).concat();
    let report = Folder::new().import_file("a.pgn", file, &[]);
    assert_eq!(counts(&report), [2, 0, 2]);
    assert_eq!(report["errors"][0]["line"], 4);
    assert_says!(report["errors"][0]["message"], "move 2 (a1) is illegal");
    assert_says!(report["errors"][1]["message"], "closing brace");
    assert_refused("a.pgn", "[FEN \"8/8\"]\n1. f5", "set position");
    assert_refused("a.pgn", "f5 d6 c3\n".repeat(200_000), "1 MiB");
}

#[test]
fn an_exported_game_comes_back_as_itself() {
    let mut game = Folder::with("a.txt", "f5d6").only_game();
    let changes = json!({"id": "g1", "players": ["a\"] \\", "?"], "winner": 2, "reason": "crash"});
    game.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let folder = Folder::with("a.jsonl", game.to_string());
    folder.import_file("a.txt", WIPE_OUT, &[]);
    let file = folder.export("pgn");
    assert!(file.contains("[Result \"0-1\"]") && file.contains("[Result \"64-0\"]"), "{file}");
    assert_eq!(counts(&folder.import_file("a.pgn", &file, &[])), [0, 2, 0]);
    assert_eq!(Folder::with("a.pgn", &file).records(), folder.records());
}
