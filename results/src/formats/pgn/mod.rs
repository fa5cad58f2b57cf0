//! Othello games in Portable Game Notation: `[Name "value"]` tags, then numbered moves.

mod movetext;
mod reading;
mod result;

use std::fmt::Write;

use anyhow::Result;
use arena_games::othello::Othello;
use arena_games::{GameKind, Seat};

pub use self::reading::read;
use super::foreign;
use crate::record::Record;

pub const GAME: GameKind = GameKind::of::<Othello>();

const STAMP: &str = "Arena";

pub fn write(record: &Record) -> Result<String> {
    let result = result::write(record)?;
    let date =
        record.started_at.map_or("????.??.??".to_owned(), |time| time.strftime("%Y.%m.%d").to_string());
    let mut text = String::new();
    for (name, value) in [
        ("Event", record.event.as_deref().unwrap_or("?")),
        ("Date", &date),
        ("Black", &record.players[Seat::One]),
        ("White", &record.players[Seat::Two]),
        ("Result", &result),
        (STAMP, &foreign::stamp(record)),
    ] {
        writeln!(text, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))?;
    }
    let moves: Vec<_> = record.moves.split_whitespace().map(str::to_uppercase).collect();
    for (pair, number) in moves.chunks(2).zip(1..) {
        writeln!(text, "{number}. {}", pair.join(" "))?;
    }
    Ok(text + "\n")
}
