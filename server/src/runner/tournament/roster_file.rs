//! Changes cells of a roster, and keeps the rest of what the teacher wrote: its title, columns, order and delimiter.

use std::path::Path;

use anyhow::{Result, bail};
use encoding_rs::Encoding;

use super::entries::MAX_FILE_BYTES;
use super::roster::{self, find_header, key_of, plain_text, rows};
use crate::runner::text_file::read_text;
use crate::runner::toml_values::words;

pub const EMPTY_ROSTER: &str = "name,dir,command,setup\n";

pub struct RosterFile {
    delimiter: u8,
    rows: Vec<Vec<String>>,
    /// Its index in `rows`.
    header: usize,
    is_changed: bool,
}

impl RosterFile {
    /// A file that is not there is an empty roster.
    pub fn open(path: &Path, encoding: &'static Encoding) -> Result<Self> {
        let remedy = "save it as \"CSV UTF-8\", or add --roster-encoding windows-1252";
        let text = if path.exists() {
            read_text(path, MAX_FILE_BYTES, encoding, remedy)?
        } else {
            EMPTY_ROSTER.to_owned()
        };
        if let Some((line, error)) = roster::read(&text).errors.first() {
            bail!("{}, line {line}: {error}", path.display());
        }
        let text = plain_text(&text);
        let (delimiter, (header_line, _)) = find_header(&text).unwrap_or_default();
        let (lines, rows): (Vec<_>, _) = rows(&text, delimiter).unzip();
        Ok(Self {
            delimiter,
            rows,
            header: lines.partition_point(|&line| line < header_line),
            is_changed: false,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == self.header + 1
    }

    fn column(&self, key: &str) -> Option<usize> {
        self.rows[self.header].iter().position(|heading| key_of(heading) == key_of(key))
    }

    pub fn cell(&self, row: usize, key: &str) -> &str {
        self.column(key).and_then(|column| self.rows[row].get(column)).map_or("", String::as_str)
    }

    pub fn find(&self, key: &str, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let column = self.column(key)?;
        (self.header + 1..self.rows.len())
            .find(|&row| self.rows[row].get(column).is_some_and(|cell| is_wanted(cell)))
    }

    pub fn add_row(&mut self, name: &str) -> usize {
        let row = self.rows.len();
        self.rows.push(Vec::new());
        self.set(row, "name", name);
        row
    }

    /// Adds the column if it is missing.
    pub fn set(&mut self, row: usize, key: &str, value: &str) {
        if self.cell(row, key) == value {
            return;
        }
        let column = self.column(key).unwrap_or_else(|| {
            self.rows[self.header].push(key.to_owned());
            self.rows[self.header].len() - 1
        });
        let width = self.rows[self.header].len();
        self.rows[self.header..].iter_mut().for_each(|cells| cells.resize(width, String::new()));
        self.rows[row][column] = value.to_owned();
        self.is_changed = true;
    }

    /// What to write in the file, unless no cell has changed.
    pub fn changed_text(&self) -> Result<Option<String>> {
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.delimiter).flexible(true).from_writer(Vec::new());
        self.rows.iter().try_for_each(|row| writer.write_record(row))?;
        let text = String::from_utf8(writer.into_inner()?)?;
        // Excel needs the mark to show accents, and it overrides any `roster_encoding`.
        Ok(self.is_changed.then(|| if text.is_ascii() { text } else { format!("\u{feff}{text}") }))
    }
}

/// Whether a roster gives this command back as it is, and a spreadsheet does not take it for a formula.
pub fn fits_a_cell(command: &str) -> bool {
    const MAX_BYTES: usize = 2000;
    command.len() <= MAX_BYTES
        && plain_text(command) == command
        && !command.contains(char::is_control)
        && !command.starts_with(['=', '+', '-', '@'])
        && words(&command.into()).is_ok()
}
