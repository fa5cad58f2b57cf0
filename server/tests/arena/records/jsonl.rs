use super::*;

#[test]
fn a_record_comes_back_byte_for_byte() {
    assert_eq!(Folder::with("a.jsonl", RECORD).export("jsonl"), RECORD);
}

#[test]
fn games_from_every_other_format_come_back_byte_for_byte() {
    let folder = Folder::with("a.sgf", "(;SZ[9]HA[2]AB[cg][gc]RE[W+3.5];W[aa];W[bb];B[];W[];B[ee])");
    folder.import_file("a.pgn", format!("[Result \"64-0\"]\n{WIPE_OUT}"), &[]);
    folder.import_file("a.txt", "# arena: c4\n1212121\n# arena: uttt\ne5 e4", &[]);
    let file = folder.export("jsonl");
    assert_eq!(file.lines().count(), 4);
    assert_eq!(Folder::with("b.jsonl", &file).export("jsonl"), file);
}

#[test]
fn a_double_forfeit_has_no_winner() {
    let game = Folder::with("a.jsonl", record_with(json!({"winner": null, "reason": "crash"}))).only_game();
    assert_eq!((&game["winner"], &game["reason"]), (&json!(null), &json!("crash")));
}

#[test]
fn an_id_that_names_another_game_is_refused_and_the_stored_game_stays() {
    let folder = Folder::new();
    let report =
        folder.import_file("a.jsonl", [RECORD, RECORD, &record_with(json!({"winner": 2}))].concat(), &[]);
    assert_eq!(counts(&report), [1, 1, 1]);
    assert_eq!(report["errors"][0]["line"], 3);
    assert_says!(report["errors"][0]["message"], "different", "g1");
    assert_eq!(folder.export("jsonl"), RECORD);
}

#[test]
fn a_newer_format_is_refused_by_name_whatever_its_fields() {
    assert_refused("a.jsonl", r#"{"game":7,"format":3}"#, "format 3");
}

#[test]
fn an_inconsistent_or_unsafe_record_is_refused_with_the_cause() {
    let deep = (0..40).fold(json!({}), |inner, _| json!({"a": inner}));
    for (changes, cause) in [
        (json!({"moves": "a1 b1 a1"}), "move 3 (a1) is illegal"),
        (json!({"moves": "a1 b1 a3"}), "board is not"),
        (json!({"score": [1, 0]}), "score is [1,0], but the moves lead to null"),
        (json!({"reason": "finished"}), "not over"),
        (json!({"reason": "aborted"}), "aborted"),
        (json!({"reason": "resign", "winner": null}), "needs a winner"),
        (json!({"winner": 3}), "winner: "),
        (json!({"opening_plies": 4}), "opening_plies is 4"),
        (json!({"times_ms": [1]}), "times_ms has 1 entries for 3 moves"),
        (json!({"info": [null]}), "info has 1 entries"),
        (json!({"info": [null, 7, null]}), "move 2: \"info\""),
        (json!({"info": [null, {"a": "x".repeat(20_000)}, null]}), "16384"),
        (json!({"info": [null, deep, null]}), "nested more than 32"),
        (json!({"game": "chess"}), "no game called \"chess\""),
        (json!({"options": {"size": 4}}), "no option \"size\""),
        (json!({"id": "../x"}), "id: "),
        (json!({"id": ""}), "id: "),
        (json!({"event": "a\"b"}), "event: "),
        (json!({"players": ["a\u{1b}[2J", "b"]}), "control character"),
        (json!({"players": ["a".repeat(65), "b"]}), "up to 64 characters"),
        (json!({"detail": "\u{1b}[2J"}), "detail: it contains a control character"),
        (json!({"game": "go", "moves": "pass ".repeat(5001)}), "up to 5000 moves"),
    ] {
        assert_refused("a.jsonl", record_with(changes), cause);
    }
}

#[test]
fn a_finished_game_must_have_the_winner_that_the_rules_give() {
    let file = Folder::with("a.txt", WIPE_OUT).export("jsonl").replace(r#""winner":1"#, r#""winner":2"#);
    assert_refused("a.jsonl", file, "winner is 2, but by the rules it is 1");
}

#[test]
fn what_is_not_a_record_is_refused_with_the_cause() {
    assert_refused("a.jsonl", &RECORD[..100], "EOF while parsing");
    assert_refused("a.jsonl", format!("[{}]", RECORD.trim()), "JSON object");
    assert_refused("a.jsonl", RECORD.trim().repeat(2), "trailing characters");
    assert_refused("a.jsonl", encoding_rs::WINDOWS_1252.encode(RECORD).0, "--encoding");
}
