//! Analyses, checked against a plain search of every line.

use std::sync::atomic::AtomicUsize;

use arena_agents::games::{AnyGame, Seat};
use arena_agents::{Analyst, Appraisal, Clock};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::{after, played};

fn random_game(game: &str, seed: u64) -> AnyGame {
    let (mut game, mut rng) = (played(game, ""), Xoshiro256PlusPlus::seed_from_u64(seed));
    while let Some(&mv) = game.snapshot().valid_actions.choose(&mut rng) {
        game.play(mv).unwrap();
    }
    game
}

fn appraise(analyst: Analyst, game: &AnyGame) -> Vec<Appraisal> {
    let progress = AtomicUsize::new(0);
    let appraisals = analyst.appraise(game, &Clock::default(), &progress).unwrap();
    assert_eq!([appraisals.len(), progress.into_inner()], [game.moves().len() + 1; 2]);
    appraisals
}

/// Seat 1's result under perfect play.
fn plain_result(game: &AnyGame) -> f64 {
    let results = game.snapshot().valid_actions.into_iter().map(|mv| plain_result(&after(game, mv)));
    let best = results.reduce(if game.turn() == Seat::One { f64::max } else { f64::min });
    let winner = || game.outcome().unwrap().winner();
    best.unwrap_or_else(|| winner().map_or(0.0, |seat| if seat == Seat::One { 1.0 } else { -1.0 }))
}

/// The last so many positions must be exact and right, and so must their best moves.
fn assert_solved(game: &AnyGame, effort: f64, last: usize) {
    for (ply, found) in appraise(Analyst::new(effort), game).iter().enumerate().rev().take(last) {
        let position = game.rewound(ply);
        assert_eq!((found.result, found.exact), (plain_result(&position), true), "{position}");
        assert!(found.score.is_none_or(|score| score.partial_cmp(&0.0) == found.result.partial_cmp(&0.0)));
        let best = found.best.map(|best| plain_result(&after(&position, best)));
        assert_eq!(best, position.outcome().is_none().then_some(found.result), "{position}");
    }
}

#[test]
fn tic_tac_toe_is_exact() {
    for game in (0..8).map(|seed| random_game("ttt", seed)) {
        assert_solved(&game, 1.0, game.moves().len() - 2);
    }
}

#[test]
fn the_end_of_a_full_connect_four_board_is_exact() {
    let game = (0..).map(|seed| random_game("connect4", seed)).find(|game| game.moves().len() > 40).unwrap();
    assert_solved(&game, 0.02, 6);
}

#[test]
fn values_keep_their_sign_across_othello_passes() {
    let has_late_pass = |game: &AnyGame| {
        game.moves().len() == 60 && game.moves()[56..59].windows(2).any(|pair| pair[0].0 == pair[1].0)
    };
    for game in (0..).map(|seed| random_game("othello", seed)).filter(has_late_pass).take(3) {
        assert_solved(&game, 0.01, 5);
    }
}

#[test]
fn a_search_that_the_next_move_belies_is_made_again() {
    // At first sight White's b8, the 40th move, is the best and keeps a lead. In truth it loses.
    let game = played(
        "othello",
        "f5f4g3f6d3f3e6c3c4b4d6g4b5c5e3f7c6d7b6c7e7f8h4c2d2a4e8d8a6d1e2b3g5a5g6a7c1b1c8b8b2e1a3f2a8a1a2h3b7h5",
    );
    let appraisals = appraise(Analyst::new(0.5), &game);
    for (ply, pair) in appraisals.windows(2).enumerate().skip(38) {
        let was_best = pair[0].best == Some(game.moves()[ply].1);
        assert!(!was_best || pair[0].result * pair[1].result > 0.0, "move {}: {pair:?}", ply + 1);
    }
}

#[test]
fn every_game_is_analysed_alike_each_time_also_when_it_is_unfinished() {
    for name in ["othello", "connect4", "ttt", "uttt", "go"] {
        let game = random_game(name, 1).rewound(4);
        let appraisals = appraise(Analyst::new(0.01), &game);
        assert_eq!(appraisals, appraise(Analyst::new(0.01), &game));
        for (ply, found) in appraisals.iter().enumerate() {
            assert_eq!(game.rewound(ply).check(found.best.unwrap()), Ok(()));
            assert!(found.result.abs() <= 1.0);
        }
    }
}

#[test]
fn two_passes_settle_a_game_of_go_unless_it_is_played_on() {
    let mut game = played("go", "");
    game.replay_text("E5 pass pass", |_| {}).unwrap();
    let settled = appraise(Analyst::new(0.01), &game);
    assert_eq!((settled[3].result, settled[3].exact, settled[3].best), (1.0, true, None));

    game.replay_text("C3 G7", |_| {}).unwrap();
    assert!(appraise(Analyst::new(0.01), &game)[3].best.is_some());
    assert!(appraise(Analyst::new(0.01).playing_on(), &game).iter().all(|found| !found.exact));
}

#[test]
fn a_stopped_analysis_gives_nothing() {
    let clock = Clock::default();
    clock.stop();
    assert_eq!(Analyst::new(1000.0).appraise(&played("go", ""), &clock, &AtomicUsize::new(0)), None);
}
