//! Text from users and agents, as it may be stored.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub const MAX_NAME_CHARS: usize = 64;

/// A player's name as it may be stored. With no control characters, it is safe in a log or a terminal.
pub fn checked_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    if name.chars().count() > MAX_NAME_CHARS {
        Err(format!("a name may have up to {MAX_NAME_CHARS} characters"))
    } else if name.contains(char::is_control) {
        Err(format!("the name {name:?} contains a control character"))
    } else {
        Ok(name.to_owned())
    }
}

/// Text from an agent as it may be stored and shown in a terminal: with no control character but newline and tab.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
}

/// Its start, with each control character written as an escape.
pub fn one_line(text: &str, most_chars: usize) -> String {
    let mut line = String::with_capacity(text.len().min(most_chars));
    for c in text.chars().take(most_chars) {
        if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line
}

/// The same for texts that differ only in their Unicode normal form, such as an `ë` that is one character or two.
/// It is for comparing: names are stored as they were written.
pub fn composed(text: &str) -> Cow<'_, str> {
    if is_nfc(text) { text.into() } else { Cow::Owned(text.nfc().collect()) }
}
