//! The type-erased form of a game, for code that learns which game it has only at run time.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::erased::Position;
use crate::options::Start;
use crate::{
    Board, BySeat, Details, Game, GameKind, Illegal, Move, Options, OptionsError, Outcome, Passing, Score,
    Seat, SetUpError, Snapshot,
};

/// In characters of text notation.
const LONGEST_MOVE: usize = 8;

/// A game of any kind, from its start to the present position. Forced passes are played as they arise.
///
/// ```
/// use arena_games::{AnyGame, Options};
///
/// let mut game = AnyGame::new("reversi".parse()?, &Options::new())?;
/// game.play_text("F5d6 c3")?;
/// assert_eq!(game.moves_text(), "f5 d6 c3");
/// assert_eq!(game.play_text("a1").unwrap_err().to_string(), "move 4 (a1) is illegal: it flips no disc");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct AnyGame {
    start: Arc<Start>,
    position: Box<dyn Position>,
    moves: Vec<(Seat, Move)>,
    /// `moves` in notation, kept as it grows because every `state` message holds it.
    text: String,
    last_landing: Option<[u8; 2]>,
    /// How many passes were forced since the last move that was chosen.
    forced_passes: u8,
    /// The indices in `moves` of the passes that were forced.
    forced_plies: Vec<usize>,
}

/// What is wrong with a list of moves. Moves are numbered from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    #[error("move {number} ({text:?}) is not a move in {game}'s notation")]
    Unreadable { number: usize, text: String, game: GameKind },
    #[error("move {number} ({text}) is illegal: {reason}")]
    Illegal { number: usize, text: String, reason: Illegal },
}

impl AnyGame {
    /// The start of a game. Options that are left out take their defaults.
    pub fn new(kind: GameKind, options: &Options) -> Result<Self, OptionsError> {
        Start::new(kind, options).map(|start| Self::at(Arc::new(start)))
    }

