//! A row for each game, which is safe to open in a spreadsheet.

use anyhow::Result;
use arena_games::Seat;
use serde_json::json;

use crate::record::Record;

type Column = (&'static str, fn(&Record) -> String);

const COLUMNS: &[Column] = &[
    ("id", |record| text(&record.id)),
    ("event", |record| optional(record.event.as_deref().map(text))),
    ("game", |record| record.game.to_string()),
    ("options", |record| json!(record.options).to_string()),
    ("player1", |record| text(&record.players[Seat::One])),
    ("player2", |record| optional(record.players.second.as_deref().map(text))),
    ("winner", |record| optional(record.winner)),
    ("reason", |record| record.reason.to_string()),
    ("detail", |record| optional(record.detail.as_deref().map(text))),
    ("score1", |record| score(record, Seat::One)),
    ("score2", |record| score(record, Seat::Two)),
    ("started_at", |record| optional(record.started_at)),
    ("plies", |record| record.plies().to_string()),
    ("opening_plies", |record| record.opening_plies.to_string()),
    ("moves", |record| text(&record.moves)),
];

/// The payoff, in a game that is ranked by it.
fn score(record: &Record, seat: Seat) -> String {
    if record.game.is_ranked_by_score() {
        optional(record.score_of(seat))
    } else {
        optional(record.score.map(|score| score[seat]))
    }
}

pub fn header() -> Result<Vec<u8>> {
    row(COLUMNS.iter().map(|(name, _)| name))
}

pub fn write(record: &Record) -> Result<Vec<u8>> {
    row(COLUMNS.iter().map(|(_, cell)| cell(record)))
}

pub fn row(cells: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(writer.into_inner()?)
}

pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Puts an apostrophe before whatever a spreadsheet would run as a formula. One that splits rows at
/// semicolons or tabs, as many do, starts a new cell after each of those too.
pub fn text(text: &str) -> String {
    let guarded = |cell: &str| {
        let is_formula = cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    text.split_inclusive([';', '\t', '\n']).map(guarded).collect()
}
