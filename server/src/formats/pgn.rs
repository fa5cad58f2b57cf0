//! Othello games in Portable Game Notation: `[Name "value"]` tags, then numbered moves.

use std::collections::HashMap;
use std::fmt::Write;
use std::io::Read;

use anyhow::{Error, Result, anyhow, ensure};
use arena_games::othello::Othello;
use arena_games::{AnyGame, BySeat, GameKind, Options, Outcome, Seat};
use arena_protocol::{Reason, Verdict};

use super::foreign::{self, Particulars};
use super::{Entry, Lines, consistency};
use crate::record::Record;

pub const GAME: GameKind = GameKind::of::<Othello>();
pub const MAX_GAME_BYTES: usize = 1 << 20;

const STAMP: &str = "Arena";

pub fn write(record: &Record) -> Result<String> {
    let result = match (record.reason, record.winner) {
        (Reason::Finished, _) => final_count(&record.replay(|_| {})?),
        (_, Some(Seat::One)) => "1-0".to_owned(),
        (_, Some(Seat::Two)) => "0-1".to_owned(),
        (_, None) => "*".to_owned(),
    };
    let date =
        record.started_at.map_or("????.??.??".to_owned(), |time| time.strftime("%Y.%m.%d").to_string());
    let mut text = String::new();
    for (name, value) in [
        ("Event", record.event.as_deref().unwrap_or("?")),
        ("Date", &date),
        ("Black", &record.players[Seat::One]),
        ("White", &record.players[Seat::Two]),
        ("Result", &result),
        (STAMP, &foreign::stamp(record)),
    ] {
        writeln!(text, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))?;
    }
    let moves: Vec<_> = record.moves.split_whitespace().map(str::to_uppercase).collect();
    for (pair, number) in moves.chunks(2).zip(1..) {
        writeln!(text, "{number}. {}", pair.join(" "))?;
    }
    Ok(text + "\n")
}

/// The discs of a finished game, with the empty squares going to the winner, as tournaments count them.
fn final_count(game: &AnyGame) -> String {
    let board = game.snapshot().board;
    let black = match game.outcome().and_then(Outcome::winner) {
        Some(Seat::One) => 64 - board.count(Seat::Two),
        Some(Seat::Two) => board.count(Seat::One),
        None => 32,
    };
    format!("{black}-{}", 64 - black)
}

pub fn read(lines: Lines<impl Read>) -> impl Iterator<Item = Entry> {
    let mut lines = lines.peekable();
    std::iter::from_fn(move || {
        while lines.next_if(|(_, line)| line.as_ref().is_ok_and(|line| is_skipped(line))).is_some() {}
        let (first, mut text) = (lines.peek()?.0, GameText::default());
        while let Some((_, line)) =
            lines.next_if(|(_, line)| !line.as_ref().is_ok_and(|line| text.ends_at(line)))
        {
            text.add(line);
        }
        Some(Entry::new(first, |warnings| text.record(warnings)))
    })
}

fn is_skipped(line: &[u8]) -> bool {
    line.first().is_none_or(|first| b"%;#".contains(first))
}

/// One game's lines.
#[derive(Default)]
struct GameText {
    /// By their names in lower case.
    tags: HashMap<String, String>,
    movetext: String,
    bytes: usize,
    is_garbled: bool,
    fault: Option<Error>,
}

impl GameText {
    /// Whether this line begins the next game. One with no moves shows its end only by a repeated tag.
    fn ends_at(&self, line: &[u8]) -> bool {
        split_tag(&String::from_utf8_lossy(line))
            .is_some_and(|(name, ..)| !self.movetext.is_empty() || self.tags.contains_key(&name))
    }

    fn add(&mut self, line: Result<Vec<u8>>) {
        let line = match line {
            Ok(line) if is_skipped(&line) => return,
            Ok(line) => line,
            Err(error) => return self.fault = Some(error),
        };
        self.bytes += line.len();
        if self.bytes > MAX_GAME_BYTES {
            self.fault = Some(anyhow!("a game may take up to {} MiB", MAX_GAME_BYTES >> 20));
            return self.movetext.replace_range(.., "\n");
        }
        self.is_garbled |= str::from_utf8(&line).is_err();
        let mut rest = &*String::from_utf8_lossy(&line);
        while let Some((name, value, after)) = split_tag(rest) {
            self.tags.insert(name, value);
            rest = after.trim_start();
        }
        if !rest.is_empty() {
            self.movetext.extend([rest, "\n"]);
        }
    }

