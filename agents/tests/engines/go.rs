use arena_agents::Clock;
use arena_agents::games::go::Go;
use arena_agents::games::{AnyGame, Move, Seat};
use serde_json::json;

use crate::{after, agent, choice, choice_text, play_out, think, winner};

const AGENTS: [&str; 8] = ["random", "greedy", "minimax", "mcts", "weakest-group", "easy", "medium", "hard"];

fn empty(size: u8) -> AnyGame {
    AnyGame::new("go".parse().unwrap(), json!({"size": size}).as_object().unwrap()).unwrap()
}

/// A game that starts from a drawing, with Black (`X`) to move.
fn drawn(text: &str, komi: f64) -> AnyGame {
    let size = text.split_whitespace().count() as u8;
    let stones = |wanted| {
        let marks =
            (0..).zip(text.split_whitespace().flat_map(str::chars)).filter(|&(_, mark)| mark == wanted);
        marks
            .map(|(nth, _): (u8, _)| empty(size).notation(Move::at(nth % size, nth / size)))
            .collect::<Vec<_>>()
    };
    let options = json!({"size": size, "komi": komi, "black": stones('X'), "white": stones('O'), "first": 1});
    AnyGame::new("go".parse().unwrap(), options.as_object().unwrap()).unwrap()
}

#[test]
fn an_agent_passes_rather_than_fill_its_eyes_even_when_it_loses() {
    let game = drawn(
        ".XO.O
         XXOOO
         .XO.O
         XXOOO
         XXO.O",
        6.5,
    );
    for name in AGENTS {
        assert_eq!(choice_text(&game, name, 0), "pass", "{name}");
    }
}

#[test]
fn an_agent_passes_once_the_borders_are_settled() {
    let game = drawn(
        ".X.XO.O
         .X.XOO.
         XXXXO.O
         ..XXOOO
         XXXXO..
         .X.XOOO
         .X.XO..",
        0.5,
    );
    for name in &AGENTS[1..] {
        assert_eq!(choice_text(&game, name, 0), "pass", "{name}");
    }
}

#[test]
fn dead_stones_are_captured_before_passing() {
    // Black leads with or without the three white stones on the left.
    let start = drawn(
        "...XXO.
         .O.XXOO
         .O.XXO.
         XXXXXOO
         ...XXO.
         .O.XXOO
         ...XXO.",
        -10.5,
    );
    for name in AGENTS {
        // White's first pass is yet to come, so Black cannot end the game.
        assert_ne!(choice_text(&start, name, 0), "pass", "{name}");
    }
    let mut options = start.options().clone();
    options["komi"] = json!(19.5);
    for name in AGENTS {
        // Now Black needs all of them.
        let (mut game, mut black) = (AnyGame::new(start.kind(), &options).unwrap(), agent(&start, name, 0));
        while game.outcome().is_none() {
            let is_blacks = game.turn() == Seat::One;
            game.play(if is_blacks { think(&mut black, &game, &Clock::default()).0 } else { Move::PASS })
                .unwrap();
        }
        assert_eq!(winner(&game), Some(Seat::One), "{name}: {game}");
        assert_eq!(game.position::<Go>().unwrap().captures().0, 3, "{name}: {game}");
    }
}

#[test]
fn a_searcher_leaves_a_seki_alone() {
    // Whoever fills one of the two shared liberties at the top is captured.
    let game = drawn(
        "XX.OOOX
         XX.OOOX
         OOOXXXX
         O.OOX.X
         OOOOXXX
         .O.OX.X
         OOOOXXX",
        -3.5,
    );
    for name in ["minimax", "mcts", "medium", "hard", "weakest-group"] {
        assert_eq!(choice_text(&game, name, 0), "pass", "{name}");
    }
}

#[test]
fn games_end_by_passing_with_no_eye_filled_on_small_and_big_boards() {
    let cases = [(5, &AGENTS[..7]), (9, &AGENTS[..3]), (9, &AGENTS[4..6]), (19, &["weakest-group", "easy"])];
    for (size, name) in
        cases.into_iter().flat_map(|(size, names)| names.iter().map(move |&name| (size, name)))
    {
        let end = play_out(&empty(size), [name, "weakest-group"], 0);
        assert!(end.moves_text().ends_with("pass pass"), "{name}: {end}");
        let mut game = empty(size);
        for &(seat, mv) in end.moves() {
            assert!(
                mv.is_pass() || !game.position::<Go>().unwrap().is_eye(mv, seat),
                "{name}: {mv:?} in {game}"
            );
            game = end.rewound(game.moves().len() + 1);
        }
    }
}

#[test]
fn the_last_move_that_the_limit_allows_is_a_win_if_it_can_be() {
    let mut checked = 0;
    for seed in 0..200u64 {
        // Neither side passes, and the moves are spread by arithmetic.
        let mut game = empty(5);
        while game.moves().len() < 99 && game.outcome().is_none() {
            let moves = game.snapshot().valid_actions;
            game.play(moves[(seed as usize * 31 + game.moves().len() * seed as usize / 7) % moves.len()])
                .unwrap();
        }
        let wins = |mv| winner(&after(&game, mv)) == Some(game.turn());
        if game.outcome().is_none()
            && !wins(Move::PASS)
            && game.snapshot().valid_actions.into_iter().any(wins)
        {
            checked += 1;
            for name in &AGENTS[1..] {
                assert!(wins(choice(&game, name, 0)), "{name} in {game}");
            }
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_levels_open_away_from_the_edge() {
    for (size, name) in [(9, "easy"), (9, "medium"), (19, "easy"), (19, "medium")] {
        for seed in 0..3 {
            let mv = choice(&empty(size), name, seed);
            assert!(mv.fields().iter().all(|at| (2..size - 2).contains(at)), "{name}: {mv:?}");
        }
    }
}

#[test]
fn weakest_group_captures_saves_and_attacks_in_that_order_of_need() {
    let cases = [
        // It captures the larger of two groups in atari.
        ("OO.X. XX... ..... X.... O....", &["C5"][..]),
        // It runs from atari, rather than attack a group that has two liberties.
        ("..O.. .OXO. ..... ..... O....", &["C3"]),
        // It captures its way out, where running would not help.
        ("XO... .XO.. O.... ..... .....", &["C5"]),
        // Of three groups, the one in the corner has the fewest liberties.
        ("..O.. ..... ..O.. ..... O....", &["A2", "B1"]),
    ];
    for (board, expected) in cases {
        for seed in 0..5 {
            let played = choice_text(&drawn(board, 0.5), "weakest-group", seed);
            assert!(expected.contains(&played.as_str()), "{board}: {played}");
        }
    }
}
