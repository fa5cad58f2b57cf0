//! Python's values to Rust's and back, with errors that name the cause.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool};
use rand::TryRng;
use rand::rngs::SysRng;
use serde::Serialize;
use serde_json::Value;

const LONGEST_CAUSE: usize = 300;

pub fn value_error(cause: impl Display) -> PyErr {
    // A cause may quote what it was given, which can be of any length.
    PyValueError::new_err(format!("{:.LONGEST_CAUSE$}", cause.to_string()))
}

/// A `repr` that is short enough for a message.
pub fn brief(value: &Bound<PyAny>) -> String {
    let text = value.py().import("reprlib").and_then(|reprlib| reprlib.call_method1("repr", (value,)));
    text.map_or_else(|_| "this value".to_owned(), |text| text.to_string())
}

/// The argument called `name`, which must be a whole number in `range`.
pub fn whole(name: &str, value: &Bound<PyAny>, range: RangeInclusive<u64>) -> PyResult<u64> {
    let number = value.extract().ok().filter(|number| range.contains(number));
    number.filter(|_| !value.is_instance_of::<PyBool>()).ok_or_else(|| {
        let (least, most) = range.into_inner();
        value_error(format!("{name} must be a whole number from {least} to {most}, not {}", brief(value)))
    })
}

/// With none given, each call gets another. It comes from the system, since a forked process would repeat a
/// generator's numbers.
pub fn seed(given: Option<&Bound<PyAny>>) -> PyResult<u64> {
    given.map_or_else(|| SysRng.try_next_u64().map_err(value_error), |seed| whole("seed", seed, 0..=u64::MAX))
}

/// The value as the referee would read it: NumPy's arrays and numbers are Python's, and `3.0` is 3.
/// It goes by way of text, since `json` knows what to do about cycles and depth.
pub fn to_json(value: &Bound<PyAny>) -> PyResult<Value> {
    let py = value.py();
    let settings = [("default", wrap_pyfunction!(plain, py)?)].into_py_dict(py)?;
    settings.set_item("allow_nan", false)?;
    let text: String = py.import("json")?.call_method("dumps", (value,), Some(&settings))?.extract()?;
    let mut json = serde_json::from_str(&text).map_err(value_error)?;
    drop_zero_fractions(&mut json);
    Ok(json)
}

pub fn from_json<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(value).map_err(value_error)?,))
}

#[pyfunction]
fn plain<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    if !value.hasattr("tolist")? {
        return Err(PyTypeError::new_err(format!(
            "{} is not a number, a text, a list or a dict",
            brief(value)
        )));
    }
    value.call_method0("tolist")
}

fn drop_zero_fractions(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        _ => {
            if let Some(number) = json.as_f64().filter(|&number| f64::from(number as i32) == number) {
                *json = (number as i32).into();
            }
        }
    }
}
