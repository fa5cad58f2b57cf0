use super::*;

#[track_caller]
fn game(sgf: &str) -> Value {
    Folder::with("a.sgf", sgf).only_game()
}

#[test]
fn the_main_line_is_read() {
    for (sgf, moves) in [
        (r"(;C[\];B[aa];W[bb])", "B18"),
        ("(;SZ[9];B[];W[aa];B[tt])", "pass A9 pass"),
        ("(;SZ[9];B[aa](;W[bb](;B[cc])(;B[dd]))(;W[ee]))", "A9 B8 C7"),
        ("(;SZ[9]C[(;) :-(];B[aa])", "A9"),
        ("From: a friend (Ada)\n( ;SiZe[9];Black[AA]\n;w [bb] )\nBye", "A9 B8"),
        ("(;SZ[9];B[aa];B[bb];W[cc];W[dd])", "A9 pass B8 C7 pass D6"),
        ("(;SZ[9];B[aa];W[];B[];W[bb])", "A9 pass pass B8"),
    ] {
        assert_eq!(game(sgf)["moves"], moves, "{sgf}");
    }
}

#[test]
fn set_up_stones_handicap_and_the_first_mover_become_options() {
    assert_eq!(stones(&game("(;AB[ac:ic])"), 1), 9);
    for (sgf, mut options) in [
        ("HA[0]", json!({})),
        ("HA[2]AB[cg][gc];W[aa]", json!({"handicap": 2})),
        ("HA[2];W[aa]", json!({"handicap": 2})),
        ("HA[2]AB[aa][bb]", json!({"black": ["A9", "B8"]})),
        (";AB[aa][bb]AW[cc];AE[aa]PL[W]", json!({"black": ["B8"], "white": ["C7"], "first": 2})),
        ("AB[aa];B[bb]", json!({"black": ["A9"], "first": 1})),
    ] {
        (options["size"], options["komi"], options["ko"]) = (json!(9), json!(0), json!("simple"));
        assert_eq!(game(&format!("(;SZ[9]{sgf})"))["options"], options, "{sgf}");
    }
}

#[test]
fn komi_is_read_as_servers_write_it() {
    for (written, komi, warnings) in [
        ("6.50", 6.5, 0),
        ("6,5", 6.5, 0),
        ("-3", -3.0, 0),
        ("", 0.0, 0),
        ("375", 7.5, 1),
        ("650", 6.5, 1),
        ("NaN", 0.0, 1),
    ] {
        let folder = Folder::new();
        let report = folder.import_file("a.sgf", format!("(;KM[{written}])"), &[]);
        assert_eq!(report["warnings"].as_array().unwrap().len(), warnings, "{written}");
        assert_eq!(folder.only_game()["options"]["komi"].as_f64(), Some(komi), "{written}");
    }
}

#[test]
fn results_are_read() {
    for (written, result) in [
        ("B+4.5", json!([1, "finished", null])),
        ("B+1.5", json!([1, "finished", "recorded as B+1.5"])),
        ("W+2", json!([2, "unknown", "recorded as W+2"])),
        ("W+Resign", json!([2, "resign", null])),
        ("w+t", json!([2, "timeout", null])),
        ("Void", json!([null, "aborted", null])),
        ("0", json!([null, "unknown", "recorded as 0"])),
        ("?", json!([null, "unknown", null])),
    ] {
        let game = game(&format!("(;SZ[5]KM[20.5]RE[{written}];B[cc];W[];B[])"));
        assert_eq!(json!([game["winner"], game["reason"], game["detail"]]), result, "{written}");
    }
}

#[test]
fn a_repetition_is_refused_only_under_rules_that_forbid_it() {
    // Black takes a ko, both pass, and White takes it back.
    let sgf = |rules| format!("(;SZ[5]RU[{rules}]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[];B[];W[bb])");
    assert_eq!(game(&sgf("Japanese"))["moves"], "C4 pass pass B4");
    assert_refused("a.sgf", sgf("Tromp-Taylor"), "superko");
}

#[test]
fn each_game_is_read_in_the_encoding_that_it_names() {
    // In Shift_JIS these characters end in the bytes of \ and ].
    let japanese = encoding_rs::SHIFT_JIS.encode("(;PB[能]PW[評]CA[Shift_JIS];B[aa])").0;
    let chinese = encoding_rs::GBK.encode("(;CA[gb2312]PB[古力];B[aa])").0;
    let games = Folder::with("a.sgf", [&japanese, &chinese, "(;PB[José])".as_bytes()].concat()).records();
    let players: Vec<_> = games.iter().map(|game| &game["players"]).collect();
    assert_eq!(json!(players), json!([["能", "評"], ["古力", "White"], ["José", "White"]]));
}