    /// Empty where it is missing.
    fn tag(&self, name: &str) -> &str {
        self.tags.get(&name.to_lowercase()).map_or("", |value| value.trim())
    }

    fn record(mut self, warnings: &mut Vec<String>) -> Result<Record> {
        self.fault.take().map_or(Ok(()), Err)?;
        ensure!(
            self.tag("FEN").is_empty(),
            "it starts from a set position (FEN), which an Othello game here cannot"
        );
        let main_line = main_line(&self.movetext)?;
        let mut moves: Vec<_> = main_line.split_whitespace().filter_map(move_in).collect();
        let closing = moves.pop_if(|word| *word == "*" || points(word).is_some());
        let game = consistency::played(AnyGame::new(GAME, &Options::new())?, &moves.join(" "))?;

        let result = Some(self.tag("Result")).filter(|tag| !tag.is_empty()).or(closing).unwrap_or("*");
        let verdict = verdict(&game, result);
        if self.tag(STAMP).is_empty() && game.outcome().is_some() && verdict.reason != Reason::Finished {
            warnings.push(format!("its result is kept, though the moves end in {}", final_count(&game)));
        }
        if self.is_garbled {
            warnings.push(foreign::encoding_warning(encoding_rs::UTF_8));
        }
        let said = Particulars {
            players: BySeat(self.tag("Black"), self.tag("White")),
            date: self.tag("Date"),
            occasion: ["Event", "Site", "Round"].map(|name| self.tag(name)),
            stamp: self.tag(STAMP),
        };
        foreign::record(&game, verdict, &said)
    }
}

/// Takes `[Name "value"]` off the front of a line, and gives the name in lower case, the value and the rest.
fn split_tag(line: &str) -> Option<(String, String, &str)> {
    let (name, quoted) = line.strip_prefix('[')?.split_once('"')?;
    let name =
        Some(name.trim()).filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))?;
    let (mut value, mut chars) = (String::new(), quoted.chars());
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(['\\', '"']) => value.push(chars.next()?),
            // Many writers leave the quotes within a value unescaped.
            '"' if chars.as_str().trim_start().starts_with(']') => {
                return Some((name.to_lowercase(), value, &chars.as_str().trim_start()[1..]));
            }
            other => value.push(other),
        }
    }
}

/// Leaves out comments and variations.
fn main_line(movetext: &str) -> Result<String> {
    let (mut kept, mut depth, mut chars) = (String::new(), 0_usize, movetext.chars());
    while let Some(c) = chars.next() {
        match c {
            '{' => ensure!(chars.any(|c| c == '}'), "a comment lacks its closing brace"),
            ';' => _ = chars.any(|c| c == '\n'),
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
    ensure!(depth == 0, "a variation lacks its closing parenthesis");
    Ok(kept)
}

/// A word without its move number and marks; `None` where no more is left than a pass, which the rules supply.
fn move_in(word: &str) -> Option<&str> {
    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let word = if unnumbered.starts_with('.') { unnumbered.trim_start_matches('.') } else { word };
    let word = word.trim_end_matches(['!', '?']);
    let is_void = ["", "--", "pa", "ps", "@@@@"].iter().any(|void| void.eq_ignore_ascii_case(word));
    (!is_void && !word.starts_with('$')).then_some(word)
}

/// Black's and White's, from `37-27`, `1-0` or `1/2-1/2`.
fn points(result: &str) -> Option<BySeat<u32>> {
    let (black, white) = result.split_once(['-', '–'])?;
    let number = |text: &str| if ["1/2", "½"].contains(&text) { Some(0) } else { text.parse().ok() };
    Some(BySeat(number(black.trim())?, number(white.trim())?))
}

fn verdict(game: &AnyGame, result: &str) -> Verdict {
    let Some(points) = points(result) else { return foreign::by_rules(game) };
    foreign::by_count(game, Outcome::by_points(points).winner(), result, &final_count(game))
}
