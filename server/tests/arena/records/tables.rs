//! Transcripts and CSV.

use super::*;

#[test]
fn a_first_word_of_several_moves_is_the_whole_game() {
    let folder = Folder::new();
    let file = "moves,score\n4453 2\n4 4 5 3 2 # a comment\n\"4453\",-1\n# another\n1212121\n";
    assert_eq!(counts(&folder.import_file("a.txt", file, &["--game", "connect4"])), [3, 1, 0]);
    let games: Vec<_> =
        folder.records().iter().map(|game| json!([game["moves"], game["winner"], game["reason"]])).collect();
    assert_eq!(
        json!(games),
        json!([
            ["4 4 5 3", null, "unknown"],
            ["4 4 5 3 2", null, "unknown"],
            ["1 2 1 2 1 2 1", 1, "finished"]
        ])
    );
}

#[test]
fn moves_that_the_first_word_rule_drops_get_a_warning() {
    assert_says!(
        Folder::new().import_file("a.txt", "F5D6 C3D3", &[])["warnings"][0]["message"],
        "first word"
    );
}

#[test]
fn digits_too_many_for_a_score_get_a_warning() {
    let warnings = |line| {
        let imported = Folder::new().import_file("a.txt", line, &["--game", "connect-four"]);
        imported["warnings"].as_array().unwrap().len()
    };
    assert_eq!(["4453 2211", "4453 221", "4453 12", "4453 -12"].map(warnings), [1, 1, 0, 0]);
}

#[test]
fn a_transcript_of_another_game_points_to_the_flag() {
    assert_refused("a.txt", "4453", "--game");
}

#[test]
fn a_transcript_keeps_each_games_kind_and_options() {
    let file = "f5d6\n# arena: connect-four\n44\n45\n# arena: go {\"ko\":\"simple\",\"komi\":0.5,\"size\":13}\nD4 K10 pass\n\
                # arena: othello\nf5f6\n";
    let folder = Folder::with("a.txt", file);
    assert_eq!(folder.records()[3]["options"]["size"], 13);
    assert_eq!(folder.export("transcript"), file);
    assert_eq!(folder.run("export --format transcript --game c4").stdout, "44\n45\n");
}

#[test]
fn lines_under_a_bad_heading_are_not_taken_for_another_game() {
    let report = Folder::new().import_file("a.txt", "# arena: hex\nf5d6\n# arena: othello\nf5f6", &[]);
    assert_eq!(counts(&report), [1, 0, 2]);
    assert_says!(report["errors"][0]["message"], "no game called \"hex\"");
}

#[test]
fn csv_has_a_row_for_each_game() {
    assert_eq!(
        Folder::with("a.jsonl", RECORD).export("csv"),
        "id,event,game,options,player1,player2,winner,reason,detail,score1,score2,started_at,plies,opening_plies,moves\n\
         g1,cup-1,tic-tac-toe,{},ada,\"José \"\"B\"\"\",1,timeout,no answer within 5s,,,2027-01-05T10:00:00.123Z,3,1,a1 b1 a2\n"
    );
}

#[test]
fn no_name_is_a_formula_in_csv() {
    for (name, cell) in [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
        ("a,\"b\"", "a,\"b\""),
        ("<b>x</b>", "<b>x</b>"),
        ("../x", "../x"),
    ] {
        let file = Folder::with("a.jsonl", record_with(json!({"players": [name, "b"], "detail": name})))
            .export("csv");
        let row = csv::Reader::from_reader(file.as_bytes()).into_records().next().unwrap().unwrap();
        assert_eq!([&row[4], &row[8]], [cell, cell]);
    }
}
