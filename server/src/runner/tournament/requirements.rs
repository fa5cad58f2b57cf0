//! Lets one `pip install -r requirements.txt` serve a whole class. Some teams have no such file, and `pip freeze`
//! names our library by a path on the team's own machine.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use encoding_rs::UTF_8;

use crate::runner::text_file::read_text;

pub const REQUIREMENTS: &str = "requirements.txt";
pub const INSTALL_REQUIREMENTS: &str = "pip install -r requirements.txt --target .";

const MAX_BYTES: u64 = 1 << 20;

/// If `setup` installs the requirements, adapts them in the entry's private `copy`. Says whether `setup` has work to do.
pub fn adapt(setup: &[String], copy: &Path) -> io::Result<bool> {
    let has =
        |words: [&str; 2]| setup.windows(2).any(|pair| pair[0].ends_with(words[0]) && pair[1] == words[1]);
    if !(has(["pip", "install"]) || has(["pip3", "install"])) || !has(["-r", REQUIREMENTS]) {
        return Ok(true);
    }
    let path = copy.join(REQUIREMENTS);
    let text = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Some(String::new()),
        // A link may point outside the copy.
        Ok(file) if file.is_file() => read_text(&path, MAX_BYTES, UTF_8, "").ok(),
        _ => None,
    };
    // pip says what is wrong with any other file.
    let Some(text) = text else { return Ok(true) };
    let kept = without_our_library(&text);
    fs::write(path, kept.join("\n"))?;
    let is_empty = kept.iter().all(|line| line.trim().is_empty() || line.trim().starts_with('#'));
    Ok(!is_empty || setup.join(" ") != INSTALL_REQUIREMENTS)
}

/// A line that is left out becomes empty, so that pip's line numbers stay right.
fn without_our_library(text: &str) -> Vec<&str> {
    let (mut lines, mut previous, mut is_dropped) = (Vec::new(), String::new(), false);
    for line in text.lines() {
        let plain = line.trim().to_lowercase().replace('_', "-");
        let name = plain.split(|c: char| !c.is_alphanumeric() && c != '-').next().unwrap_or_default();
        // After `pip install -e`, only the comment above the path has the name.
        let is_editable = plain.starts_with("-e ") && previous.starts_with("# editable");
        is_dropped = ["board-arena", "board-arena-gym", "board-arena-cli"].contains(&name)
            || plain.contains("#egg=board-arena")
            || (is_editable && previous.contains("(board-arena"))
            || (is_dropped && previous.ends_with('\\'));
        lines.push(if is_dropped { "" } else { line });
        previous = plain;
    }
    lines
}
