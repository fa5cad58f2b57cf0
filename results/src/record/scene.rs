//! What a record keeps of each position of a loaded game, so that it can be shown without the rules.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arena_games::{BySeat, Score, Seat};
use arena_protocol::{ArenaFields, Drawing, LoadedPosition, MAX_JSON_DEPTH, Seated, ViewFields, json_depth};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{RulesLabel, Shown};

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
    pub seat_views: Option<Seated<ViewFields>>,
    #[serde(default)]
    pub drawing: Drawing,
}

impl Scene {
    pub fn read(text: &RawValue) -> Result<Self> {
        Ok(serde_json::from_str(text.get())?)
    }

    /// Checks a scene from the rules or from a file, and settles whether its board is drawn. `game_bytes` counts the
    /// scenes of its game so far.
    pub fn checked(mut self, rules: &RulesLabel, game_bytes: &mut usize) -> Result<(Self, SceneText)> {
        let seat_lists = [
            ("seat_views", self.seat_views.as_ref().map(Seated::seats)),
            ("seat_pictures", self.drawing.seat_pictures.as_ref().map(Seated::seats)),
        ];
        for (list, seats) in seat_lists {
            seats.map(|seats| rules.check_seats(list, seats.len())).transpose()?;
        }
        let is_solo = rules.kind.seats == 1;
        ensure!(!is_solo || self.current_turn == Seat::One, "in a solo game, current_turn must be 1");
        self.views().try_for_each(|view| check_view(view, is_solo))?;
        if self.drawing.picture.is_none() {
            self.boards().try_for_each(|board| check_board(board, &self.drawing))?;
        }
        self.drawing.board_style.get_or_insert_default();
        self.settle_board_style();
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

    /// What one seat sees, with its picture or without.
    #[must_use]
    pub fn for_seat(mut self, seat: Seat, with_picture: bool) -> Self {
        if let Some(views) = self.seat_views.take() {
            self.view = Arc::clone(&views[seat]);
        }
        self.settle_board_style();
        let own_picture = self.drawing.seat_pictures.take().map(|pictures| Arc::clone(&pictures[seat]));
        self.drawing.picture = own_picture.or(self.drawing.picture).filter(|_| with_picture);
        self
    }

    #[must_use]
    pub fn for_spectators(mut self, shown: Shown) -> Self {
        if shown != Shown::Everything {
            (self.seat_views, self.drawing.seat_pictures) = (None, None);
        }
        if matches!(shown, Shown::PublicFields | Shown::Score) {
            self.drawing = Drawing::default();
            Arc::make_mut(&mut self.view)
                .retain(|name, _| name == "score" || shown != Shown::Score && name != "board");
        }
        self.settle_board_style();
        self
    }

    /// As a message has it, with no actions yet. `plies` moves have led to it.
    pub fn position(self, plies: usize) -> LoadedPosition {
        let Self { current_turn, view, seat_views, drawing } = self;
        let arena = ArenaFields { plies, seat_views, drawing, ..ArenaFields::default() };
        LoadedPosition { current_turn: Some(current_turn), valid_actions: Default::default(), arena, view }
    }

    pub fn score(&self) -> Option<BySeat<Score>> {
        BySeat::deserialize(self.view.get("score")?).ok()
    }

    /// What this seat sees, or else spectators, as text.
    pub fn diagram(self, seat: Option<Seat>) -> String {
        seat.into_iter().fold(self, |scene, seat| scene.for_seat(seat, false)).position(0).diagram()
    }

    fn views(&self) -> impl Iterator<Item = &ViewFields> {
        self.seat_views.iter().flat_map(Seated::iter).chain([&self.view])
    }

    fn boards(&self) -> impl Iterator<Item = &Value> {
        self.views().filter_map(|view| view.get("board"))
    }

    /// Keeps it only if a board is drawn.
    fn settle_board_style(&mut self) {
        if self.drawing.picture.is_some() || self.boards().next().is_none() {
            self.drawing.board_style = None;
        }
    }
}

fn check_view(view: &Map<String, Value>, is_solo: bool) -> Result<()> {
    for (name, value) in view {
        match name.as_str() {
            "board" => {}
            "score" if is_solo => {
                let is_valid =
                    value.is_null() || value.is_number() || <[Score; 1]>::deserialize(value).is_ok();
                ensure!(is_valid, "in a solo game, the view's score must be one number");
            }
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
