//! `Position`: a game that never changes, with the ids of the message that it came from.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use arena_games::{AnyGame, BySeat, GameKind, Illegal, MARKS, Move, Outcome, Passing, Score, Seat};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping};
use serde_json::{Value, json};

use crate::action::{self, Action};
use crate::encoding::{Encoding, observe};
use crate::state::{self, Ids, Message};
use crate::values::{brief, from_json, to_json, value_error, whole};

/// A position of any game, which knows the referee's rules. It never changes: `play` returns another.
///
/// `Position("go", size=9)` is the start of a game with these options.
#[pyclass(frozen, eq, hash, module = "board_arena_gym")]
pub struct Position {
    pub game: AnyGame,
    ids: Ids,
    /// The state that the game was set up from, where it did not begin at the start.
    set_up: Option<Arc<Message>>,
}

impl Position {
    /// Another stage of the same game.
    pub fn with(&self, game: AnyGame) -> Self {
        Self { game, ids: self.ids, set_up: self.set_up.clone() }
    }

    fn read(message: Message) -> PyResult<Self> {
        let (game, ids) = state::read(&message).map_err(value_error)?;
        let is_set_up = message.get("moves").is_none_or(Value::is_null);
        Ok(Self { game, ids, set_up: is_set_up.then(|| Arc::new(message)) })
    }

    fn id(&self, seat: Seat) -> u8 {
        self.ids.player(seat).into()
    }

    fn points(&self) -> Option<BySeat<Score>> {
        self.game.score().map(|points| BySeat::from_fn(|id| points[self.ids.player(id)]))
    }

    pub fn just_passed(game: &AnyGame) -> bool {
        game.moves().last().is_some_and(|(_, mv)| mv.is_pass())
    }

    fn legal(&self, action: &Bound<PyAny>) -> PyResult<Move> {
        let written = action::as_notation(action).and_then(|text| self.game.read_move(text));
        let mv = written.map_or_else(|| action::read(action, self.game.kind()), Ok)?;
        self.game.check(mv).map(|()| mv).map_err(|reason| illegal(action, reason))
    }

    /// What every state of this game has.
    fn heading(&self) -> Message {
        Message::from_iter([
            ("game".to_owned(), json!(self.game.kind())),
            ("options".to_owned(), json!(self.game.options())),
            ("first_player".to_owned(), json!(self.first_player())),
        ])
    }
}

fn illegal(action: &Bound<PyAny>, reason: Illegal) -> PyErr {
    value_error(format!("{} is illegal: {reason}", brief(action)))
}

