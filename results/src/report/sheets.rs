//! The moves of an event as CSV.

use anyhow::Result;

use super::figures::info_number;
use crate::analysis::{Review, ReviewedMove};
use crate::formats::csv::{optional, row, text};
use crate::record::Record;

const NUMBERS: [&str; 3] = ["eval", "depth", "nodes"];
const ANALYSIS: [&str; 9] = [
    "best",
    "result_before",
    "result_after",
    "score_before",
    "score_after",
    "exact_before",
    "exact_after",
    "loss",
    "mark",
];

pub fn moves_header() -> Result<Vec<u8>> {
    row(["game_id", "move_number", "seat", "player", "move", "time_ms"]
        .into_iter()
        .chain(NUMBERS)
        .chain(ANALYSIS))
}

/// A row for each move that a player chose.
pub fn moves_rows(record: &Record, review: Option<&Review>) -> Result<Vec<u8>> {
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
        let numbers = NUMBERS.map(|key| optional(info_number(record, ply, key)));
        let analysis =
            review.and_then(|review| review.moves.get(ply)).map(analysis_cells).unwrap_or_default();
        rows.extend(row(cells.into_iter().chain(numbers).chain(analysis))?);
    }
    Ok(rows)
}

fn analysis_cells(
    ReviewedMove { best, before, after, loss, mark, .. }: &ReviewedMove,
) -> [String; ANALYSIS.len()] {
    [
        text(best),
        before.result.to_string(),
        after.result.to_string(),
        optional(before.score),
        optional(after.score),
        before.exact.to_string(),
        after.exact.to_string(),
        optional(*loss),
        optional(*mark),
    ]
}
