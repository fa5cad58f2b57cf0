//! Reads the text of a tournament file or a roster.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

const MAX_FILE_BYTES: u64 = 4 << 20;

/// A byte order mark overrides the encoding.
pub(super) fn read_text(path: &Path, encoding: &'static Encoding, remedy: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    let length = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        length as u64 <= MAX_FILE_BYTES,
        "{} may be at most {} MiB",
        path.display(),
        MAX_FILE_BYTES >> 20
    );
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "{} is a workbook; save it as CSV", path.display());
    let (text, encoding, is_garbled) = encoding.decode(&bytes);
    let line = || text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
    ensure!(!is_garbled, "{}, line {}: it is not {}; {remedy}", path.display(), line(), encoding.name());
    Ok(text.into_owned())
}
