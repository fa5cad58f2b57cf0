//! The scale on which searches value positions, for the mover.

use arena_games::{Game, Outcome};

use crate::Info;
use crate::knowledge::lead;

/// Above every value.
pub(super) const INFINITY: i32 = 100_000_000;

/// A win is worth this, plus its margin, less the plies that it takes. Evaluations stay far below.
const WIN: i32 = 10_000_000;

/// A quarter point of margin outweighs any number of plies.
const MARGIN_POINT: f64 = 1000.0;

/// What a proven win shows as in `info`, where evaluations show in pieces or points.
const SHOWN_WIN: f64 = 100.0;

/// The value of a game that ended `ply` moves into the search. So a winner hurries, and a loser holds out.
pub(super) fn of_end<G: Game>(position: &G, outcome: Outcome, ply: u32) -> i32 {
    let win = WIN + (MARGIN_POINT * lead(position).abs()) as i32 - ply as i32;
    match outcome.winner() {
        None => 0,
        Some(winner) if winner == position.turn() => win,
        Some(_) => -win,
    }
}

pub(super) fn is_proven(value: i32) -> bool {
    value.abs() > WIN / 2
}

/// The same value, counted from `plies` further down the tree.
pub(super) fn seen_later(value: i32, plies: i32) -> i32 {
    if is_proven(value) { value + plies * value.signum() } else { value }
}

/// What to tell of a search that found these values for moves.
pub(super) fn report<G: Game>(position: &G, values: &[(arena_games::Move, i32)]) -> Info {
    let shown = |value: i32| (f64::from(value) / 100.0).clamp(-SHOWN_WIN, SHOWN_WIN);
    let best = values.iter().map(|&(_, value)| value).max();
    let note = |best: i32| if best > 0 { "sees a win" } else { "sees a loss" };
    Info {
        eval: best.map(shown),
        note: best.filter(|&best| is_proven(best)).map(|best| note(best).to_owned()),
        values: values.iter().map(|&(mv, value)| (position.notation(mv), shown(value))).collect(),
        ..Info::default()
    }
}
