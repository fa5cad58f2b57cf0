use arena_games::{AnyGame, Board, Details, Seat};
use serde_json::{Value, json};

use crate::start;

/// `rows` are drawn with `.`, `X` and `O`, and parted by spaces.
fn set_up(name: &str, rows: &str, turn: u8, details: Value) -> Result<AnyGame, String> {
    let cell = |mark| ".XO?".find(mark).unwrap() as u8;
    let rows: Vec<Vec<u8>> = rows.split_whitespace().map(|row| row.chars().map(cell).collect()).collect();
    let options = if name == "go" { json!({"size": 5}) } else { json!({}) };
    let details: Details = serde_json::from_value(details).unwrap();
    let game = start(name, options).set_up(&Board::try_from(rows)?, turn.try_into()?, &details);
    game.map_err(|error| error.to_string())
}

#[test]
fn an_impossible_board_is_refused_with_its_cause() {
    let othello = |top: &str, middle: &str| {
        format!("{top} ........ ........ {middle} ...XO... ........ ........ ........")
    };
    let four = |bottom: &str| "....... ".repeat(6 - bottom.split(' ').count()) + bottom;
    for (name, rows, turn, cause) in [
        ("othello", othello("........", "...O...."), 1, "e4 is empty"),
        ("othello", othello(".......X", "...OX..."), 1, "h1"),
        ("othello", othello("........", "...OXXXX").replace("...XO...", "O..XO..."), 1, "a5"),
        ("othello", othello("..?.....", "...OX..."), 1, "board[0][2]"),
        ("othello", "... ... ...".into(), 1, "8 rows of 8"),
        ("c4", four("..X.... O......"), 1, "board[4][2] floats"),
        ("c4", four("XX....."), 2, "not 0 to 2"),
        ("c4", four("XO....."), 2, "Red's turn"),
        ("c4", four("O......"), 1, "Yellow's turn"),
        ("c4", four("OOOO... XXXX..."), 1, "both"),
        ("c4", four("OOO.... XXXX..O"), 1, "already"),
        ("c4", four("O..O... OOXO... XXXX..X"), 2, "last move"),
        ("ttt", "XXX OOO ...".into(), 1, "both"),
        ("ttt", "XX. ... ...".into(), 1, "not 2 to 0"),
        ("go", "OX... X.... ..... ..... .....".into(), 1, "\"A5\" cannot be placed"),
    ] {
        let error = set_up(name, &rows, turn, json!({})).expect_err(&rows);
        assert!(error.contains(cause), "{rows}: {error}");
    }
}

#[test]
fn ultimate_needs_an_open_active_sub_board() {
    let board = |top: &str| format!("{top} {}", "......... ".repeat(7));
    let won = board("XXX...... ...OO....");
    let ultimate = |rows: &str, active: Value| set_up("uttt", rows, 2, json!({"active_macro": active}));
    assert_eq!(ultimate(&won, json!([0, 1])).unwrap().snapshot().valid_actions.len(), 7);
    assert_eq!(ultimate(&won, json!(null)).unwrap().snapshot().valid_actions.len(), 70);
    assert!(ultimate(&won, json!([0, 0])).unwrap_err().contains("sub-board [0, 0], which is closed"));
    assert!(ultimate(&won, json!([0, 3])).unwrap_err().contains("needs active_macro"));
    assert!(set_up("uttt", &won, 2, json!({})).unwrap_err().contains("needs active_macro"));
    let shared = board("XXX.....X OOO......");
    assert!(ultimate(&shared, json!(null)).unwrap_err().contains("sub-board [0, 0]"));
}

#[test]
fn a_mover_who_must_pass_is_passed_for() {
    let rows = "XXXXXXO. XX...... XXX..... XXXXX... XXXXX... ........ ........ ........";
    let mut game = set_up("othello", rows, 2, json!({})).unwrap();
    assert_eq!((game.turn(), game.snapshot().skipped), (Seat::One, Some(Seat::Two)));
    game.play_text("h1").unwrap();
    assert_eq!(game.to_string(), "othello from a board after h1");
    assert_ne!(game.rewound(0), start("othello", json!({})));
}
