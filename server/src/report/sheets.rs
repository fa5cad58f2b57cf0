//! The moves of an event as CSV.

use anyhow::Result;

use super::figures::info_number;
use crate::formats::csv::{optional, row, text};
use crate::record::Record;

const NUMBERS: [&str; 3] = ["eval", "depth", "nodes"];

pub fn moves_header() -> Result<Vec<u8>> {
    row(["game_id", "move_number", "seat", "player", "move", "time_ms"].into_iter().chain(NUMBERS))
}

/// A row for each move that a player chose.
pub fn moves_rows(record: &Record) -> Result<Vec<u8>> {
    let moves: Vec<_> = record.moves.split_whitespace().collect();
    let mut rows = Vec::new();
    for (ply, seat) in record.chosen_moves() {
        let (number, time) = ((ply + 1).to_string(), optional(record.times_ms.get(ply)));
        let cells = [
            text(&record.id),
            number,
            seat.to_string(),
            text(&record.players[seat]),
            optional(moves.get(ply)),
            time,
        ];
        rows.extend(row(cells
            .into_iter()
            .chain(NUMBERS.map(|key| optional(info_number(record, ply, key)))))?);
    }
    Ok(rows)
}
