//! Records as files.

use std::fmt;
use std::io::Write;

use anyhow::Result;
use arena_games::GameKind;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::record::Record;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// A JSON object for each game, with all that is stored of it
    #[default]
    Jsonl,
}

impl Format {
    /// The formats in which this game can be exported.
    pub fn of(game: GameKind) -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied().filter(move |format| format.holds(game))
    }

    pub fn holds(self, _: GameKind) -> bool {
        true
    }

    pub fn extension(self) -> &'static str {
        "jsonl"
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Writes records one after another.
pub struct Exporter<W> {
    format: Format,
    out: W,
}

impl<W: Write> Exporter<W> {
    pub fn new(format: Format, out: W) -> Result<Self> {
        Ok(Self { format, out })
    }

    pub fn write(&mut self, record: &Record) -> Result<()> {
        match self.format {
            Format::Jsonl => writeln!(self.out, "{}", serde_json::to_string(record)?)?,
        }
        Ok(())
    }
}