    /// A game of this kind and options that starts from a board, with `turn` to move. If `turn` must pass, that is
    /// done, so [`Self::turn`] may be the other seat. A record cannot hold such a game.
    ///
    /// Ultimate tic-tac-toe needs `active_macro` in `details`. Go starts with no ko, passes or captures.
    ///
    /// ```
    /// use arena_games::{AnyGame, Board, Details, Options, Seat};
    ///
    /// let start = AnyGame::new("tic-tac-toe".parse()?, &Options::new())?;
    /// let board = Board::try_from(vec![vec![1, 1, 0], vec![2, 0, 0], vec![0, 0, 0]])?;
    /// assert_eq!(start.set_up(&board, Seat::Two, &Details::new())?.snapshot().valid_actions.len(), 6);
    /// assert!(start.set_up(&board, Seat::One, &Details::new()).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_up(&self, board: &Board, turn: Seat, details: &Details) -> Result<Self, SetUpError> {
        let position = self.start.position.with_board(board, turn, details).map_err(SetUpError)?;
        let start = Start { kind: self.kind(), options: self.options().clone(), position, is_set_up: true };
        Ok(Self::at(Arc::new(start)))
    }

    fn at(start: Arc<Start>) -> Self {
        let position = start.position.clone();
        let mut game = Self {
            start,
            position,
            moves: Vec::new(),
            text: String::new(),
            last_landing: None,
            forced_passes: 0,
            forced_plies: Vec::new(),
        };
        game.pass_while_forced();
        game
    }

    pub fn kind(&self) -> GameKind {
        self.start.kind
    }

    /// In their normal form, with defaults filled in.
    pub fn options(&self) -> &Options {
        &self.start.options
    }

    /// The present position, if the game is a `G`.
    pub fn position<G: Game>(&self) -> Option<&G> {
        (self.position.as_ref() as &dyn Any).downcast_ref()
    }

    pub fn turn(&self) -> Seat {
        self.position.turn()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    pub fn board(&self) -> Board {
        self.position.board()
    }

    pub fn score(&self) -> Option<BySeat<Score>> {
        self.position.score()
    }

    /// The legal moves but for a pass, as in a `state`.
    pub fn valid_actions(&self) -> Vec<Move> {
        self.position.placements()
    }

    /// The written moves so far, each with who made it.
    pub fn moves(&self) -> &[(Seat, Move)] {
        &self.moves
    }

    /// Whether the move with this index is a pass that was forced.
    #[doc(hidden)]
    pub fn was_forced(&self, ply: usize) -> bool {
        self.forced_plies.contains(&ply)
    }

    /// The written moves in text notation, joined by spaces.
    pub fn moves_text(&self) -> &str {
        &self.text
    }

    pub fn snapshot(&self) -> Snapshot {
        let skipped = (self.forced_passes > 0 && self.outcome().is_none()).then(|| !self.turn());
        Snapshot { last_move: self.last_landing, skipped, ..self.position.snapshot() }
    }

    /// The notation of a move that is on the board, or `pass`.
    pub fn notation(&self, mv: Move) -> String {
        self.position.notation(mv)
    }

    /// Reads one move in text notation, in any letter case. It may be illegal.
    pub fn read_move(&self, text: &str) -> Option<Move> {
        let text = text.to_ascii_lowercase();
        if text == "pass" { Some(Move::PASS) } else { self.position.read_move(&text) }
    }

    /// Splits a word such as `f5d6c3` or `4453` into its first move and the rest.
    #[doc(hidden)]
    pub fn split_move<'a>(&self, word: &'a str) -> Option<(Move, &'a str)> {
        (1..=word.len().min(LONGEST_MOVE)).rev().find_map(|len| {
            let (first, rest) = word.split_at_checked(len)?;
            Some((self.read_move(first)?, rest))
        })
    }

    pub(crate) fn landing(&self, mv: Move) -> [u8; 2] {
        self.position.landing(mv)
    }

    pub fn check(&self, mv: Move) -> Result<(), Illegal> {
        self.position.check(mv)
    }

    /// Plays a move and the forced passes that follow it, or says why it is illegal and changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), Illegal> {
        self.check(mv)?;
        self.last_landing = (!mv.is_pass()).then(|| self.landing(mv));
        self.forced_passes = 0;
        self.push(mv);
        self.pass_while_forced();
        Ok(())
    }

    /// A copy in which this move has been played, made faster than by [`Clone`] and [`Self::play`].
    pub fn after(&self, mv: Move) -> Result<Self, Illegal> {
        // A clone has no room to spare, so the move would have it copied again.
        let mut moves = Vec::with_capacity(self.moves.len() + 1);
        moves.extend_from_slice(&self.moves);
        let text = String::with_capacity(self.text.len() + 1 + LONGEST_MOVE) + &self.text;
        let (start, position, forced_plies) =
            (Arc::clone(&self.start), self.position.clone(), self.forced_plies.clone());
        let mut next = Self { start, position, moves, text, forced_plies, ..*self };
        next.play(mv).map(|()| next)
    }

    /// Plays moves in text notation, with or without spaces or commas between them. A forced pass may be
    /// written or left out. After an error, the moves before the bad one have been played.
    pub fn play_text(&mut self, text: &str) -> Result<(), MoveError> {
        self.play_words(text, false, |_| {})
    }

    /// As [`Self::play_text`], for the moves of a record, which may [go on](Game::reopen) after what the
    /// referee would take as the end. `seen` is shown the game after each move that was not forced.
    #[doc(hidden)]
    pub fn replay_text(&mut self, text: &str, seen: impl FnMut(&Self)) -> Result<(), MoveError> {
        self.play_words(text, true, seen)
    }

    /// The game as it stood after its first `plies` written moves, and any passes that they forced.
    #[must_use]
    pub fn rewound(&self, plies: usize) -> Self {
        let mut game = Self::at(Arc::clone(&self.start));
        while let Some(&(_, mv)) = self.moves.get(game.moves.len()).filter(|_| game.moves.len() < plies) {
            game.reopen();
            game.play(mv).expect("the move was legal when it was first played");
        }
        game
    }

    fn play_words(&mut self, text: &str, loose: bool, mut seen: impl FnMut(&Self)) -> Result<(), MoveError> {
        // Passes that were played as forced, and that the text may still spell out.
        let mut unclaimed = self.forced_passes;
        for mut word in text.split(|c: char| c.is_whitespace() || c == ',') {
            while !word.is_empty() {
                let number = self.moves.len() + 1;
                let (mv, rest) = self.split_move(word).ok_or_else(|| MoveError::Unreadable {
                    number,
                    text: word.chars().take(16).collect(),
                    game: self.kind(),
                })?;
                if mv.is_pass() && unclaimed > 0 {
                    unclaimed -= 1;
                } else {
                    if loose {
                        self.reopen();
                    }
                    let written = &word[..word.len() - rest.len()];
                    self.play(mv).map_err(|reason| MoveError::Illegal {
                        number,
                        text: written.into(),
                        reason,
                    })?;
                    unclaimed = self.forced_passes;
                    seen(self);
                }
                word = rest;
            }
        }
        Ok(())
    }

    fn reopen(&mut self) {
        if self.outcome().is_some() {
            self.position.reopen();
        }
    }

    fn pass_while_forced(&mut self) {
        while self.position.must_pass() {
            let ply = self.moves.len();
            self.push(Move::PASS);
            self.forced_plies.extend(ply..self.moves.len());
            self.forced_passes += 1;
        }
    }

    fn push(&mut self, mv: Move) {
        if !mv.is_pass() || self.kind().about().passing == Passing::Freely {
            if !self.text.is_empty() {
                self.text.push(' ');
            }
            self.text.push_str(&self.position.notation(mv));
            self.moves.push((self.turn(), mv));
        }
        self.position.play_unchecked(mv);
    }
}

/// Two games are equal when they have the same kind, options, start and moves.
impl PartialEq for AnyGame {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind()
            && self.options() == other.options()
            && self.start.position.key() == other.start.position.key()
            && self.moves == other.moves
    }
}

/// Such as `go {"size":9} after D4 F6`.
impl fmt::Display for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind())?;
        if !self.options().is_empty() {
            write!(f, " {}", Value::from(self.options().clone()))?;
        }
        if self.start.is_set_up {
            write!(f, " from a board")?;
        }
        if !self.text.is_empty() {
            write!(f, " after {}", self.text)?;
        }
        Ok(())
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
