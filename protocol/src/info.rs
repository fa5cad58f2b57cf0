//! What a move's `info` may be, which both ends must know.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::{ErrorCode, Fault};

const MAX_INFO_BYTES: usize = 16 * 1024;

/// Far within the 128 levels that a JSON reader takes, so that every record which holds an `info` or a view can be read.
pub const MAX_JSON_DEPTH: usize = 32;

/// The `info` as it is stored, or why it is refused.
pub fn read_info(info: &Value) -> Result<Box<RawValue>, Fault> {
    let bad = |cause: String| ErrorCode::BadMessage.because(cause);
    let text = serde_json::value::to_raw_value(info).map_err(|error| bad(error.to_string()))?;
    if !info.is_object() {
        Err(bad("\"info\" must be a JSON object".to_owned()))
    } else if text.get().len() > MAX_INFO_BYTES {
        Err(bad(format!("\"info\" has {} bytes, and the limit is {MAX_INFO_BYTES}", text.get().len())))
    } else if json_depth(info) > MAX_JSON_DEPTH {
        Err(bad(format!("\"info\" is nested more than {MAX_JSON_DEPTH} levels deep")))
    } else {
        Ok(text)
    }
}

pub fn json_depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(json_depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(json_depth).max().unwrap_or(0),
        _ => 0,
    }
}
