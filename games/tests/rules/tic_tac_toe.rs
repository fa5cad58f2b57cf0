//! The plain game and the Ultimate one.

use arena_games::tic_tac_toe::TicTacToe;
use arena_games::ultimate::UltimateTicTacToe;
use arena_games::{AnyGame, Game, Illegal, Move, Outcome, Seat};
use serde_json::json;

use crate::{field, objection, played, rng};

#[test]
fn there_are_255_168_games() {
    fn count(position: TicTacToe, ends: &mut [u32; 3]) {
        match position.outcome() {
            Some(outcome) => ends[usize::from(outcome.winner().map_or(0, u8::from))] += 1,
            None => position.legal_moves().for_each(|mv| count(position.after(mv), ends)),
        }
    }

    let mut draws_and_wins = [0; 3];
    count(TicTacToe::default(), &mut draws_and_wins);
    assert_eq!(draws_and_wins, [46_080, 131_184, 77_904]);
}

#[test]
fn a_line_on_the_last_cell_wins_and_is_shown() {
    let game = played("ttt", "a1 b1 c1 a2 b2 c2 b3 a3 c3");
    assert_eq!(game.outcome(), Some(Outcome::Win(Seat::One)));
    assert_eq!(field(&game, "winning_line"), json!([[0, 0], [1, 1], [2, 2]]));
}

/// Plays moves that are written as a sub-board and a cell, each from 0 to 8.
fn ultimate(moves: &[(u8, u8)]) -> AnyGame {
    let mut game = played("uttt", "");
    for &(sub, cell) in moves {
        game.play(Move::at(sub % 3 * 3 + cell % 3, sub / 3 * 3 + cell / 3)).unwrap();
    }
    game
}

#[rustfmt::skip]
const FIRST_SUB_BOARD_WON: [(u8, u8); 13] = [
    (0, 3), (3, 3), (3, 7), (7, 5), (5, 0), (0, 2), (2, 0), (0, 1), (1, 1), (1, 3), (3, 0), (0, 0), (2, 1),
];

#[test]
fn winning_a_sub_board_does_not_end_the_game() {
    let game = ultimate(&FIRST_SUB_BOARD_WON);
    assert_eq!(field(&game, "macro_board"), json!([[2, 0, 0], [0, 0, 0], [0, 0, 0]]));
    assert_eq!((game.outcome(), game.turn()), (None, Seat::Two));
    assert_eq!((field(&game, "last_move"), &field(&game, "board")[0][7]), (json!([7, 0]), &json!(1)));
}

#[test]
fn being_sent_to_a_closed_sub_board_gives_a_free_choice_of_the_others() {
    let game = ultimate(&FIRST_SUB_BOARD_WON[..12]);
    assert_eq!(field(&game, "active_macro"), json!(null));
    assert_eq!(game.snapshot().valid_actions.len(), 8 * 9 - 8);
    assert_eq!(objection(&game, "b2"), Some(Illegal::CLOSED_SUB_BOARD));
}

#[test]
fn the_active_sub_board_is_told_row_first() {
    let game = ultimate(&[(4, 5)]);
    assert_eq!(field(&game, "active_macro"), json!([1, 2]));
    assert_eq!(objection(&game, "g4"), None);
    assert_eq!(objection(&game, "d7"), Some(Illegal::OTHER_SUB_BOARD));
}

#[test]
fn a_drawn_sub_board_counts_for_nobody() {
    let has_line = |set: u16| arena_games::tic_tac_toe::LINES.iter().any(|line| set & line == *line);
    let (mut rng, mut went_on_past_three_drawn) = (rng(), false);
    for _ in 0..20_000 {
        let mut position = UltimateTicTacToe::default();
        while let Some(mv) = position.random_move(&mut rng) {
            went_on_past_three_drawn |= has_line(position.drawn());
            position.play_unchecked(mv);
        }
        let winner = Seat::BOTH.into_iter().find(|&seat| has_line(position.won(seat)));
        assert_eq!(position.outcome(), Some(winner.map_or(Outcome::Draw, Outcome::Win)));
        let closed = position.won(Seat::One) | position.won(Seat::Two) | position.drawn();
        assert!(winner.is_some() || closed == 0o777);
        for sub in 0..9 {
            let marks = Seat::BOTH.map(|seat| position.marks(seat, sub));
            let is_drawn = marks[0] | marks[1] == 0o777 && !marks.into_iter().any(has_line);
            assert_eq!(position.drawn() >> sub & 1 == 1, is_drawn);
        }
    }
    assert!(went_on_past_three_drawn);
}
