//! No move is skipped, invented or given to the other player without a word.

use super::*;

#[test]
fn a_game_without_its_first_semicolon_is_one_game() {
    let file = "(PB[ada]PW[bo];B[pd];W[dd](;B[fq];W[cn])(;B[cf];W[fc]))\n";
    let game = read_quietly("a.sgf", file);
    assert_eq!(json!([game["players"], game["moves"]]), json!([["ada", "bo"], "Q16 D16 F3 C6"]));
    assert_eq!(
        counts(&Folder::new().import_file("a.sgf", format!("(;B[aa])\n{file}{file}"), &[])),
        [2, 1, 0]
    );
}

#[test]
fn moves_outside_the_main_line_and_its_variations_are_refused() {
    for (file, cause) in [
        ("SZ[9];B[aa](;W[bb])(;W[cc]))", "moves before"),
        ("(;B[aa]) ; W[bb](;B[cc])(;B[dd]))", "moves follow"),
        ("(;B[aa](;W[bb]);W[cc];B[dd])", "W[cc] follows a variation"),
        ("(;B[aa];2W[bb])", "move 2 (2W[bb])"),
        ("(;B[aa];white[bb])", "move 2 (WHITE[bb])"),
        ("(;B[aa]C[hm];[bb])", "move 2 ([bb])"),
    ] {
        assert_refused("a.sgf", file, cause);
    }
    assert_eq!(read_quietly("a.sgf", "(;B[aa](;W[bb])(;W[cc](;B[dd]);B[ee]))")["moves"], "A19 B18");
    let report = Folder::new().import_file("a.sgf", "(;SZ[9];B[aa](;W[bb])))(;W[cc]))", &[]);
    assert_says!(report["warnings"][0]["message"], "variation");
}

#[test]
fn a_second_byte_that_hides_a_bracket_needs_the_encoding() {
    // In Shift_JIS these characters end in the bytes of \ and ].
    for comment in ["表", "評価"] {
        let text = format!("(;GM[1]SZ[9]PB[ada]PW[bo];B[ee]C[{comment}];W[cc];B[gc];W[cg])");
        let file = encoding_rs::SHIFT_JIS.encode(&text).0;
        assert_refused("a.sgf", &file, "--encoding");
        let folder = Folder::new();
        assert_eq!(folder.import_file("a.sgf", &file, &["--encoding", "shift_jis"])["warnings"], json!([]));
        assert_eq!(folder.only_game()["moves"], "E5 C7 G7 C3");
    }
    for text in ["[Black \"能\"]\n[White \"bo\"]\nf5 d6", "f5 {マス} d6"] {
        assert_refused("a.pgn", encoding_rs::SHIFT_JIS.encode(text).0, "--encoding");
    }
    assert_eq!(read_with_warning("a.sgf", b"(;C[[caf\xe9\\]];B[aa])", "--encoding")["moves"], "A19");
}

#[test]
fn moves_that_a_comment_may_have_swallowed_get_a_warning() {
    for (name, file, words) in [
        ("a.sgf", "(;B[aa]C[good;W[bb])", "W[bb]"),
        // The file was saved again as UTF-8, and in GBK the last byte of the comment pairs with the ].
        ("a.sgf", "(;CA[GB2312];B[aa]C[好];W[bb])", "--encoding"),
        ("a.sgf", "(;B[aa];B[bb])", "moves 1 and 2"),
        ("a.pgn", "1. f5 {good d6 {bad}", "closing brace"),
        ("a.pgn", "1. f5; d6; 2. c3", "d6"),
        ("a.txt", "f5d6 c3d3 36-28", "first word"),
    ] {
        read_with_warning(name, file, words);
    }
    assert_eq!(read_quietly("a.pgn", "1. f5 {a\n# b} d6 $1c3 ; d3 is next")["moves"], "f5 d6 c3");
}

#[test]
fn a_pass_by_a_player_who_has_a_move_is_refused() {
    assert_refused("a.pgn", "1. f5 -- 2. d6", "move 2 (pass)");
    let skipping = "d3 c3 b3 b2 f5 a3 a1 c1";
    assert_eq!(read_quietly("a.pgn", format!("{skipping} PA e3"))["moves"], format!("{skipping} e3"));
}

#[test]
fn a_broken_tag_does_not_make_a_game_of_the_tags_below_it() {
    assert_refused("a.pgn", "[Black ada]\n[White \"bo\"]\nf5", "[Black ada]");
}

#[test]
fn a_table_has_its_moves_in_the_column_of_that_name() {
    for file in
        ["id\tMoves\n12\t4453\n", "name,id,moves,score\n\"a, b\",12,4 4 5 3,1\n", "id; moves\n12; 4453\n"]
    {
        let game = read_quietly("a.tsv", format!("# arena: connect-four\n{file}"));
        assert_eq!(game["moves"], "4 4 5 3", "{file}");
    }
    assert_refused("a.tsv", "id\tmoves\nf5\n", "column of moves");
}
