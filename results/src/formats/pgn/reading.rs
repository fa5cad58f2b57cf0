//! Splits a file into games, and reads their tags.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Error, Result, anyhow, ensure};
use arena_games::BySeat;
use encoding_rs::{Encoding, UTF_8};

use super::{STAMP, movetext, result};
use crate::formats::foreign::{self, Particulars};
use crate::formats::{Entry, Lines};
use crate::record::Record;

const MAX_GAME_BYTES: usize = 1 << 20;

/// The tags whose values are stored.
const STORED: [&str; 4] = ["Black", "White", "Date", "Result"];

pub fn read(file: impl Read, encoding: Option<&'static Encoding>) -> impl Iterator<Item = Entry> {
    let mut lines = Lines::new(file, encoding, MAX_GAME_BYTES).peekable();
    std::iter::from_fn(move || {
        while lines.next_if(|(_, line)| line.as_ref().is_ok_and(|line| is_skipped(line))).is_some() {}
        let (first, mut text) = (lines.peek()?.0, GameText::default());
        while let Some((_, line)) =
            lines.next_if(|(_, line)| !line.as_ref().is_ok_and(|line| text.ends_at(line)))
        {
            text.add(line);
        }
        Some(Entry::new(first, |warnings| {
            let (is_garbled, encoding) = (text.is_garbled, encoding.unwrap_or(UTF_8));
            match text.record(warnings) {
                Err(error) if is_garbled => Err(error.context(foreign::encoding_refusal(encoding))),
                record => {
                    warnings.extend(is_garbled.then(|| foreign::encoding_warning(encoding)));
                    record
                }
            }
        }))
    })
}

fn is_skipped(line: &[u8]) -> bool {
    line.first().is_none_or(|first| b"%;#".contains(first))
}

/// One game's lines.
#[derive(Default)]
struct GameText {
    /// The values of each tag, by its name in lower case.
    tags: HashMap<String, Vec<String>>,
    first_tag: String,
    last_tag: String,
    after_blank_line: bool,
    movetext: String,
    in_comment: bool,
    bytes: usize,
    is_garbled: bool,
    fault: Option<Error>,
}

impl GameText {
    /// Whether this line begins the next game. One with no moves shows its end only by its tags starting over,
    /// which a single tag that is written twice does not show.
    fn ends_at(&self, line: &[u8]) -> bool {
        let Some((name, _)) = tag_name(&String::from_utf8_lossy(line)) else { return false };
        let has_players = ["black", "white"].into_iter().all(|side| self.tags.contains_key(side));
        let is_repeated = self.tags.contains_key(&name) && name != self.last_tag;
        !self.movetext.is_empty()
            || is_repeated && (self.after_blank_line || has_players && name == self.first_tag)
    }

    fn add(&mut self, line: Result<Vec<u8>>) {
        self.after_blank_line = line.as_ref().is_ok_and(Vec::is_empty);
        let line = match line {
            Ok(line) if is_skipped(&line) && !self.in_comment => return,
            Ok(line) => line,
            Err(error) => return self.fault = Some(error),
        };
        self.bytes += line.len() + 1;
        if self.bytes > MAX_GAME_BYTES {
            self.fault = Some(anyhow!("a game may be at most {} MiB", MAX_GAME_BYTES >> 20));
            return self.movetext.replace_range(.., "\n");
        }
        let mut rest = &*String::from_utf8_lossy(&line);
        self.is_garbled |= rest.contains(char::REPLACEMENT_CHARACTER);
        while let Some((name, value, after)) = split_tag(rest) {
            if self.tags.is_empty() {
                self.first_tag.clone_from(&name);
            }
            self.last_tag.clone_from(&name);
            self.tags.entry(name).or_default().push(value.trim().to_owned());
            rest = after.trim_start();
        }
        if self.movetext.is_empty() && rest.starts_with('[') {
            // As movetext, it would make the tags below it begin another game.
            self.fault
                .get_or_insert_with(|| anyhow!("{rest:.40} is not a tag, which is written [Name \"value\"]"));
        } else if !rest.is_empty() {
            self.in_comment = rest.rmatches(['{', '}']).next().map_or(self.in_comment, |brace| brace == "{");
            self.movetext.extend([rest, "\n"]);
        }
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.tags.get(&name.to_lowercase()).into_iter().flatten().map(String::as_str)
    }

    /// The first value of this name; empty where there is none.
    fn tag(&self, name: &str) -> &str {
        self.values(name).next().unwrap_or_default()
    }

    fn record(mut self, warnings: &mut Vec<String>) -> Result<Record> {
        self.fault.take().map_or(Ok(()), Err)?;
        ensure!(
            self.values("FEN").all(str::is_empty),
            "it starts from a set position (FEN), which the arena does not support for Othello"
        );
        warnings.extend(STORED.into_iter().filter_map(|name| {
            let other = self.values(name).find(|&value| value != self.tag(name))?;
            Some(foreign::repeat_warning(name, &format!("\"{}\"", self.tag(name)), &format!("\"{other}\"")))
        }));
        let (game, closing) = movetext::read(&self.movetext, warnings)?;
        if game.moves().is_empty() && self.tag(STAMP).is_empty() {
            warnings.push("it has no moves".to_owned());
        }
        let verdict = result::read(&game, self.tag("Result"), &closing, warnings);
        let said = Particulars {
            players: BySeat(self.tag("Black"), self.tag("White")),
            date: self.tag("Date"),
            occasion: ["Event", "Site", "Round"].map(|name| self.tag(name)),
            stamp: self.tag(STAMP),
        };
        foreign::record(&game, verdict, &said, warnings)
    }
}

/// Takes `[Name "` off the front of a line, and gives the name in lower case and the rest.
fn tag_name(line: &str) -> Option<(String, &str)> {
    let (name, rest) = line.strip_prefix('[')?.split_once('"')?;
    let name = name.trim();
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_').then(|| (name.to_lowercase(), rest))
}

/// Takes `[Name "value"]` off the front of a line, and gives the name in lower case, the value and the rest.
fn split_tag(line: &str) -> Option<(String, String, &str)> {
    let (name, quoted) = tag_name(line)?;
    let (mut value, mut chars) = (String::new(), quoted.chars());
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(['\\', '"']) => value.push(chars.next()?),
            // Many writers leave the quotes within a value unescaped.
            '"' if chars.as_str().trim_start().starts_with(']') => {
                return Some((name, value, &chars.as_str().trim_start()[1..]));
            }
            other => value.push(other),
        }
    }
}
