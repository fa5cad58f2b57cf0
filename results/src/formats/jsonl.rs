//! A whole [`Record`] on each line.

use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::{Entry, Lines, consistency, loaded_consistency};
use crate::record::{LOADED_FORMAT, Record};

/// Room for the longest native game with the largest `info` on every move, and for twice a loaded game's scenes.
pub const MAX_LINE_BYTES: usize = 32 << 20;

pub fn write(record: &Record) -> Result<String> {
    Ok(serde_json::to_string(record)? + "\n")
}

pub fn read(lines: Lines<impl Read>) -> impl Iterator<Item = Entry> {
    lines
        .filter(|(_, line)| !line.as_ref().is_ok_and(Vec::is_empty))
        .map(|(number, line)| Entry::new(number, |_| read_line(&line?)))
}

fn read_line(line: &[u8]) -> Result<Record> {
    /// Read first, since a later format may change any other field.
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    let line = str::from_utf8(line).ok().context("it is not UTF-8; --encoding names another encoding")?;
    ensure!(
        line.starts_with('{') && line != "{",
        "each line must be one whole JSON object, as `arena export` writes it"
    );
    let Version { format } = parse(line)?;
    ensure!(
        format <= LOADED_FORMAT,
        "it is from a newer version of the arena (record format {format}; this one reads up to {LOADED_FORMAT})"
    );
    ensure!(format > 0, "there is no record format 0");
    let record: Record = parse(line)?;
    if format == LOADED_FORMAT {
        return loaded_consistency::checked(record);
    }
    let game = consistency::played(record.game.start(&record.options)?, &record.moves)?;
    consistency::checked(record, &game)
}

fn parse<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T> {
    // The parser counts lines from this one.
    let placed = |error: String| anyhow!(error.replace(" at line 1 column ", " at column "));
    let mut parser = serde_json::Deserializer::from_str(line);
    let value = serde_path_to_error::deserialize(&mut parser).map_err(|error| placed(error.to_string()))?;
    parser.end().map_err(|error| placed(error.to_string()))?;
    Ok(value)
}
