//! Seeded matches, which come out the same on every run.

use arena_agents::games::{AnyGame, GameKind, Seat};

use crate::{play_out, played, small, winner};

/// The first agent's share of the points, with the seats swapped after each game.
fn share(start: &AnyGame, [first, second]: [&str; 2], games: u64) -> f64 {
    let points = (0..games).map(|seed| {
        let (names, seat) =
            if seed % 2 == 0 { ([first, second], Seat::One) } else { ([second, first], Seat::Two) };
        winner(&play_out(start, names, seed)).map_or(0.5, |winner| f64::from(winner == seat))
    });
    points.sum::<f64>() / games as f64
}

fn assert_beats(start: &AnyGame, names: [&str; 2], games: u64, least: f64) {
    let share = share(start, names, games);
    assert!(share >= least, "{names:?} in {start}: {share}");
}

#[test]
fn the_algorithms_beat_random() {
    for game in ["othello", "c4", "ttt", "uttt"] {
        assert_beats(&played(game, ""), ["greedy", "random"], 50, 0.7);
        assert_beats(&played(game, ""), ["minimax", "random"], 10, 0.9);
    }
    for name in ["greedy", "minimax", "weakest-group"] {
        assert_beats(&played("go", ""), [name, "random"], 6, 0.8);
    }
    for &kind in GameKind::ALL {
        assert_beats(&small(kind), ["mcts:playouts=300", "random"], 10, 0.8);
    }
}

#[test]
fn medium_beats_easy() {
    for (game, games, least) in
        [("othello", 40, 0.8), ("c4", 40, 0.8), ("ttt", 200, 0.55), ("uttt", 40, 0.8), ("go", 2, 1.0)]
    {
        assert_beats(&played(game, ""), ["medium", "easy"], games, least);
    }
}

#[test]
fn hard_beats_medium() {
    for (game, games) in [("othello", 20), ("c4", 10), ("ttt", 100), ("uttt", 6)] {
        assert_beats(&played(game, ""), ["hard", "medium"], games, 0.6);
    }
}

#[test]
fn in_othello_a_glance_with_the_trained_evaluation_beats_minimax() {
    assert_beats(&played("othello", ""), ["max:nodes=250", "minimax:depth=4"], 20, 0.6);
}