fn to_message(mapping: &Bound<PyAny>) -> PyResult<Message> {
    let Ok(mapping) = mapping.cast::<PyMapping>() else {
        return Err(PyTypeError::new_err(format!("a state is a dict, not {}", brief(mapping))));
    };
    let dict = PyDict::new(mapping.py());
    dict.update(mapping)?;
    serde_json::from_value(to_json(&dict)?).map_err(value_error)
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (game, **options))]
    fn new(game: &str, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let kind: GameKind = game.parse().map_err(value_error)?;
        let options = options.map(|options| to_message(options)).transpose()?.unwrap_or_default();
        Ok(Self {
            game: AnyGame::new(kind, &options).map_err(value_error)?,
            ids: Ids::OF_SEATS,
            set_up: None,
        })
    }

    /// The position of a `state` message, with its ids. `board` and `current_turn` are enough where the game allows.
    #[staticmethod]
    fn from_state(message: &Bound<PyAny>) -> PyResult<Self> {
        Self::read(to_message(message)?)
    }

    /// The position as the fields of a `state` message, the game's own among them.
    fn to_state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut snapshot = self.game.snapshot();
        if self.ids.exchanged {
            snapshot.exchange();
        }
        let mut message = self.heading();
        message.append(&mut serde_json::from_value(json!(snapshot)).map_err(value_error)?);
        if self.set_up.is_none() {
            message.insert("moves".to_owned(), self.moves().into());
        }
        from_json(py, &message)
    }

    /// The mover's actions, ordered by y and then x. A pass is never among them. Empty once the game is over.
    fn valid_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.game.valid_actions().into_iter().map(Action))
    }

    /// The position after this action, and after any pass that it forces. An illegal one raises `ValueError`.
    ///
    /// It also takes any number of moves in text notation: `"f5"` or `"f5 d6"`.
    fn play(&self, action: &Bound<PyAny>) -> PyResult<Self> {
        if let Some(text) = action::as_notation(action) {
            let mut game = self.game.clone();
            game.play_text(text).map_err(value_error)?;
            return Ok(self.with(game));
        }
        let mv = action::read(action, self.game.kind())?;
        Ok(self.with(self.game.after(mv).map_err(|reason| illegal(action, reason))?))
    }

    /// A legal action as the game writes it: `f5`, `D4` or `4`.
    fn notation(&self, action: &Bound<PyAny>) -> PyResult<String> {
        Ok(self.game.notation(self.legal(action)?))
    }

    /// The game's name.
    #[getter(game)]
    fn name(&self) -> &'static str {
        self.game.kind().name()
    }

    /// The game's options, with defaults filled in.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, self.game.options())
    }

    /// The id of whoever has seat 1, which is Black, Red or X.
    #[getter]
    fn first_player(&self) -> u8 {
        self.id(Seat::One)
    }

    /// The mover's id. After a forced pass it is the same as before.
    #[getter]
    fn current_turn(&self) -> u8 {
        self.id(self.game.turn())
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.game.outcome().is_some()
    }

    /// The winner's id; `None` for a draw, and while the game goes on.
    #[getter]
    fn winner(&self) -> Option<u8> {
        self.game.outcome().and_then(Outcome::winner).map(|seat| self.id(seat))
    }

    /// Whether the mover may play `PASS`.
    #[getter]
    fn can_pass(&self) -> bool {
        self.game.kind().about().passing == Passing::Freely && !self.is_over()
    }

    /// A new `board[y][x]`, with row 0 on top: 0 for empty, else the player.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let board = self.ids.board(self.game.board());
        let rows = board.rows().map(|row| PyList::new(py, row.iter().map(|&cell| u8::from(cell))));
        PyList::new(py, rows.collect::<PyResult<Vec<_>>>()?)
    }

    /// The points of players 1 and 2; `None` in a game that counts none.
    #[getter]
    fn score<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        let number = |Score(points)| match points as i32 {
            whole if f64::from(whole) == points => whole.into_pyobject(py).map(Bound::into_any),
            _ => points.into_pyobject(py).map(Bound::into_any),
        };
        self.points().map(|BySeat(one, two)| PyList::new(py, [number(one)?, number(two)?])).transpose()
    }

    /// The moves in text notation, joined by spaces: from the start, or from the board that was given.
    #[getter]
    fn moves(&self) -> &str {
        self.game.moves_text()
    }

    /// The board as `player` sees it, by default the mover: an `int8` array of height × width × 4.
    #[pyo3(signature = (player=None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        player: Option<&Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyArray3<i8>>> {
        let observer = match player {
            Some(id) => self.ids.player(Seat::BOTH[whole("player", id, 1..=2)? as usize - 1]),
            None => self.game.turn(),
        };
        let mut cells = Vec::new();
        observe(&self.game.board(), observer, Self::just_passed(&self.game), &mut cells);
        PyArray1::from_vec(py, cells.into_flattened()).reshape(Encoding::of(&self.game).shape())
    }

    /// For each action index, whether the mover may play it.
    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let encoding = Encoding::of(&self.game);
        let mut mask = vec![false; encoding.actions()];
        let moves = self.game.valid_actions().into_iter().chain(self.can_pass().then_some(Move::PASS));
        moves.for_each(|mv| mask[encoding.index(mv)] = true);
        PyArray1::from_vec(py, mask)
    }

    /// The action that has this index, legal or not.
    fn action_at(&self, index: &Bound<PyAny>) -> PyResult<Option<Action>> {
        let encoding = Encoding::of(&self.game);
        let index = whole("an action's index", index, 0..=encoding.actions() as u64 - 1)?;
        Ok(encoding.move_at(index as usize).map(Action))
    }

    /// The index of a legal action.
    fn index_of(&self, action: &Bound<PyAny>) -> PyResult<usize> {
        Ok(Encoding::of(&self.game).index(self.legal(action)?))
    }

    fn __str__(&self) -> String {
        let diagram = self.game.diagram(true);
        let (letters, rows) = diagram.split_once('\n').unwrap_or_default();
        let mark = |seat| MARKS[self.ids.player(seat)];
        let by_id = |drawn| Seat::BOTH.into_iter().find(|&seat| MARKS[seat] == drawn).map_or(drawn, mark);
        let player = |seat| format!("Player {} ({})", self.id(seat), mark(seat));
        let caption = match self.game.outcome() {
            None => format!("{} to move", player(self.game.turn())),
            Some(Outcome::Win(seat)) => format!("{} has won", player(seat)),
            Some(Outcome::Draw) => "Drawn".to_owned(),
        };
        format!("{letters}\n{}{caption}", rows.chars().map(by_id).collect::<String>())
    }

    fn __repr__(&self) -> String {
        format!("<Position: {}>", self.game)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String, &str))> {
        let mut start = self
            .set_up
            .as_deref()
            .cloned()
            .unwrap_or_else(|| Message::from_iter([("moves".into(), "".into())]));
        start.append(&mut self.heading());
        let restore = py.import("board_arena_gym._native")?.getattr("restore")?;
        Ok((restore, (Value::from(start).to_string(), self.moves())))
    }
}

/// Unpickles a position, from the JSON of its first state and the moves since.
#[pyfunction]
pub fn restore(start: &str, moves: &str) -> PyResult<Position> {
    let mut position = Position::read(serde_json::from_str(start).map_err(value_error)?)?;
    position.game.replay_text(moves, |_| {}).map_err(value_error)?;
    Ok(position)
}

/// By what the players see and may do next, not by the way there, so that a `dict` is a transposition table.
impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        let facts = |position: &Self| {
            let game = &position.game;
            let choices = (position.current_turn(), game.valid_actions(), Self::just_passed(game));
            (game.kind(), position.ids.board(game.board()), position.points(), choices)
        };
        self.game.options() == other.game.options() && facts(self) == facts(other)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // One write of all the cells takes a fraction of the time of one for each.
        let board = self.ids.board(self.game.board());
        (board.numbers(), self.current_turn()).hash(hasher);
    }
}
