//! Moves as Python has them, which is as the protocol does: a column, an `[x, y]` or `"pass"`.

use arena_games::{GameKind, Move};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList, PyString};
use serde_json::Value;

use crate::values::{brief, to_json, value_error};

const PASS: &str = "pass";

/// The points of boards up to this wide are made once.
const SHARED_SIDE: u8 = 19;

pub struct Action(pub Move);

impl<'py> IntoPyObject<'py> for Action {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(match self.0.fields() {
            [] => PASS.into_pyobject(py)?.into_any(),
            [only] => only.into_pyobject(py)?.into_any(),
            &[x, y] if x < SHARED_SIDE && y < SHARED_SIDE => shared_points(py)?
                [usize::from(y) * usize::from(SHARED_SIDE) + usize::from(x)]
            .bind(py)
            .clone(),
            fields => frozen_list(py, fields)?,
        })
    }
}

/// Each `[x, y]`, by y and then x. Making them anew for every position would take a third of a search's time.
fn shared_points(py: Python<'_>) -> PyResult<&Vec<Py<PyAny>>> {
    static POINTS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
    POINTS.get_or_try_init(py, || {
        let points = (0..SHARED_SIDE).flat_map(|y| (0..SHARED_SIDE).map(move |x| [x, y]));
        points.map(|point| frozen_list(py, &point).map(Bound::unbind)).collect()
    })
}

fn frozen_list<'py>(py: Python<'py>, fields: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    py.import("board_arena_gym._types")?.call_method1("FrozenList", (PyList::new(py, fields)?,))
}

/// Reads a move that has the game's shape. It may be illegal.
pub fn read(action: &Bound<PyAny>, game: GameKind) -> PyResult<Move> {
    let names = game.about().action_fields;
    let fits = |mv: &Move| mv.is_pass() || mv.fields().len() == names.len();
    if let Some(mv) = as_listed(action).filter(fits) {
        return Ok(mv);
    }
    let json = match to_json(action) {
        Err(interruption) if !interruption.is_instance_of::<PyException>(action.py()) => {
            return Err(interruption);
        }
        json => json.unwrap_or_default(),
    };
    of_json(&json).filter(fits).ok_or_else(|| {
        let shape = if let [only] = names { format!("a {only}") } else { format!("[{}]", names.join(", ")) };
        value_error(format!(
            "{} is not an action in {game}, where an action is {shape} in whole numbers",
            brief(action)
        ))
    })
}

/// Any text but `PASS`, which is always the mover's choice. In notation, a pass may be one that was forced.
pub fn as_notation<'a>(action: &'a Bound<PyAny>) -> Option<&'a str> {
    action.cast::<PyString>().ok()?.to_str().ok().filter(|&text| text != PASS)
}

/// The quick way, for the forms that searches use: an `int`, or a list or tuple of two.
fn as_listed(action: &Bound<PyAny>) -> Option<Move> {
    let field = |number: &Bound<PyAny>| number.cast_exact::<PyInt>().ok()?.extract::<u8>().ok();
    if let Ok(list) = action.cast::<PyList>() {
        (list.len() == 2)
            .then(|| Some(Move::at(field(&list.get_item(0).ok()?)?, field(&list.get_item(1).ok()?)?)))?
    } else if let Some(column) = field(action) {
        Some(Move::column(column))
    } else {
        let (x, y) = action.extract::<(Bound<PyAny>, Bound<PyAny>)>().ok()?;
        Some(Move::at(field(&x)?, field(&y)?))
    }
}

fn of_json(json: &Value) -> Option<Move> {
    // A whole number that is too large or too small becomes another that is off every board.
    let field = |json: &Value| {
        let number = json.as_f64().filter(|number| number.fract() == 0.0)?;
        Some(if number < 0.0 { u8::MAX } else { number as u8 })
    };
    match json {
        Value::String(text) => (text == PASS).then_some(Move::PASS),
        Value::Array(fields) if !fields.is_empty() => {
            Move::from_fields(&fields.iter().map(field).collect::<Option<Vec<_>>>()?)
        }
        _ => field(json).map(Move::column),
    }
}
