//! Reads the files that people write by hand: a tournament file, a roster and an `arena.toml`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_8};
use serde::de::DeserializeOwned;

pub fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let named = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    named(name)
        .or_else(|| named(&name.replace('-', "")))
        .ok_or("there is no such encoding; try utf-8, windows-1252, gbk, big5, shift_jis or euc-kr")
}

/// A byte order mark overrides the encoding.
pub fn read_text(path: &Path, max_bytes: u64, encoding: &'static Encoding, remedy: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes));
    let length = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(length as u64 <= max_bytes, "{} may be at most {:.0}", path.display(), ByteSize(max_bytes));
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "{} is a workbook; save it as CSV", path.display());
    let (text, encoding, is_garbled) = encoding.decode(&bytes);
    let line = || text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
    ensure!(!is_garbled, "{}, line {}: it is not {}; {remedy}", path.display(), line(), encoding.name());
    Ok(text.into_owned())
}

pub struct TomlFile<'a> {
    path: &'a Path,
    text: String,
    /// Of every line but the first.
    line_starts: Vec<usize>,
}

impl<'a> TomlFile<'a> {
    pub fn read(path: &'a Path, max_bytes: u64) -> Result<Self> {
        let text = read_text(path, max_bytes, UTF_8, "save it as UTF-8")?;
        let line_starts = text.match_indices('\n').map(|(index, _)| index + 1).collect();
        Ok(Self { path, text, line_starts })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.line(offset) - 1).unwrap_or_default();
            let hint = if ["escape", "unicode"].iter().any(|word| error.message().contains(word)) {
                "; write a path with backslashes in 'single quotes'"
            } else if line.contains('\u{a0}') {
                "; the line has a no-break space, as text copied from a web page often has"
            } else if line.contains(['“', '”', '‘', '’']) {
                "; the line has curly quotes, so type them again as \""
            } else {
                ""
            };
            let cause =
                error.message().trim().replace("u32", "a whole number").replace("u64", "a whole number");
            anyhow!("{}: {cause}{hint}", self.place(offset))
        })
    }

    /// The file and the line of a byte.
    pub fn place(&self, offset: usize) -> String {
        format!("{}, line {}", self.path.display(), self.line(offset))
    }

    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) + 1
    }
}
