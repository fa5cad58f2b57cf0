//! Go games in the Smart Game Format.

mod collection;
mod reading;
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
