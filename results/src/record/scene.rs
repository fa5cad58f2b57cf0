//! What a record keeps of each position of a loaded game, so that it can be shown without the rules.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arena_games::{BySeat, Score, Seat};
use arena_protocol::{Drawing, LoadedPosition, MAX_JSON_DEPTH, ViewFields, json_depth};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// As JSON: of one position, and of all the positions of a game.
const MAX_SCENE_BYTES: usize = 256 << 10;
const MAX_GAME_BYTES: usize = 16 << 20;

/// A column is named by one letter, and a row by up to two digits.
const MAX_COLUMNS: usize = 26;
const MAX_ROWS: usize = 99;

/// The fields of `state`, `game_over` and `update`, beside which a view's fields stand. It never grows: later ones
/// go under `arena`.
const PROTOCOL_FIELDS: &str = "type game options first_player turn_id moves time_left_ms clock_ms increment_ms \
    current_turn valid_actions last_move skipped can_pass arena message winner reason scores game_id room open unlisted \
    status opening_plies players thinking_ms last_time_ms last_info result chat turned_away disc_counts match_scores \
    p1_connected p2_connected game_over";

/// A scene as JSON, which takes a fraction of the memory of its parsed form.
pub type SceneText = Arc<RawValue>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scene {
    pub current_turn: Seat,
    /// The spectators'.
    #[serde(default)]
    pub view: ViewFields,
    /// Where a seat's view differs from that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat_views: Option<BySeat<ViewFields>>,
    #[serde(default)]
    pub drawing: Drawing,
}

impl Scene {
    pub fn read(text: &RawValue) -> Result<Self> {
        Ok(serde_json::from_str(text.get())?)
    }

    /// Checks a scene from the rules or from a file, and settles whether its board is drawn. `game_bytes` counts the
    /// scenes of its game so far.
    pub fn checked(mut self, game_bytes: &mut usize) -> Result<(Self, SceneText)> {
        let is_board_drawn = self.drawing.picture.is_none() && self.view.contains_key("board");
        self.drawing.board_style = is_board_drawn.then(|| self.drawing.board_style.unwrap_or_default());
        for view in self.seat_views.iter().flat_map(|views| [&views.0, &views.1]).chain([&self.view]) {
            check_view(view)?;
            if is_board_drawn {
                check_board(view.get("board").unwrap_or(&Value::Null), &self.drawing)?;
            }
        }
        let text: SceneText = serde_json::value::to_raw_value(&self)?.into();
        let bytes = text.get().len();
        ensure!(
            bytes <= MAX_SCENE_BYTES,
            "the views and pictures of a position have {bytes} bytes of JSON, and the limit is {} KiB",
            MAX_SCENE_BYTES >> 10
        );
        *game_bytes += bytes;
        ensure!(
            *game_bytes <= MAX_GAME_BYTES,
            "the views and pictures of a whole game may have up to {} MiB of JSON",
            MAX_GAME_BYTES >> 20
        );
        Ok((self, text))
    }

    /// As it is sent to this seat, or to spectators.
    pub fn position(&self, seat: Option<Seat>, valid_actions: Arc<[String]>) -> LoadedPosition {
        let view = seat.zip(self.seat_views.as_ref()).map_or(&self.view, |(seat, views)| &views[seat]);
        let mut arena = self.drawing.clone();
        if seat.is_some() {
            (arena.picture, arena.seat_pictures) = (None, None);
        }
        LoadedPosition { current_turn: self.current_turn, valid_actions, arena, view: Arc::clone(view) }
    }

    pub fn score(&self) -> Option<BySeat<Score>> {
        self.position(None, Arc::default()).score()
    }
}

fn check_view(view: &Map<String, Value>) -> Result<()> {
    for (name, value) in view {
        match name.as_str() {
            "board" => {}
            "score" => ensure!(
                value.is_null() || BySeat::<Score>::deserialize(value).is_ok(),
                "the view's score must be a number for each seat, such as [3, 5]"
            ),
            _ => ensure!(
                !PROTOCOL_FIELDS.split(' ').any(|taken| taken == name),
                "the view has a field {name:?}, but the protocol uses that name. Choose another"
            ),
        }
        ensure!(
            json_depth(value) <= MAX_JSON_DEPTH,
            "the view is nested more than {MAX_JSON_DEPTH} levels deep"
        );
    }
    Ok(())
}

fn check_board(board: &Value, drawing: &Drawing) -> Result<()> {
    const SHAPE: &str = "board must be a list of rows, each a list of cells, all of the same length. \
        Turn a string into a row with list(), and to draw another kind of board, define picture";
    let rows = board.as_array().context(SHAPE)?;
    let width =
        rows.first().and_then(Value::as_array).map(Vec::len).filter(|&width| width > 0).context(SHAPE)?;
    ensure!(
        width <= MAX_COLUMNS && rows.len() <= MAX_ROWS,
        "a board may have up to {MAX_COLUMNS} columns and {MAX_ROWS} rows. To draw a larger one, define picture"
    );
    let is_piece = |key: &str| drawing.pieces.as_ref().is_some_and(|pieces| pieces.contains_key(key));
    for (y, row) in rows.iter().enumerate() {
        for (x, cell) in row.as_array().filter(|row| row.len() == width).context(SHAPE)?.iter().enumerate() {
            match cell {
                Value::Null => {}
                Value::Number(number)
                    if matches!(number.as_u64(), Some(0..=2)) || is_piece(&number.to_string()) => {}
                Value::String(key) if is_piece(key) => {}
                _ => bail!(
                    "board[{y}][{x}] is {:.40}, but a cell must be None, the whole number 0, 1 or 2, or a key of pieces, as in pieces = {{\"K\": {{\"text\": \"K\"}}}}",
                    cell.to_string()
                ),
            }
        }
    }
    Ok(())
}
