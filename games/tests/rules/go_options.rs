use arena_games::{AnyGame, Illegal, Seat};
use serde_json::{Value, json};

use crate::{grid, start};

fn stones(game: &AnyGame, seat: Seat) -> String {
    let grid = grid::of(&game.snapshot().board);
    grid::points(&grid, Some(seat)).map(|at| game.notation(grid::move_at(at))).collect::<Vec<_>>().join(" ")
}

#[test]
fn handicap_stones_stand_where_gnu_go_puts_them() {
    let cases = [
        (7, 4, "C5 E5 C3 E3"),
        (8, 3, "C6 F6 C3"),
        (9, 2, "G7 C3"),
        (9, 5, "C7 G7 E5 C3 G3"),
        (11, 6, "C9 J9 C6 J6 C3 J3"),
        (12, 4, "D9 J9 D4 J4"),
        (13, 7, "D10 K10 D7 G7 K7 D4 K4"),
        (19, 3, "D16 Q16 D4"),
        (19, 8, "D16 K16 Q16 D10 Q10 D4 K4 Q4"),
        (19, 9, "D16 K16 Q16 D10 K10 Q10 D4 K4 Q4"),
    ];
    for (size, handicap, expected) in cases {
        let game = start("go", json!({"size": size, "handicap": handicap}));
        assert_eq!((stones(&game, Seat::One).as_str(), game.turn()), (expected, Seat::Two));
    }
}

#[test]
fn set_up_stones_decide_who_begins_unless_first_does() {
    let game = start("go", json!({"black": "d4, C3", "white": ["E5"]}));
    assert_eq!((stones(&game, Seat::One), stones(&game, Seat::Two)), ("D4 C3".into(), "E5".into()));
    assert_eq!(game.turn(), Seat::One);
    assert_eq!(start("go", json!({"black": "D4"})).turn(), Seat::Two);
    assert_eq!(start("go", json!({"black": "D4", "first": 1})).turn(), Seat::One);
    assert_eq!(start("go", json!({"first": 2})).turn(), Seat::Two);
}

#[test]
fn options_have_one_normal_form() {
    let normal = |options| Value::from(start("go", options).options().clone());
    assert_eq!(normal(json!({})), json!({"size": 9, "komi": 6.5, "ko": "positional"}));
    assert_eq!(normal(json!({"handicap": 0, "black": []})), normal(json!({})));
    assert_eq!(normal(json!({"komi": 7.0})), normal(json!({"komi": 7})));
    assert_eq!(normal(json!({"black": "d4,c3"})), normal(json!({"black": ["C3", "D4"]})));
    assert_eq!(normal(json!({"black": "d4\r\n\tc3\n"})), normal(json!({"black": ["C3", "D4"]})));
}

#[test]
fn bad_options_are_told_why() {
    let cases: [(_, &[&str]); _] = [
        (json!({"size": 4}), &["size", "5", "19", "4"]),
        (json!({"size": 20}), &["size", "5", "19", "20"]),
        (json!({"size": "big"}), &["size", "big"]),
        (json!({"komi": 375}), &["komi", "-81", "375"]),
        (json!({"komi": 1e300}), &["komi", "-81", "1e"]),
        (json!({"ko": "japanese"}), &["positional", "situational", "simple"]),
        (json!({"handicap": 1}), &["handicap", "0", "2", "9"]),
        (json!({"handicap": 5, "size": 8}), &["handicap", "2", "4"]),
        (json!({"handicap": 2, "size": 5}), &["handicap", "size", "7"]),
        (json!({"handicap": 2, "white": "C3"}), &["C3", Illegal::OCCUPIED.0]),
        (json!({"black": "K1"}), &["K1", Illegal::OFF_BOARD.0]),
        (json!({"black": "pass"}), &["PASS", "point"]),
        (json!({"black": "A1", "white": "A2 B1"}), &["liberty"]),
        (json!({"black": "A2 B1", "white": "A1"}), &["liberty"]),
        (json!({"first": 3}), &["seat", "3"]),
        (json!({"Size": 9}), &["Size", "black, first, handicap, ko, komi, size, white"]),
    ];
    for (options, expected) in cases {
        let error =
            AnyGame::new("go".parse().unwrap(), options.as_object().unwrap()).unwrap_err().to_string();
        assert!(expected.iter().all(|part| error.contains(part)), "{options}: {error}");
    }
}
