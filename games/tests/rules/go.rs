use arena_games::go::Go;
use arena_games::{AnyGame, Game, Illegal, MoveError, Outcome, Seat};
use serde_json::{Value, json};

use crate::{field, grid, objection, played, reference, rng, start};

const KO: Option<Illegal> = Some(Illegal::KO);
const SUPERKO: Option<Illegal> = Some(Illegal::SUPERKO);
const KO_RULES: [&str; 3] = ["simple", "situational", "positional"];

/// A game that starts from a drawing, with Black to move.
fn drawn(text: &str, mut options: Value) -> AnyGame {
    options["size"] = json!(text.split_whitespace().count());
    options["first"] = json!(1);
    let (empty, grid) = (start("go", options.clone()), grid::drawn(text));
    for (name, seat) in [("black", Seat::One), ("white", Seat::Two)] {
        options[name] = grid::points(&grid, Some(seat)).map(|at| empty.notation(grid::move_at(at))).collect();
    }
    start("go", options)
}

#[test]
fn a1_is_bottom_left_and_there_is_no_column_i() {
    let game = played("go", "A1 j9");
    assert_eq!((&field(&game, "board")[8][0], &field(&game, "board")[0][8]), (&json!(1), &json!(2)));
    assert_eq!(game.moves_text(), "A1 J9");
    assert_eq!(game.read_move("i5"), None);
    for text in ["a0", "a10", "k1"] {
        assert_eq!(objection(&game, text), Some(Illegal::OFF_BOARD));
    }
}

#[test]
fn a_lone_stone_makes_the_territory_around_it_neutral() {
    let mut game = drawn(
        "..X..
         ..X..
         ..X..
         ..X..
         O.X..",
        json!({"komi": 0.5}),
    );
    game.play_text("pass").unwrap();
    assert_eq!((game.outcome(), field(&game, "ownership")), (None, json!(null)));
    game.play_text("pass").unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Win(Seat::One)));
    assert_eq!(field(&game, "score"), json!([15, 1.5]));
    let row = [0, 0, 1, 1, 1];
    assert_eq!(field(&game, "ownership"), json!([row, row, row, row, [2, 0, 1, 1, 1]]));
}

#[test]
fn a_whole_komi_can_give_a_draw() {
    let mut game = start("go", json!({"komi": 0}));
    game.play_text("pass pass").unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Draw));
}

#[test]
fn suicide_is_illegal_unless_it_captures() {
    let mut game = drawn(
        ".OX.O
         OX..X
         X....
         OO...
         X.O..",
        json!({}),
    );
    assert_eq!(objection(&game, "B1"), Some(Illegal::SUICIDE));
    game.play_text("A5").unwrap();
    assert_eq!(grid::of(&game.snapshot().board), grid::drawn("X.X.O .X..X X.... OO... X.O.."));
    assert_eq!(field(&game, "captures"), json!([2, 0]));
    assert_eq!(objection(&game, "B5"), Some(Illegal::SUICIDE));
}

#[test]
fn a_ko_is_retaken_only_after_a_threat() {
    for ko in KO_RULES {
        let mut game = drawn(
            ".XO..
             XO.O.
             .XO..
             .....
             .....",
            json!({"ko": ko}),
        );
        game.play_text("C4").unwrap();
        assert_eq!(objection(&game, "B4"), KO, "{ko}");
        game.play_text("E1 A1 B4").unwrap();
        assert_eq!(objection(&game, "C4"), KO, "{ko}");
    }
}

#[test]
fn sending_two_and_returning_one_repeats_the_board_but_not_the_turn() {
    for (ko, verdict) in KO_RULES.into_iter().zip([None, None, SUPERKO]) {
        let mut game = drawn(
            ".X.X.
             OOXX.
             .....
             .....
             .....",
            json!({"ko": ko}),
        );
        game.play_text("A5 C5").unwrap();
        assert_eq!(objection(&game, "B5"), verdict, "{ko}");
    }
}

#[test]
fn the_refused_moves_of_real_games_get_their_verdicts() {
    let cases = [
        ("25811", "C9", [None, None, SUPERKO]),
        ("31446", "J2", [None, None, SUPERKO]),
        ("994", "G5", [None, SUPERKO, SUPERKO]),
        ("58273", "C9", [KO, KO, KO]),
    ];
    for (record, refused, verdicts) in cases {
        let Some(sgf) = reference(&format!("go/gnugo-cgos-{record}.sgf")) else { return };
        for (ko, verdict) in KO_RULES.into_iter().zip(verdicts) {
            let mut game = start("go", json!({"ko": ko}));
            for node in sgf.split(';') {
                if let [b'B' | b'W', b'[', x, y, b']', ..] = node.as_bytes() {
                    game.play(arena_games::Move::at(x - b'a', y - b'a')).unwrap();
                }
            }
            assert_eq!(objection(&game, refused), verdict, "{record} under {ko}");
            let is_offered = game.snapshot().valid_actions.contains(&game.read_move(refused).unwrap());
            assert_eq!(is_offered, verdict.is_none(), "{record} under {ko}");
        }
    }
}

#[test]
fn a_player_with_no_legal_point_is_passed_for_and_that_pass_counts() {
    let mut game = drawn(
        ".XXXX
         XXXXX
         XX.XX
         XXXXX
         XXXX.",
        json!({}),
    );
    game.play_text("C3").unwrap();
    assert_eq!((game.moves_text(), game.snapshot().skipped), ("C3 pass", Some(Seat::Two)));
    assert_eq!(field(&game, "last_move"), json!([2, 2]));
    game.play(arena_games::Move::PASS).unwrap();
    assert_eq!((game.moves_text(), game.outcome()), ("C3 pass pass", Some(Outcome::Win(Seat::One))));
}

#[test]
fn the_game_ends_at_four_moves_for_each_point() {
    let (mut game, mut rng) = (start("go", json!({"size": 5})), rng());
    while game.outcome().is_none() {
        game.play(game.position::<Go>().unwrap().random_placement(&mut rng, |_| true).unwrap()).unwrap();
    }
    assert_eq!(game.moves().len(), 100);
    assert_eq!(game.outcome(), Some(Outcome::by_points(game.position::<Go>().unwrap().area())));
    assert_eq!(game.position::<Go>().unwrap().legal_moves().count(), 0);
}

#[test]
fn only_a_record_goes_on_after_two_passes() {
    let moves = "E5 pass pass D4";
    let error = played("go", "").play_text(moves).unwrap_err();
    assert!(matches!(error, MoveError::Illegal { number: 4, reason: Illegal::GAME_OVER, .. }), "{error}");
    let mut record = played("go", "");
    record.replay_text(moves, |_| {}).unwrap();
    assert_eq!((record.moves_text(), record.outcome()), (moves, None));
    assert_eq!(record.rewound(4), record);
}

#[test]
fn eyes_are_told_from_false_ones() {
    let game = drawn(
        ".X.X.
         XXXOX
         .....
         OX...
         .OX..",
        json!({}),
    );
    let is_eye = |text, seat| game.position::<Go>().unwrap().is_eye(game.read_move(text).unwrap(), seat);
    assert!(is_eye("A5", Seat::One));
    assert!(!is_eye("A5", Seat::Two));
    assert!(!is_eye("C5", Seat::One) && !is_eye("E5", Seat::One) && !is_eye("A1", Seat::Two));
    assert!(!is_eye("C3", Seat::One));
}
