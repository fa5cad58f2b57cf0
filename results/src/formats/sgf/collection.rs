//! Finds the main line of each game in a file.
//!
//! `sgf_parse::parse` would take the file in one encoding, refuse all its games for a fault in one, name no line,
//! and overflow the stack on dropping a long game. So only the properties' values are left to that library.

use anyhow::anyhow;
use encoding_rs::Encoding;

use super::scanner::{MainLine, Scanner, holds_move};

/// `encoding` overrules the one that each game names.
pub fn main_lines(file: Vec<u8>, encoding: Option<&'static Encoding>) -> impl Iterator<Item = MainLine> {
    let (mut at, mut line, mut is_first) = (0, 1, true);
    std::iter::from_fn(move || {
        let mut scanner: Option<Scanner> = None;
        while at < file.len() {
            let piece = first_piece(&file[at..]);
            match &scanner {
                None if opens_tree(piece) => scanner = Some(Scanner::new(line, piece, encoding)),
                None if holds_move(piece) => {
                    let unopened = scanner.insert(Scanner::new(line, piece, encoding));
                    unopened.refuse_rest(anyhow!("there are moves before the \"(;\" that begins a game"));
                }
                Some(game) if opens_tree(piece) && (game.is_closed() || is_root(piece)) => break,
                _ => {}
            }
            scanner.iter_mut().for_each(|game| game.feed(piece));
            at += piece.len();
            line += piece.iter().filter(|&&byte| byte == b'\n').count();
        }
        scanner.map(|game| game.finish(std::mem::take(&mut is_first)))
    })
}

/// Up to the next game or variation. No encoding of SGF has the byte of `(` within a character, so each piece decodes alone.
fn first_piece(bytes: &[u8]) -> &[u8] {
    &bytes[..(1..bytes.len()).find(|&at| opens_tree(&bytes[at..])).unwrap_or(bytes.len())]
}

/// `(;`, or a `(` and a property, since some programs leave out the first semicolon.
fn opens_tree(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"(").map(<[u8]>::trim_ascii_start).is_some_and(|rest| {
        let name = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        rest.starts_with(b";") || name > 0 && rest[0].is_ascii_uppercase() && rest[name..].starts_with(b"[")
    })
}

/// Whether this is the start of a game, though the one before it was cut off.
fn is_root(piece: &[u8]) -> bool {
    let mut nodes = piece[1..].trim_ascii_start().split(|&byte| byte == b';');
    let node = nodes.find(|node| !node.is_empty()).unwrap_or_default();
    node.windows(5).any(|text| [b"GM[1]", b"FF[4]"].iter().any(|mark| text == *mark))
}
