//! A value that cannot be read, or that is unlikely, gets a warning. An ordinary one gets none.

use super::*;

#[test]
fn ordinary_values_get_no_warning() {
    for root in [
        "KM[6.50]RE[B+4.00]RU[Japanese]DT[2020-07-25,26]CA[UTF-8]",
        "KM[]HA[]RE[]DT[]RU[]CA[]",
        "KM[-7]HA[1]RE[W+]DT[1846]",
        "KM[0]HA[0]RE[Draw]DT[1996-12,1997-01]RU[Tromp/Taylor]",
        "HA[2]AB[aa][bb]RE[B+3,5]DT[2020-07-25 14:33]",
        "AP[foxwq]KM[0]HA[1]KM[0]RE[?]",
        r"C[ada [3k\]: hi :[]",
    ] {
        read_quietly("a.sgf", format!("(;{root})"));
    }
    for tags in [r#"[Date "????.??.??"][Result "*"]"#, r#"[Date "1985"][Result "13-0"]"#, r#"[Result "1-0"]"#]
    {
        read_quietly("a.pgn", format!("{tags}\n{WIPE_OUT} -- --"));
    }
}

#[test]
fn a_doubtful_komi_is_named_with_what_it_is_read_as() {
    for (root, komi) in [
        ("KM[3.75]", 7.5),
        ("KM[325]", 6.5),
        ("KM[700]", 7.0),
        ("KM[50]AP[GNU Go:3.8]AP[foxwq]", 0.5),
        ("KM[0]AP[foxwq]", 0.0),
        ("KM[50]", 50.0),
        ("KM[350]", 350.0),
        ("KM[6.3]", 6.3),
        ("KM[6.5目]", 0.0),
    ] {
        let game =
            read_with_warning("a.sgf", format!("(;{root})"), root.split_inclusive(']').next().unwrap());
        assert_eq!(game["options"]["komi"].as_f64(), Some(komi), "{root}");
    }
}

#[test]
fn a_doubtful_sgf_result_is_kept_as_text() {
    for (written, winner) in [
        ("White wins", None),
        ("黑中盘胜", None),
        ("B+lots", Some(1)),
        ("W+650", Some(2)),
        ("W+-3", Some(2)),
        ("W+NaN", Some(2)),
        ("B+0", Some(1)),
        ("B+0.75", Some(1)),
    ] {
        let game = read_with_warning("a.sgf", format!("(;RE[{written}];B[aa])"), written);
        assert_eq!(
            json!([game["winner"], game["detail"]]),
            json!([winner, format!("recorded as {written}")])
        );
    }
    assert_eq!(read_quietly("a.sgf", "(;RE[B+Resignation])")["reason"], "resign");
}

#[test]
fn other_doubtful_sgf_properties_are_named() {
    let long_name = format!("PB[{}]", "x".repeat(65));
    for (root, words) in [
        ("HA[two]", "HA[two]"),
        ("HA[-1]", "HA[-1]"),
        ("HA[3]AB[aa][bb]", "HA[3]"),
        ("HA[2];B[aa]", "HA[2]"),
        ("PL[white]", "PL[white]"),
        ("RU[house]", "RU[house]"),
        ("XK[super]", "XK[super]"),
        ("CA[klingon]", "CA[klingon]"),
        ("SZ[9]SZ[13]", "[13]"),
        ("RE[B+R];B[aa]RE[W+R]", "[W+R]"),
        (&long_name, "64"),
    ] {
        read_with_warning("a.sgf", format!("(;{root})"), words);
    }
}

#[test]
fn a_date_that_cannot_be_read_is_named() {
    for written in ["25/07/2020", "2020-13-01", "2021-02-29", "20200725", "0.0.0", "spring"] {
        let games = [("a.sgf", format!("(;DT[{written}])")), ("a.pgn", format!("[Date \"{written}\"]\nf5"))];
        for (name, file) in games {
            assert!(read_with_warning(name, file, written)["started_at"].is_null());
        }
    }
    for written in ["0001-01-01", "9020-07-25"] {
        let game = read_with_warning("a.sgf", format!("(;DT[{written}])"), written);
        assert_eq!(game["started_at"], format!("{written}T00:00:00Z"));
    }
    assert!(read("a.sgf", "(;DT[2020-07,08])").0["started_at"].is_null());
}

#[test]
fn a_doubtful_pgn_result_is_named() {
    for (written, moves, winner) in [
        ("Black wins", "f5", None),
        ("1/2-0", "f5", None),
        ("0-0", "f5", None),
        ("50-40", "f5", Some(1)),
        ("1-0", "f5 0-1", Some(1)),
        ("40-24", WIPE_OUT, Some(1)),
        ("W+4", WIPE_OUT, Some(1)),
    ] {
        let game = read_with_warning("a.pgn", format!("[Result \"{written}\"]\n{moves}"), written);
        assert_eq!(game["winner"], json!(winner), "{written}");
    }
    assert_eq!(read_quietly("a.pgn", "[Result \"*\"]\nf5 0-1")["winner"], 2);
}

#[test]
fn a_tag_that_is_written_twice_does_not_split_a_game() {
    let players = "[Black \"ada\"]\n[White \"bo\"]\n";
    for tags in [
        format!("[Event \"?\"]\n[Date \"2025.??.??\"]\n[Date \"0.0.0\"]\n{players}"),
        format!("[Event \"?\"]\n[Date \"2025.??.??\"]\n{players}[Date \"0.0.0\"]\n"),
        format!("{players}[Date \"2025.??.??\"]\n\n[Date \"0.0.0\"]\n"),
    ] {
        let game = read_with_warning("a.pgn", format!("{tags}[Result \"1-0\"]\n\n{WIPE_OUT} 1-0\n"), "0.0.0");
        assert_eq!(
            json!([game["players"], game["moves"], game["winner"]]),
            json!([["ada", "bo"], WIPE_OUT, 1])
        );
    }
}

#[test]
fn a_game_with_no_moves_stays_apart_from_the_next() {
    for gap in ["", "\n"] {
        let tags = |black| format!("[Event \"e\"]\n[Black \"{black}\"]\n[White \"bo\"]\n{gap}");
        let games = Folder::with("a.pgn", tags("ada") + &tags("cy") + "f5").records();
        let games: Vec<_> = games.iter().map(|game| [&game["players"][0], &game["moves"]]).collect();
        assert_eq!(json!(games), json!([["ada", ""], ["cy", "f5"]]));
    }
}

#[test]
fn a_question_mark_is_no_name() {
    for (name, file) in [("a.pgn", "[Black \"?\"]\n[White \"bo?\"]\nf5"), ("a.sgf", "(;PB[?]PW[bo?])")] {
        assert_eq!(read_quietly(name, file)["players"], json!(["Black", "bo?"]));
    }
}

#[test]
fn bad_bytes_are_noticed_after_a_byte_order_mark_too() {
    read_with_warning("a.pgn", b"\xef\xbb\xbf[Black \"Jos\xe9\"]\nf5", "--encoding");
    let record = encoding_rs::WINDOWS_1252.encode(RECORD).0;
    assert_refused("a.jsonl", ["\u{feff}".as_bytes(), &record].concat(), "not UTF-8");
}
