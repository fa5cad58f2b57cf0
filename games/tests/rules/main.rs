//! Each game's rules, against published counts, recorded games, drawn positions and plain implementations.

mod connect_four;
mod go;
mod go_options;
mod grid;
mod othello;
mod perft;
mod plain_go;
mod set_up;
mod tic_tac_toe;

use std::path::Path;

use arena_games::{AnyGame, Illegal};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::{Value, json};

fn start(name: &str, options: Value) -> AnyGame {
    AnyGame::new(name.parse().unwrap(), options.as_object().unwrap()).unwrap()
}

fn played(name: &str, moves: &str) -> AnyGame {
    let mut game = start(name, json!({}));
    game.play_text(moves).unwrap();
    game
}

/// Why this move is illegal, if it is.
fn objection(game: &AnyGame, text: &str) -> Option<Illegal> {
    game.check(game.read_move(text).unwrap()).err()
}

/// A field of the position, as it is sent.
fn field(game: &AnyGame, name: &str) -> Value {
    json!(game.snapshot())[name].take()
}

fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

/// A file of outside data, which is no part of the project.
fn reference(path: &str) -> Option<String> {
    let Some(folder) = std::env::var_os("ARENA_REFERENCE_DATA") else {
        eprintln!("skipped: {path} is read from the folder that ARENA_REFERENCE_DATA names");
        return None;
    };
    Some(std::fs::read_to_string(Path::new(&folder).join(path)).unwrap())
}
