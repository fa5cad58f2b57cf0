//! Reads the text of one game into the properties of its main line.

use anyhow::{Error, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::properties::Property;
use super::seat_named;
use crate::formats::foreign::{encoding_refusal, encoding_warning};

const MAX_VALUES: usize = 200_000;

pub struct MainLine {
    /// Where the game begins in the file.
    pub line: usize,
    /// Those of all its nodes, in order.
    pub properties: Result<Vec<Property>>,
    pub warnings: Vec<String>,
}

enum Place {
    BetweenValues,
    Value,
    AfterBackslash,
}

/// Reads one game, and whatever stands between it and the next.
pub struct Scanner {
    line: usize,
    encoding: &'static Encoding,
    place: Place,
    depth: usize,
    /// Until the first `)`, after which come only variations.
    on_main_line: bool,
    /// The least depth since then. A node at that depth is in no variation.
    trunk_depth: usize,
    /// Whether a value with no name would be one more of the last property.
    in_property: bool,
    name: String,
    value: String,
    values: usize,
    properties: Vec<Property>,
    is_garbled: bool,
    fault: Option<Error>,
    warnings: Vec<String>,
}

impl Scanner {
    pub fn new(line: usize, root: &[u8], encoding: Option<&'static Encoding>) -> Self {
        let label = charset_label(root).filter(|label| encoding.is_none() && !label.is_empty());
        // A file whose `CA` could be read as ASCII is not the UTF-16 that it may claim to be.
        let named = label.and_then(Encoding::for_label_no_replacement).map(Encoding::output_encoding);
        let unknown = label.filter(|_| named.is_none()).map(|label| {
            format!(
                "CA[{:.16}] names no encoding that we know, so it is read as UTF-8",
                String::from_utf8_lossy(label)
            )
        });
        Self {
            line,
            encoding: encoding.or(named).unwrap_or(UTF_8),
            place: Place::BetweenValues,
            depth: 0,
            on_main_line: true,
            trunk_depth: usize::MAX,
            in_property: false,
            name: String::new(),
            value: String::new(),
            values: 0,
            properties: Vec::new(),
            is_garbled: false,
            fault: None,
            warnings: Vec::from_iter(unknown),
        }
    }

    /// For moves outside any game. The variations that follow belong to them, and are no games of their own.
    pub fn refuse_rest(&mut self, fault: Error) {
        (self.depth, self.on_main_line) = (1, false);
        self.fault.get_or_insert(fault);
    }

    pub fn is_closed(&self) -> bool {
        self.depth == 0
    }

    pub fn feed(&mut self, piece: &[u8]) {
        let (text, is_garbled) = self.encoding.decode_without_bom_handling(piece);
        self.is_garbled |= is_garbled;
        for (at, c) in text.char_indices() {
            if let Err(fault) = self.take(c) {
                self.on_main_line = false;
                self.fault.get_or_insert(fault);
            }
            if self.depth == 0 {
                if self.fault.is_some() || !holds_move(text[at + 1..].as_bytes()) {
                    return;
                }
                self.refuse_rest(anyhow!("moves follow the parenthesis that closes the game"));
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
            (_, ')') => {
                (self.depth, self.on_main_line) = (self.depth - 1, false);
                self.trunk_depth = self.trunk_depth.min(self.depth);
            }
            _ if c.is_ascii_alphanumeric() => self.name.push(c),
            _ if c.is_whitespace() => {}
            _ if !self.on_main_line => self.name.clear(),
            (_, ';') => {
                ensure!(self.name.is_empty(), "the property {:.16} has no value", self.name);
                self.in_property = false;
            }
            _ => bail!("{c:?} is outside any value; inside a value, a ] is written \\]"),
        }
        Ok(())
    }

    fn keep_value(&mut self) -> Result<()> {
        let (mut name, value) = (std::mem::take(&mut self.name), std::mem::take(&mut self.value));
        // Old files spell names out, as in `AddBlack`, and only the capitals count.
        if name.contains(|c: char| c.is_ascii_uppercase()) {
            name.retain(|c| !c.is_ascii_lowercase());
        }
        if !self.on_main_line {
            ensure!(
                self.depth != self.trunk_depth || seat_named(&name).is_none(),
                "{name}[{value:.16}] follows a variation; put the main line in parentheses, before the others"
            );
            return Ok(());
        }
        self.values += 1;
        ensure!(self.values <= MAX_VALUES, "a game's main line may have up to {MAX_VALUES} values");
        if let Some(swallowed) = swallowed_property(&value) {
            let doubt = format!("{swallowed:.16}] is read as part of the text of {name:.16}");
            ensure!(!self.is_garbled, doubt);
            self.warnings
                .push(format!("{doubt}; either a ] is missing, or the game needs another --encoding"));
        }
        let goes_on = std::mem::replace(&mut self.in_property, true) && name.is_empty();
        match self.properties.last_mut() {
            Some((_, values)) if goes_on => values.push(value),
            _ => self.properties.push((name.to_ascii_uppercase(), vec![value])),
        }
        Ok(())
    }

    pub fn finish(mut self, is_first: bool) -> MainLine {
        let unclosed = (self.depth > 0).then(|| anyhow!("the game is cut off: a ) or a ] is missing"));
        let properties = match self.fault.or(unclosed) {
            Some(fault) if self.is_garbled => Err(fault.context(encoding_refusal(self.encoding))),
            Some(fault) => Err(fault),
            None => {
                if !is_first && self.properties.first().is_some_and(|(name, _)| seat_named(name).is_some()) {
                    self.warnings
                        .push("it begins with a move, so it may be a variation of the game above".to_owned());
                }
                self.warnings.extend(self.is_garbled.then(|| encoding_warning(self.encoding)));
                Ok(self.properties)
            }
        };
        MainLine { line: self.line, properties, warnings: self.warnings }
    }
}

pub fn holds_move(text: &[u8]) -> bool {
    text.split(|byte| b";]".contains(byte)).any(|property| match property.trim_ascii_start() {
        [b'B' | b'W' | b'b' | b'w', rest @ ..] => rest.trim_ascii_start().starts_with(b"["),
        _ => false,
    })
}

/// The end of a value that has lost its own `]`, and so runs into the next property: `W[cc` of `C[good;W[cc]`.
fn swallowed_property(value: &str) -> Option<&str> {
    let (before, after) = value.rsplit_once('[')?;
    let name_at = before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    (name_at < before.len() && !after.contains(']')).then(|| &value[name_at..])
}

fn charset_label(root: &[u8]) -> Option<&[u8]> {
    let is_charset = |text: &[u8]| !text[0].is_ascii_alphabetic() && text[1..].eq_ignore_ascii_case(b"CA[");
    root[root.windows(4).position(is_charset)? + 4..].split(|&byte| byte == b']').next()
}
