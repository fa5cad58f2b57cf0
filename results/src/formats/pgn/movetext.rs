//! The moves of a game, among their numbers, marks, comments and variations.

use anyhow::{Context, Result, ensure};
use arena_games::{AnyGame, Options};

use super::{GAME, result};
use crate::formats::consistency;

/// The game after the moves, and the result that closes them; empty where there is none.
pub fn read(movetext: &str, warnings: &mut Vec<String>) -> Result<(AnyGame, String)> {
    let start = AnyGame::new(GAME, &Options::new())?;
    let main_line = main_line(movetext, &start, warnings)?;
    let mut words: Vec<_> = main_line.split_whitespace().filter_map(move_in).collect();
    let closing = words.pop_if(|word| result::is_result(word)).unwrap_or_default();
    // Some programs write passes to end a game, or to fill its last line.
    while words.pop_if(|word| is_pass(word)).is_some() {}
    let moves: Vec<_> = words.into_iter().map(|word| if is_pass(word) { "pass" } else { word }).collect();
    Ok((consistency::played(start, &moves.join(" "))?, closing.to_owned()))
}

/// Leaves out comments and variations.
fn main_line(movetext: &str, start: &AnyGame, warnings: &mut Vec<String>) -> Result<String> {
    let (mut kept, mut depth, mut chars) = (String::new(), 0_usize, movetext.chars());
    while let Some(c) = chars.next() {
        match c {
            '{' => {
                let (comment, rest) =
                    chars.as_str().split_once('}').context("a comment has no closing brace")?;
                if comment.contains('{') {
                    warnings.push(
                        "a comment contains a {, so its closing brace may be missing, which would hide moves"
                            .to_owned(),
                    );
                }
                chars = rest.chars();
            }
            ';' => {
                let (comment, rest) = chars.as_str().split_once('\n').unwrap_or((chars.as_str(), ""));
                let mut words = comment.split([' ', '\t', ';']).filter_map(move_in).peekable();
                if words.peek().is_some() && words.all(|word| start.read_move(word).is_some()) {
                    warnings.push(format!(
                        "a ; begins a comment, so {:.32} is not read as moves",
                        comment.trim()
                    ));
                }
                chars = rest.chars();
            }
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => {
                kept.push(c);
                continue;
            }
        }
        kept.push(' ');
    }
    ensure!(depth == 0, "a variation has no closing parenthesis");
    Ok(kept)
}

/// A word without its move number and marks; `None` where nothing is left.
fn move_in(word: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let unnumbered = word.trim_start_matches(is_digit);
    let word = if unnumbered.starts_with('.') { unnumbered.trim_start_matches('.') } else { word };
    let word = word.strip_prefix('$').map_or(word, |glyph| glyph.trim_start_matches(is_digit));
    Some(word.trim_end_matches(['!', '?'])).filter(|word| !word.is_empty())
}

fn is_pass(word: &str) -> bool {
    ["--", "pa", "ps", "@@@@"].iter().any(|pass| pass.eq_ignore_ascii_case(word))
}
