//! A position of a loaded game: one whose rules are not compiled in, and whose actions are names.

use std::fmt::Write;
use std::sync::Arc;

use arena_games::{BySeat, MARKS, Score, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{BoardStyle, Drawing};

/// The `action_fields` of every loaded game.
pub const NAMED_ACTION_FIELDS: [&str; 1] = ["move"];

const MAX_FIELD_CHARS: usize = 300;

/// The fields that the rules give for one viewer.
pub type ViewFields = Arc<Map<String, Value>>;

/// A position of a game that is not native.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LoadedPosition {
    pub current_turn: Seat,
    pub valid_actions: Arc<[String]>,
    pub arena: Drawing,
    #[serde(flatten)]
    pub view: ViewFields,
}

impl LoadedPosition {
    pub fn score(&self) -> Option<BySeat<Score>> {
        BySeat::deserialize(self.view.get("score")?).ok()
    }

    /// The board with its coordinates, if it is drawn, and a line for each other field of the view.
    pub fn diagram(&self) -> String {
        let rows =
            self.view.get("board").and_then(Value::as_array).filter(|_| self.arena.board_style.is_some());
        let mut text = rows.map(|rows| self.board_diagram(rows)).unwrap_or_default();
        for (name, value) in self.view.iter().filter(|(name, _)| rows.is_none() || *name != "board") {
            text.extend(format!("{name}: {value}").chars().filter(|c| !c.is_control()).take(MAX_FIELD_CHARS));
            text.push('\n');
        }
        text
    }

    fn board_diagram(&self, rows: &[Value]) -> String {
        let rows: Vec<_> = rows.iter().filter_map(Value::as_array).collect();
        let mut text = "   ".to_owned();
        text.extend(
            ('a'..='z').take(rows.first().map_or(0, |row| row.len())).flat_map(|column| [' ', column]),
        );
        for (y, row) in rows.iter().enumerate() {
            let number = if self.arena.rows_from_bottom { rows.len() - y } else { y + 1 };
            let width = if self.arena.board_style == Some(BoardStyle::Hexagons) { 3 + y } else { 3 };
            let _ = write!(text, "\n{number:>width$}");
            text.extend(row.iter().flat_map(|cell| [' ', mark(cell)]));
        }
        text + "\n"
    }
}

fn mark(cell: &Value) -> char {
    let key = cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
    match cell.as_u64() {
        _ if cell.is_null() => ' ',
        Some(0) => '.',
        Some(1) => MARKS[Seat::One],
        Some(2) => MARKS[Seat::Two],
        _ => key.chars().find(|c| !c.is_control()).unwrap_or('?'),
    }
}
