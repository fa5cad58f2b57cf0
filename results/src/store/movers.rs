//! The column `movers`, which has a letter for each move.

use anyhow::{Context, Result};
use arena_games::Seat;
use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;

use crate::record::{GameName, Mover};

const LETTERS: [(char, Mover); 4] = [
    ('1', Mover { seat: Seat::One, was_forced: false }),
    ('2', Mover { seat: Seat::Two, was_forced: false }),
    ('a', Mover { seat: Seat::One, was_forced: true }),
    ('b', Mover { seat: Seat::Two, was_forced: true }),
];

pub fn write(movers: &[Mover]) -> String {
    movers.iter().filter_map(|mover| Some(LETTERS.iter().find(|(_, own)| own == mover)?.0)).collect()
}

pub fn read(letters: &str) -> Result<Vec<Mover>> {
    let mover = |letter| LETTERS.iter().find(|&&(own, _)| own == letter).map(|&(_, mover)| mover);
    letters.chars().map(mover).collect::<Option<_>>().context("its movers are not valid")
}

/// Gives SQL the function `replayed_movers(game, options, moves)`, for the games that version 0.1 stored without them.
/// It gives no letters for a game that cannot be replayed, so that one damaged row does not stop a migration.
pub fn add_replay_function(connection: &Connection) -> rusqlite::Result<()> {
    connection.create_scalar_function("replayed_movers", 3, FunctionFlags::SQLITE_UTF8, |call| {
        let text = |index| call.get_raw(index).as_str().unwrap_or_default();
        Ok(replayed(text(0), text(1), text(2)).unwrap_or_default())
    })
}

fn replayed(game: &str, options: &str, moves: &str) -> Result<String> {
    let mut game = GameName::from(game).start(&serde_json::from_str(options)?)?;
    game.replay_text(moves, |_| {})?;
    Ok(write(&Mover::of_each_move(&game)))
}
