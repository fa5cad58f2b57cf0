use std::cmp::Ordering;

use rand::Rng;
use rand::seq::IteratorRandom;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Board, BySeat, Details, Move, Score, Seat};

/// A position of a two-player game, which knows the rules.
///
/// The turn changes with every move: a player who cannot place a piece has the one legal move
/// [`Move::PASS`]. The referee plays such a pass itself, so agents meet it only in their searches.
///
/// It is implemented only in this crate, where the games are registered.
pub trait Game: Clone + Send + Sync + 'static {
    const ABOUT: About;

    /// What `--option` and the hello's `options` set.
    type Options: Serialize + DeserializeOwned + JsonSchema;

    /// The starting position, or what is wrong with the options.
    fn new(options: &Self::Options) -> Result<Self, String>;

    fn turn(&self) -> Seat;

    /// `None` while the game goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// Ordered by y and then x, with a pass last. Empty exactly when the game is over.
    fn legal_moves(&self) -> impl Iterator<Item = Move>;

    /// Why a move is illegal, if it is. It is asked only while the game goes on, and only of moves with
    /// the game's number of fields, or of a pass in a game that has passes.
    fn objection(&self, mv: Move) -> Option<Illegal>;

    /// Plays a move that is known to be legal. Any other may panic or spoil the position.
    fn play_unchecked(&mut self, mv: Move);

    /// A hash for transposition tables, which is the same on every machine.
    fn key(&self) -> u64;

    fn board(&self) -> Board;

    /// The players' points, in a game that counts any.
    fn score(&self) -> Option<BySeat<Score>> {
        None
    }

    /// The game's own fields of a `state` message.
    fn details(&self) -> Details {
        Details::new()
    }

    /// The `[x, y]` on which the piece of this legal move, which is no pass, would land.
    fn landing(&self, mv: Move) -> [u8; 2] {
        [mv.x(), mv.y()]
    }

    /// The text notation of a move on the board, which is no pass. By default `a1` is the top left.
    fn write_move(&self, mv: Move) -> String {
        let mut text = String::with_capacity(4);
        text.push(char::from(b'a' + mv.x()));
        text.push_str(itoa::Buffer::new().format(mv.y() + 1));
        text
    }

    /// Reads what [`Self::write_move`] writes, given in lower case. The move may be illegal.
    fn read_move(&self, text: &str) -> Option<Move> {
        let (column, row) = letter_and_number(text)?;
        Some(Move::at(column, row.checked_sub(1)?))
    }

    /// The position with this board and side to move under the same options, or why play cannot lead to it.
    /// `details` are fields of a `state`, for what a board does not tell. It is asked only of a board that has the
    /// game's size and holds nothing but pieces.
    fn with_board(&self, _board: &Board, _turn: Seat, _details: &Details) -> Result<Self, String> {
        Err(format!("{} cannot start from a board, only from its moves", Self::ABOUT.name))
    }

    /// Lets a finished game go on where records of it sometimes do, as Go's do after two passes.
    #[doc(hidden)]
    fn reopen(&mut self) {}

    /// One of the legal moves, each as likely as any other; `None` when the game is over.
    fn random_move(&self, rng: &mut impl Rng) -> Option<Move> {
        self.legal_moves().choose(rng)
    }

    /// Says why a move is illegal, if it is.
    fn check(&self, mv: Move) -> Result<(), Illegal> {
        if self.outcome().is_some() {
            Err(Illegal::GAME_OVER)
        } else if mv.is_pass() && Self::ABOUT.passing == Passing::Never {
            Err(Illegal::NO_PASSING)
        } else if !mv.is_pass() && mv.fields().len() != Self::ABOUT.action_fields.len() {
            Err(Illegal::OTHER_GAME)
        } else {
            self.objection(mv).map_or(Ok(()), Err)
        }
    }

    /// Plays a move, or says why it is illegal and changes nothing.
    fn play(&mut self, mv: Move) -> Result<(), Illegal> {
        self.check(mv).map(|()| self.play_unchecked(mv))
    }

    /// The position after a move that is known to be legal.
    #[must_use]
    fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play_unchecked(mv);
        next
    }

    /// The text notation of a move on the board, or `pass`.
    fn notation(&self, mv: Move) -> String {
        if mv.is_pass() { "pass".to_owned() } else { self.write_move(mv) }
    }
}

/// Splits `f5` into 5 (for the letter) and 5.
pub(crate) fn letter_and_number(text: &str) -> Option<(u8, u8)> {
    match text.as_bytes() {
        [letter @ b'a'..=b'z', b'0'..=b'9', ..] => Some((letter - b'a', text[1..].parse().ok()?)),
        _ => None,
    }
}

/// The fixed facts of a game.
#[derive(Debug)]
#[non_exhaustive]
pub struct About {
    /// As in messages, records and commands: `connect-four`.
    pub name: &'static str,
    /// For people: `Connect Four`.
    pub title: &'static str,
    /// Other names that people type. Letter case and punctuation never matter.
    pub aliases: &'static [&'static str],
    pub sides: BySeat<&'static str>,
    /// The names that a move's fields have in a `move` message.
    pub action_fields: &'static [&'static str],
    pub passing: Passing,
}

/// When a player may pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passing {
    Never,
    /// Only with no other move. Such a pass is left out of the notation.
    WhenForced,
    /// At any turn. Every pass is written.
    Freely,
}

/// The options of a game that has none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NoOptions {}

/// How a game ended by its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win(Seat),
    Draw,
}

impl Outcome {
    pub fn winner(self) -> Option<Seat> {
        match self {
            Self::Win(seat) => Some(seat),
            Self::Draw => None,
        }
    }

    /// A win for whoever has more.
    pub fn by_points<T: PartialOrd>(points: BySeat<T>) -> Self {
        match points.0.partial_cmp(&points.1) {
            Some(Ordering::Greater) => Self::Win(Seat::One),
            Some(Ordering::Less) => Self::Win(Seat::Two),
            _ => Self::Draw,
        }
    }
}

/// Why a move is illegal, worded to follow "f5 is illegal: ".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub &'static str);

impl Illegal {
    pub const OFF_BOARD: Self = Self("it is off the board");
    pub const OCCUPIED: Self = Self("there is already a piece there");
}

/// The causes in the native games.
#[doc(hidden)]
impl Illegal {
    pub const GAME_OVER: Self = Self("the game is over");
    pub const NO_PASSING: Self = Self("this game has no passing");
    pub const OTHER_GAME: Self = Self("it is a move of another game");
    pub const FULL_COLUMN: Self = Self("the column is full");
    pub const NO_FLIP: Self = Self("it flips no disc");
    pub const NEEDLESS_PASS: Self = Self("a player who can move may not pass");
    pub const CLOSED_SUB_BOARD: Self = Self("that sub-board is closed");
    pub const OTHER_SUB_BOARD: Self = Self("it is not in the active sub-board");
    pub const SUICIDE: Self = Self("it is suicide");
    pub const KO: Self = Self("it retakes the ko at once");
    pub const SUPERKO: Self = Self("it repeats an earlier position (superko)");
}
