//! A position of a loaded game: one whose rules are not compiled in, and whose actions are names.

use std::fmt::Write;
use std::sync::Arc;

use arena_games::{BySeat, MARKS, Score, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{BoardStyle, Drawing, Seated};

/// The `action_fields` of every loaded game.
pub const NAMED_ACTION_FIELDS: [&str; 1] = ["move"];

const MAX_FIELD_LINES: usize = 60;
const MAX_LINE_CHARS: usize = 300;

/// The fields that the rules give for one viewer.
pub type ViewFields = Arc<Map<String, Value>>;

/// How a game differs from the native ones, which have the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RulesKind {
    pub seats: usize,
    /// Whether the seats do not see everything.
    pub hidden: bool,
    pub ranked_by: RankedBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RankedBy {
    Wins,
    /// The amount of the payoffs matters.
    Score,
}

impl Default for RulesKind {
    fn default() -> Self {
        Self { seats: 2, hidden: false, ranked_by: RankedBy::Wins }
    }
}

/// A position of a game that is not native.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LoadedPosition {
    /// Null in the last `state` of a solo game.
    pub current_turn: Option<Seat>,
    pub valid_actions: Actions,
    pub arena: ArenaFields,
    #[serde(flatten)]
    pub view: ViewFields,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Actions {
    Names(Arc<[String]>),
    /// For a seat, in a game that writes its actions in its own way.
    Written(Arc<[Value]>),
}

impl Default for Actions {
    fn default() -> Self {
        Self::Names(Arc::default())
    }
}

/// What the arena adds to a position. It has one name, so that it can grow without taking a name from any view.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ArenaFields {
    /// How many moves have been made.
    pub plies: usize,
    /// The names of the `valid_actions`, where those are written in the game's own way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Arc<[String]>>,
    /// For each seat, once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoffs: Option<Vec<Score>>,
    /// For spectators, where the seats' views differ from theirs and are not secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat_views: Option<Seated<ViewFields>>,
    #[serde(flatten)]
    pub drawing: Drawing,
}

impl LoadedPosition {
    pub fn action_names(&self) -> &[String] {
        match &self.valid_actions {
            Actions::Names(names) if self.arena.actions.is_none() => names,
            _ => self.arena.actions.as_deref().unwrap_or_default(),
        }
    }

    /// `None` in a solo game too, whose score is one number.
    pub fn score(&self) -> Option<BySeat<Score>> {
        BySeat::deserialize(self.view.get("score")?).ok()
    }

    /// The board with its coordinates, if it is drawn, and a line for each other field of the view.
    pub fn diagram(&self) -> String {
        let is_drawn = self.arena.drawing.board_style.is_some();
        let rows = self.view.get("board").and_then(Value::as_array).filter(|_| is_drawn);
        let mut text = rows.map(|rows| self.board_diagram(rows)).unwrap_or_default();
        for (name, value) in self.view.iter().filter(|(name, _)| rows.is_none() || *name != "board") {
            let field = match value.as_str().filter(|lines| lines.contains('\n')) {
                Some(lines) => format!("{name}:\n{lines}"),
                None => format!("{name}: {value}"),
            };
            for line in field.lines().take(MAX_FIELD_LINES) {
                text.extend(line.chars().filter(|c| !c.is_control()).take(MAX_LINE_CHARS));
                text.push('\n');
            }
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
            let number = if self.arena.drawing.rows_from_bottom { rows.len() - y } else { y + 1 };
            let width = if self.arena.drawing.board_style == Some(BoardStyle::Hexagons) { 3 + y } else { 3 };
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
