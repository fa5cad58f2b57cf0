//! Each of our parsers, with examples of good input. No input may make one panic, and a game that one accepts must be
//! legal, and survive an export. The tests give each a few mutations, and `scripts/fuzz` gives it to `cargo fuzz`.

mod files;
mod flags;
mod messages;
#[cfg(test)]
mod mutations;
mod records;
mod rules;
mod submissions;

use arena_games::{AnyGame, GameKind, Options};

pub struct Parser {
    pub name: &'static str,
    /// It accepts each of them.
    pub examples: Vec<Vec<u8>>,
    pub accepts: fn(&[u8]) -> bool,
}

impl Parser {
    fn new(name: &'static str, examples: &[impl AsRef<[u8]>], accepts: fn(&[u8]) -> bool) -> Self {
        Self { name, examples: examples.iter().map(|example| example.as_ref().to_vec()).collect(), accepts }
    }
}

pub fn parsers() -> impl Iterator<Item = Parser> {
    [
        rules::parsers,
        submissions::parsers,
        records::parsers,
        files::parsers,
        messages::parsers,
        flags::parsers,
    ]
    .into_iter()
    .flat_map(|parsers| parsers())
}

fn start_of(kind: GameKind) -> AnyGame {
    AnyGame::new(kind, &Options::new()).unwrap()
}

/// Whether it holds for any native game. All are tried.
fn in_any_game(holds: impl FnMut(&AnyGame) -> bool) -> bool {
    GameKind::ALL.iter().copied().map(start_of).filter(holds).count() > 0
}
