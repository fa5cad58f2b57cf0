//! Finds the main line of each game in a file.
//!
//! `sgf_parse::parse` would take the file in one encoding, refuse all its games for a fault in one, name no line,
//! and overflow the stack on dropping a long game. So only the properties' values are left to that library.

use anyhow::{Error, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use crate::formats::foreign::encoding_warning;

const MAX_VALUES: usize = 200_000;

/// A name, such as `AB`, and its values with their escapes undone.
pub type Property = (String, Vec<String>);

pub struct MainLine {
    /// Where the game begins in the file.
    pub line: usize,
    /// Those of all its nodes, in order.
    pub properties: Result<Vec<Property>>,
    pub warnings: Vec<String>,
}

/// `encoding` overrules the one that each game names.
pub fn main_lines(file: Vec<u8>, encoding: Option<&'static Encoding>) -> impl Iterator<Item = MainLine> {
    let (mut at, mut line) = (0, 1);
    std::iter::from_fn(move || {
        let mut scanner: Option<Scanner> = None;
        while at < file.len() {
            let piece = first_piece(&file[at..]);
            match &scanner {
                None if opens_tree(piece) => scanner = Some(Scanner::new(line, piece, encoding)),
                Some(game) if opens_tree(piece) && (game.depth == 0 || is_root(piece)) => break,
                _ => {}
            }
            scanner.iter_mut().for_each(|game| game.feed(piece));
            at += piece.len();
            line += piece.iter().filter(|&&byte| byte == b'\n').count();
        }
        scanner.map(Scanner::finish)
    })
}

/// Up to the next `(;`. No encoding of SGF has those bytes within a character, so each piece decodes alone.
fn first_piece(bytes: &[u8]) -> &[u8] {
    &bytes[..(1..bytes.len()).find(|&at| opens_tree(&bytes[at..])).unwrap_or(bytes.len())]
}

fn opens_tree(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"(").is_some_and(|rest| rest.trim_ascii_start().starts_with(b";"))
}

/// Whether this is the start of a game, though the one before it was cut off.
fn is_root(piece: &[u8]) -> bool {
    let node = piece.split(|&byte| byte == b';').nth(1).unwrap_or_default();
    node.windows(5).any(|text| [b"GM[1]", b"FF[4]"].iter().any(|mark| text == *mark))
}

fn charset_label(root: &[u8]) -> Option<&[u8]> {
    let is_charset = |text: &[u8]| !text[0].is_ascii_alphabetic() && text[1..].eq_ignore_ascii_case(b"CA[");
    root[root.windows(4).position(is_charset)? + 4..].split(|&byte| byte == b']').next()
}

enum Place {
    BetweenValues,
    Value,
    AfterBackslash,
}

/// Reads one game, and whatever stands between it and the next.
struct Scanner {
    line: usize,
    encoding: &'static Encoding,
    place: Place,
    depth: usize,
    /// Until the first `)`, after which come only variations.
    on_main_line: bool,
    name: String,
    value: String,
    values: usize,
    properties: Vec<Property>,
    is_garbled: bool,
    fault: Option<Error>,
}

impl Scanner {
    fn new(line: usize, root: &[u8], encoding: Option<&'static Encoding>) -> Self {
        // A file whose `CA` could be read as ASCII is not the UTF-16 that it may claim to be.
        let named = || Some(Encoding::for_label(charset_label(root)?)?.output_encoding());
        Self {
            line,
            encoding: encoding.or_else(named).unwrap_or(UTF_8),
            place: Place::BetweenValues,
            depth: 0,
            on_main_line: true,
            name: String::new(),
            value: String::new(),
            values: 0,
            properties: Vec::new(),
            is_garbled: false,
            fault: None,
        }
    }

    fn feed(&mut self, piece: &[u8]) {
        let (text, is_garbled) = self.encoding.decode_without_bom_handling(piece);
        self.is_garbled |= is_garbled;
        for (at, c) in text.char_indices() {
            if let Err(fault) = self.take(c) {
                self.on_main_line = false;
                self.fault.get_or_insert(fault);
            }
            if self.depth == 0 {
                if [";B[", ";W["].iter().any(|mv| text[at..].contains(mv)) {
                    self.fault.get_or_insert(anyhow!("moves follow the parenthesis that closes the game"));
                }
                return;
            }
        }
    }

    fn take(&mut self, c: char) -> Result<()> {
        match (&self.place, c) {
            (Place::Value, '\\') => self.place = Place::AfterBackslash,
            (Place::Value, ']') => {
                self.place = Place::BetweenValues;
                return self.keep_value();
            }
            (Place::AfterBackslash, '\r') => {}
            (Place::AfterBackslash, '\n') => self.place = Place::Value,
            (Place::Value | Place::AfterBackslash, _) => {
                self.value.push(c);
                self.place = Place::Value;
            }
            (_, '[') => self.place = Place::Value,
            (_, '(') => self.depth += 1,
            (_, ')') => (self.depth, self.on_main_line) = (self.depth - 1, false),
            _ if !self.on_main_line || c.is_whitespace() => {}
            (_, ';') => ensure!(self.name.is_empty(), "the property {:.16} has no value", self.name),
            _ if c.is_ascii_alphanumeric() => self.name.push(c),
            _ => bail!("{c:?} stands outside any value; within one, a ] is written \\]"),
        }
        Ok(())
    }

    fn keep_value(&mut self) -> Result<()> {
        let (mut name, value) = (std::mem::take(&mut self.name), std::mem::take(&mut self.value));
        if !self.on_main_line {
            return Ok(());
        }
        self.values += 1;
        ensure!(self.values <= MAX_VALUES, "a game's main line may have up to {MAX_VALUES} values");
        // Old files spell names out, as in `AddBlack`, and only the capitals count.
        if name.contains(|c: char| c.is_ascii_uppercase()) {
            name.retain(|c| !c.is_ascii_lowercase());
        }
        match self.properties.last_mut() {
            Some((_, values)) if name.is_empty() => values.push(value),
            _ => self.properties.push((name.to_ascii_uppercase(), vec![value])),
        }
        Ok(())
    }

    fn finish(self) -> MainLine {
        let unclosed = (self.depth > 0).then(|| anyhow!("the game is cut off: a ) or a ] is missing"));
        MainLine {
            line: self.line,
            properties: self.fault.or(unclosed).map_or(Ok(self.properties), Err),
            warnings: Vec::from_iter(self.is_garbled.then(|| encoding_warning(self.encoding))),
        }
    }
}
