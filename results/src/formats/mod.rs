//! Records as files. docs/records.md describes each format.

mod consistency;
pub mod csv;
mod date;
mod foreign;
mod jsonl;
mod lines;
mod loaded_consistency;
mod pgn;
pub mod positions;
mod sgf;
mod transcript;

use std::fmt;
use std::io::{Read, Write};

use anyhow::Result;
use arena_games::{AnyGame, GameKind};
use clap::ValueEnum;
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

pub use self::foreign::fingerprint;
pub(crate) use self::lines::Lines;
use crate::record::{GameName, Record};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// A JSON object for each game, with all that is stored of it
    #[default]
    Jsonl,
    /// A row for each game, for a spreadsheet
    Csv,
    /// Go's Smart Game Format
    Sgf,
    /// Othello's Portable Game Notation
    Pgn,
    /// Only the moves, with a line for each game
    Transcript,
}

impl Format {
    /// The formats in which this game can be exported.
    pub fn of(game: &GameName) -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied().filter(move |format| format.holds(game))
    }

    pub fn holds(self, game: &GameName) -> bool {
        match self {
            Self::Jsonl | Self::Csv => true,
            Self::Transcript => game.native().is_some(),
            Self::Sgf => *game == sgf::GAME,
            Self::Pgn => *game == pgn::GAME,
        }
    }

    pub fn extension(self) -> &'static str {
        self.extensions()[0]
    }

    pub fn with_extension(extension: &str) -> Option<Self> {
        let has_it =
            |format: &Self| format.extensions().iter().any(|own| own.eq_ignore_ascii_case(extension));
        Self::value_variants().iter().copied().find(has_it)
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Jsonl => &["jsonl", "ndjson", "json"],
            Self::Csv => &["csv"],
            Self::Sgf => &["sgf"],
            Self::Pgn => &["pgn"],
            Self::Transcript => &["txt", "tsv"],
        }
    }

    /// Reads a file's games one by one. `start` is the game of a transcript that names none, and `encoding`
    /// that of a file with no byte order mark. The file is boxed so that the parsers are compiled here, optimised.
    pub fn read<'a>(
        self,
        file: Box<dyn Read + 'a>,
        start: &AnyGame,
        encoding: Option<&'static Encoding>,
    ) -> Result<Box<dyn Iterator<Item = Entry> + 'a>> {
        Ok(match self {
            Self::Jsonl => Box::new(jsonl::read(Lines::new(file, encoding, jsonl::MAX_LINE_BYTES))),
            Self::Csv => {
                anyhow::bail!("CSV cannot be imported; export as jsonl if you want to import the games again")
            }
            Self::Sgf => Box::new(sgf::read(file, encoding)?),
            Self::Pgn => Box::new(pgn::read(file, encoding)),
            Self::Transcript => {
                let lines = Lines::new(file, encoding, transcript::MAX_LINE_BYTES);
                Box::new(transcript::read(lines, start.clone()))
            }
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The moves on each line of a file, with the line's number. Empty lines and comments are left out.
pub fn lines_of_moves(file: impl Read) -> impl Iterator<Item = (usize, Result<String>)> {
    let lines = Lines::new(file, None, transcript::MAX_LINE_BYTES);
    let lines =
        lines.filter(|(_, line)| !line.as_ref().is_ok_and(|line| matches!(line[..], [] | [b'#', ..])));
    lines.map(|(number, line)| (number, line.and_then(|line| Ok(String::from_utf8(line)?))))
}

/// A game of a file, checked and fit to be stored, or why it is not.
pub struct Entry {
    /// Where the game begins, counted from 1.
    pub line: usize,
    pub record: Result<Record>,
    /// What was guessed or lost in reading it.
    pub warnings: Vec<String>,
}

impl Entry {
    fn new(line: usize, read: impl FnOnce(&mut Vec<String>) -> Result<Record>) -> Self {
        let mut warnings = Vec::new();
        let record = read(&mut warnings);
        warnings.dedup();
        Self { line, record, warnings }
    }
}

/// Writes records one after another.
pub struct Exporter<W> {
    format: Format,
    out: W,
    heading: transcript::Heading,
}

impl<W: Write> Exporter<W> {
    pub fn new(format: Format, mut out: W) -> Result<Self> {
        if format == Format::Csv {
            out.write_all(&csv::header()?)?;
        }
        Ok(Self { format, out, heading: transcript::Heading::usual(GameKind::default())? })
    }

    /// For a reader who knows which game to expect, so that a transcript need not name it.
    pub fn expecting(self, game: GameKind) -> Result<Self> {
        Ok(Self { heading: transcript::Heading::usual(game)?, ..self })
    }

    /// The kind of game, in the plural, that this one is of and that the format has no way to write.
    pub fn obstacle(&self, record: &Record) -> Option<String> {
        if !self.format.holds(&record.game) {
            Some(format!("{} games", record.game))
        } else if self.format == Format::Transcript && record.moves.is_empty() {
            Some("games with no moves".to_owned())
        } else {
            None
        }
    }

    pub fn write(&mut self, record: &Record) -> Result<()> {
        let bytes = match self.format {
            Format::Jsonl => jsonl::write(record)?.into_bytes(),
            Format::Csv => csv::write(record)?,
            Format::Sgf => sgf::write(record)?.into_bytes(),
            Format::Pgn => pgn::write(record)?.into_bytes(),
            Format::Transcript => transcript::write(record, &mut self.heading).into_bytes(),
        };
        Ok(self.out.write_all(&bytes)?)
    }
}
