//! Go games in the Smart Game Format.

mod collection;
mod properties;
mod reading;
mod result;
mod rules;
mod scanner;
mod writing;

use arena_games::go::Go;
use arena_games::{AnyGame, GameKind, Seat};

pub use self::reading::read;
pub use self::writing::write;

pub const GAME: GameKind = GameKind::of::<Go>();

/// Properties of our own, which other programs ignore: the game's stamp, and its ko rule.
const STAMP: &str = "XI";
const KO: &str = "XK";

/// Who moves first, even if that is a forced pass.
fn opener(game: &AnyGame) -> Seat {
    game.moves().first().map_or(game.turn(), |&(seat, _)| seat)
}

fn seat_named(letter: &str) -> Option<Seat> {
    match letter {
        "B" | "b" => Some(Seat::One),
        "W" | "w" => Some(Seat::Two),
        _ => None,
    }
}

fn colour(seat: Seat) -> &'static str {
    match seat {
        Seat::One => "B",
        Seat::Two => "W",
    }
}