#[test]
fn a_game_in_an_unnamed_encoding_is_imported_with_a_warning() {
    let folder = Folder::new();
    assert_says!(
        folder.import_file("a.sgf", b"(;PB[Jos\xe9];B[aa])", &[])["warnings"][0]["message"],
        "--encoding"
    );
    assert_eq!(folder.only_game()["moves"], "A19");
}

#[test]
fn a_bad_game_in_a_collection_spoils_no_other() {
    let games = [
        ("(;GM[1]SZ[9];B[aa];B[bb];W[aa])", "move 3 (A9) is illegal"),
        ("(;GM[1]SZ[9];B[aa];W[kk])", "move 2 (W[kk])"),
        ("(;GM[1];B[aa]", "cut off"),
        ("(;GM[1];B[a", "cut off"),
        ("(;GM[1];B[aa]);W[bb])", "moves follow"),
        ("(;GM[1]PB[bot[3k]];B[aa])", "outside any value"),
        ("(;GM[1];B[aa];AW[bb])", "AW changes the board after move 1"),
        ("(;GM[2];B[aa])", "not Go"),
        ("(;SZ[9:13])", "square board"),
        ("(;SZ[21])", "5 to 19"),
        ("(;KM[999])", "komi must be"),
        ("(;SZ[9]AB[aa:zz])", "not a point"),
    ];
    let file: String =
        games.iter().zip(1..).map(|((bad, _), n)| format!("{bad}\n(;GM[1]GN[{n}];B[aa])\n")).collect();
    let report = Folder::new().import_file("a.sgf", file, &[]);
    assert_eq!(counts(&report), [games.len() as u64, 0, games.len() as u64], "{report}");
    for (index, (_, cause)) in games.iter().enumerate() {
        assert_says!(report["errors"][index]["message"], cause);
        assert_eq!(report["errors"][index]["line"], 2 * index + 1);
    }
}

#[test]
fn a_move_by_a_player_who_can_only_pass_is_not_given_to_the_other() {
    let two_eyes = "(;SZ[5]AB[ba:ee][ab][ad:ae]PL[W]";
    assert_eq!(game(&format!("{two_eyes};W[];B[aa])"))["moves"], "pass A5");
    assert_refused("a.sgf", format!("{two_eyes};W[aa])"), "move 1 (A5) is illegal");
}

#[test]
fn very_long_and_very_deep_games_do_no_harm() {
    let deep = format!("(;B[aa]{}{})", "(;".repeat(300_000), ")".repeat(300_000));
    assert_eq!(game(&deep)["moves"], "A19");
    assert_refused("a.sgf", format!("(;{})", ";B[];W[]".repeat(3000)), "up to 5000 moves");
    assert_refused("a.sgf", format!("(;{})", ";C[]".repeat(300_000)), "up to 200000 values");
    assert_refused("a.sgf", "f5d6", "not SGF");
}

#[test]
fn an_exported_game_comes_back_as_itself() {
    let folder =
        Folder::with("a.sgf", r"(;SZ[13]KM[0.5]PB[bot[3k\]]PW[a\\b: c]DT[2020-07-25]RE[W+T];B[aa];W[])");
    assert_eq!(folder.only_game()["players"], json!(["bot[3k]", r"a\b: c"]));
    let options =
        [r#"{}"#, r#"{"handicap":3,"white":"A1","ko":"situational"}"#, r#"{"size":19,"komi":275,"first":2}"#];
    folder.import_file(
        "a.txt",
        options.map(|options| format!("# arena: go {options}\nD4 pass pass\n")).concat(),
        &[],
    );
    let file = folder.export("sgf");
    assert_eq!(counts(&folder.import_file("b.sgf", &file, &[])), [0, 4, 0]);
    assert_eq!(Folder::with("b.sgf", &file).records(), folder.records());
}

#[test]
fn an_exported_game_that_was_edited_is_a_new_game() {
    let folder = Folder::with("a.sgf", "(;B[aa];W[bb])");
    assert_eq!(
        counts(&folder.import_file("b.sgf", folder.export("sgf").replace("W[bb]", "W[cc]"), &[])),
        [1, 0, 0]
    );
}

#[test]
fn the_id_of_a_game_from_elsewhere_never_changes() {
    assert_eq!(game("(;SZ[9]PB[ada]DT[2020-07-25];B[aa])")["id"], "ebzsxjqjc80msm2p");
}
