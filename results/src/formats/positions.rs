//! Positions to solve, a line for each: a list of moves, or for Othello a board and a side to move.

use std::io::Read;

use anyhow::{Result, bail, ensure};
use arena_games::othello::Othello;
use arena_games::{AnyGame, Board, Details, GameKind, Move, Seat};

use super::{Lines, transcript};

const BOARD_GAME: GameKind = GameKind::of::<Othello>();
const SIDE: u8 = 8;
const SQUARES: usize = 64;

pub struct Position {
    /// It has played any forced pass, so its turn may not be the `mover`'s.
    pub game: AnyGame,
    pub mover: Seat,
    /// What was lost in reading it.
    pub warnings: Vec<String>,
}

impl Position {
    pub fn parse(start: &AnyGame, text: &str) -> Result<Self> {
        Self::from_words(start, &transcript::content(text).unwrap_or_else(|| text.to_owned()))
    }

    pub fn must_pass(&self) -> bool {
        self.mover != self.game.turn() && self.game.outcome().is_none()
    }

    fn from_words(start: &AnyGame, words: &str) -> Result<Self> {
        let mut warnings = Vec::new();
        let (game, mover) = if start.kind() == BOARD_GAME && is_board(words) {
            let (board, mover) = read_board(start, words)?;
            (start.set_up(&board, mover, &Details::new())?, mover)
        } else {
            let (game, moves) = transcript::play_line(start, words, &mut warnings)?;
            let owes_pass = game.snapshot().skipped.filter(|_| !moves.to_ascii_lowercase().ends_with("pass"));
            let mover = owes_pass.unwrap_or(game.turn());
            (game, mover)
        };
        Ok(Self { game, mover, warnings })
    }
}

/// Each position of a file, or what is wrong with it, after the number of its line.
pub fn read(file: impl Read, start: &AnyGame) -> impl Iterator<Item = (usize, Result<Position>)> {
    Lines::new(file, None, transcript::MAX_LINE_BYTES).filter_map(|(number, line)| {
        // Edax's files begin a comment with `%`.
        let content = |line: Vec<u8>| transcript::content(String::from_utf8_lossy(&line).split('%').next()?);
        let words = line.map(content).transpose()?;
        Some((number, words.and_then(|words| Position::from_words(start, &words))))
    })
}

fn is_square(mark: char) -> bool {
    owner(mark).is_some()
}

/// `None` for a character that is no square.
fn owner(mark: char) -> Option<Option<Seat>> {
    match mark.to_ascii_uppercase() {
        'X' | 'B' | '*' => Some(Some(Seat::One)),
        'O' | 'W' => Some(Some(Seat::Two)),
        '-' | '.' | '_' => Some(None),
        _ => None,
    }
}

/// Most of its first row must be squares. That lets a mistyped board be reported as one, and no list of moves passes.
pub fn is_board(words: &str) -> bool {
    let first_row = words.chars().filter(|mark| !mark.is_whitespace()).take(SIDE.into());
    first_row.filter(|&mark| is_square(mark)).count() > usize::from(SIDE / 2)
}

/// The squares and the side may be split into words in any way. Whatever follows them is ignored.
fn read_board(start: &AnyGame, words: &str) -> Result<(Board, Seat)> {
    let sides = start.kind().about().sides;
    let mut marks = Vec::new();
    for word in words.split(|c: char| c.is_whitespace() || "/|".contains(c)) {
        if let Some(side) = Seat::BOTH.into_iter().find(|&seat| word.eq_ignore_ascii_case(sides[seat])) {
            ensure!(marks.len() == SQUARES, "the board has {} squares, not {SQUARES}", marks.len());
            marks.push(Some(side));
            break;
        }
        match word.chars().enumerate().find(|&(_, mark)| !is_square(mark)) {
            None => marks.extend(word.chars().filter_map(owner)),
            Some(_) if marks.len() > SQUARES => break,
            Some((offset, mark)) if marks.len() + offset < SQUARES => {
                let index = (marks.len() + offset) as u8;
                let square = start.notation(Move::at(index % SIDE, index / SIDE));
                bail!(
                    "square {square} is {mark:?}; write X for Black, O for White and - for an empty square"
                );
            }
            Some((_, mark)) => {
                bail!("{mark:?} follows the {SQUARES} squares, where the side to move, X or O, belongs")
            }
        }
    }
    ensure!(
        marks.len() == SQUARES + 1,
        "a board takes {} marks, which are {SQUARES} squares and the side to move (X or O), but this has {}",
        SQUARES + 1,
        marks.len()
    );
    let Some(mover) = marks[SQUARES] else { bail!("the side to move must be X or O") };
    Ok((Board::from_fn(SIDE, SIDE, |x, y| marks[usize::from(SIDE * y + x)]), mover))
}
