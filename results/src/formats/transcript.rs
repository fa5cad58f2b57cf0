//! The moves of any game, a line for each.

use std::io::Read;

use anyhow::{Context, Result, anyhow};
use arena_games::{AnyGame, GameKind, MoveError, Options, Passing};
use csv::{ReaderBuilder, StringRecord, Trim};
use serde_json::json;

use super::foreign::{self, Particulars};
use super::{Entry, Lines, consistency};
use crate::record::{GameName, Record};

pub const MAX_LINE_BYTES: usize = 64 << 10;

/// Begins a line that names the game and options of the lines below it. To other programs it is a comment.
const HEADING: &str = "# arena:";

/// The name of the column of moves in a table.
const HEADER: &str = "moves";

/// The game and options of the lines that are being written.
#[derive(PartialEq)]
pub struct Heading(GameName, Options);

impl Heading {
    pub fn usual(game: GameKind) -> Result<Self> {
        Ok(Self(game.into(), AnyGame::new(game, &Options::new())?.options().clone()))
    }
}

pub fn write(record: &Record, heading: &mut Heading) -> String {
    let mut text = String::new();
    let own = Heading(record.game.clone(), record.options.clone());
    if *heading != own {
        let options = if own.1.is_empty() { String::new() } else { format!(" {}", json!(own.1)) };
        text = format!("{HEADING} {}{options}\n", own.0);
        *heading = own;
    }
    // Moves of one length can be told apart with no spaces, which is how other programs take them.
    let moves: Vec<_> = record.moves.split_whitespace().collect();
    let are_even = moves.windows(2).all(|pair| pair[0].len() == pair[1].len());
    let separator =
        if are_even && record.game.native().is_some_and(|game| game.about().passing != Passing::Freely) {
            ""
        } else {
            " "
        };
    text + &moves.join(separator) + "\n"
}

pub fn read(lines: Lines<impl Read>, start: AnyGame) -> impl Iterator<Item = Entry> {
    // `None` below a heading that could not be read, where lines would be taken for the wrong game.
    let mut start = Some(start);
    let mut column = None;
    lines.filter_map(move |(number, line)| {
        let line = match line {
            Ok(line) => String::from_utf8_lossy(&line).into_owned(),
            Err(error) => return Some(Entry::new(number, |_| Err(error))),
        };
        if let Some(heading) = line.strip_prefix(HEADING) {
            let named = read_heading(heading).context("in the heading");
            (start, column) = (named.as_ref().ok().cloned(), None);
            named.err().map(|error| Entry::new(number, |_| Err(error)))
        } else if let Some(named) = MovesColumn::in_header(&line) {
            column = Some(named).filter(|column| column.index > 0);
            None
        } else {
            let mut words = content(&line)?;
            if let Some(column) = &column {
                let Some(cell) = cells(&line, column.delimiter).get(column.index).and_then(content) else {
                    return Some(Entry::new(number, |_| Err(anyhow!("its column of moves is empty"))));
                };
                words = cell;
            }
            Some(Entry::new(number, |warnings| {
                read_game(start.as_ref().context("the heading above it cannot be read")?, &words, warnings)
            }))
        }
    })
}

/// Where a table has its moves.
struct MovesColumn {
    delimiter: u8,
    index: usize,
}

impl MovesColumn {
    fn in_header(line: &str) -> Option<Self> {
        let line = line.split('#').next().filter(|line| line.to_ascii_lowercase().contains(HEADER))?;
        b"\t,;".iter().find_map(|&delimiter| {
            let index = cells(line, delimiter).iter().position(|cell| cell.eq_ignore_ascii_case(HEADER))?;
            Some(Self { delimiter, index })
        })
    }
}

fn cells(line: &str, delimiter: u8) -> StringRecord {
    let mut reader = ReaderBuilder::new();
    let reader = reader.delimiter(delimiter).has_headers(false).trim(Trim::All).from_reader(line.as_bytes());
    reader.into_records().flatten().next().unwrap_or_default()
}

fn read_heading(heading: &str) -> Result<AnyGame> {
    let (game, options) = heading.trim().split_once(char::is_whitespace).unwrap_or((heading, "{}"));
    Ok(AnyGame::new(game.trim().parse()?, &serde_json::from_str(options)?)?)
}

fn read_game(start: &AnyGame, line: &str, warnings: &mut Vec<String>) -> Result<Record> {
    let (game, _) = play_line(start, line, warnings)?;
    foreign::record(&game, foreign::by_rules(&game), &Particulars::default(), warnings)
}

/// A line without its comment, and without what a spreadsheet puts around and between its cells. `None` where that
/// leaves nothing but the header of a column.
pub fn content(line: &str) -> Option<String> {
    let words = line.split('#').next()?.replace(['"', ',', ';'], " ");
    (!words.split_whitespace().next()?.eq_ignore_ascii_case(HEADER)).then(|| words.trim().to_owned())
}

/// The game after a line's moves, and the part of the line that holds them: its first word, if that has several.
pub fn play_line<'a>(
    start: &AnyGame,
    line: &'a str,
    warnings: &mut Vec<String>,
) -> Result<(AnyGame, &'a str)> {
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let is_whole_game = start.split_move(first).is_some_and(|(_, more)| !more.is_empty());
    let moves = if is_whole_game { first } else { line };
    let game = consistency::played(start.clone(), moves).map_err(hint)?;
    // One or two digits after the game are a score, though in Connect Four they could be moves too.
    let next = rest.split_whitespace().next().filter(|word| {
        word.contains(char::is_alphabetic) || word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit())
    });
    let goes_on = |moves| consistency::played(game.clone(), moves).is_ok();
    if is_whole_game && next.is_some_and(goes_on) {
        warnings.push("only the first word is read; put a space after every move, or after none".to_owned());
    }
    Ok((game, moves))
}

/// A line that goes wrong at once is most likely of another game.
fn hint(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(MoveError::Unreadable { number: 1, .. } | MoveError::Illegal { number: 1, .. }) => {
            anyhow!("{error}; --game and --option say which game this is")
        }
        _ => error,
    }
}
