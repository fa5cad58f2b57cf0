//! Values that agents and the arena take alike on the command line.

use std::time::Duration;

use serde_json::Value;

/// Reads a game's option as `--option` takes it: `size=13`. A value that is not JSON is a string.
pub fn parse_option(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as size=13")?;
    Ok((name.trim().to_owned(), value.parse().unwrap_or_else(|_| value.trim().into())))
}

/// Reads a duration as every flag takes it: `250ms`, `5s`, `2m`, or a bare number of seconds. It is at most a year.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    };
    match duration.map_err(|cause| format!("{cause}; write a time such as 250ms, 5s or 2m"))? {
        duration if duration > YEAR => Err("it is more than a year".to_owned()),
        duration => Ok(duration),
    }
}
