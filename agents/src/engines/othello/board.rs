//! A position as the search sees it: two bitboards, with square `8 * y + x` as in the rules.

use arena_games::othello::Othello;
use arena_games::{Game, Move};

pub(super) type Square = u8;

/// Stands for a pass, or for no move at all.
pub(super) const NO_SQUARE: Square = 64;

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
pub(super) const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// The highest score: every square.
pub(super) const WIPE_OUT: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    /// The mover's discs.
    pub own: u64,
    pub other: u64,
}

impl Board {
    pub fn of(position: &Othello) -> Self {
        Self { own: position.discs(position.turn()), other: position.discs(!position.turn()) }
    }

    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub fn empties(self) -> u32 {
        self.empty().count_ones()
    }

    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    #[inline(always)]
    pub fn played(self, square: Square, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own | flips | 1 << square }
    }

    /// The mover's margin if the game ends here, with the empty squares going to the winner. It is always even.
    #[inline(always)]
    pub fn final_score(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }
}

/// The squares of a bitboard, lowest first.
#[inline(always)]
pub(super) fn squares(mut set: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| set.trailing_zeros() as Square)?;
        set &= set - 1;
        Some(square)
    })
}

pub(super) fn as_move(square: Square) -> Move {
    if square == NO_SQUARE { Move::PASS } else { Move::at(square % 8, square / 8) }
}
