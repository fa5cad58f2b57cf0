//! Moves and flips, at which the search spends most of its time. This is the portable way; `avx2` has the other.

use std::array::from_fn;

use arena_games::othello::Othello;
use arena_games::{BySeat, Seat};

use super::board::{Board, Square};
use super::patterns::Numbers;
use crate::engines::cpu::{Cpu, Portable};

pub(super) trait Moves: Cpu {
    /// The squares on which the mover may play.
    fn moves(self, board: Board) -> u64;

    /// The discs that a move on this empty square flips: none where it is illegal.
    fn flips(self, board: Board, square: Square) -> u64;

    #[inline(always)]
    fn sum(self, a: &Numbers, b: &Numbers) -> Numbers {
        Numbers(from_fn(|vector| from_fn(|word| a.0[vector][word] + b.0[vector][word])))
    }

    #[inline(always)]
    fn after(self, board: Board, square: Square) -> Board {
        board.played(square, self.flips(board, square))
    }
}

/// The squares in line with one square, along the axes that shifts of 1, 8, 9 and 7 bits follow.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Rays {
    pub higher: [u64; 4],
    pub lower: [u64; 4],
}

#[inline(always)]
pub(super) fn rays(square: Square) -> &'static Rays {
    const fn ray(square: usize, dx: i32, dy: i32) -> u64 {
        let (x, y) = (square as i32 % 8 + dx, square as i32 / 8 + dy);
        let next = 8 * y + x;
        if matches!((x, y), (0..8, 0..8)) { 1 << next | ray(next as usize, dx, dy) } else { 0 }
    }
    static RAYS: [Rays; 64] = {
        let mut rays = [Rays { higher: [0; 4], lower: [0; 4] }; 64];
        let mut at = 0;
        while at < 64 {
            rays[at].higher = [ray(at, 1, 0), ray(at, 0, 1), ray(at, 1, 1), ray(at, -1, 1)];
            rays[at].lower = [ray(at, -1, 0), ray(at, 0, -1), ray(at, -1, -1), ray(at, 1, -1)];
            at += 1;
        }
        rays
    };
    &RAYS[usize::from(square % 64)]
}

impl Moves for Portable {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        let position = Othello::from_discs(BySeat(board.own, board.other), Seat::One);
        position.map_or(0, |position| position.placements(Seat::One))
    }

    /// Along each ray, the first square that is not the opponent's must be the mover's.
    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let Rays { higher, lower } = rays(square);
        let mut flips = 0;
        for ray in higher {
            let stops = ray & !board.other;
            let anchor = stops & stops.wrapping_neg() & board.own;
            flips |= ray & anchor.saturating_sub(1);
        }
        for ray in lower {
            let anchor = 1 << (ray & !board.other | 1).ilog2() & ray & board.own;
            flips |= ray & (anchor << 1).wrapping_neg();
        }
        flips
    }
}
