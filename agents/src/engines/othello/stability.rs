//! Discs that can never be flipped, which put a ceiling on the other side's score.

use super::board::{Board, INNER_COLUMNS, WIPE_OUT};

const INNER_ROWS: u64 = 0x00ff_ffff_ffff_ff00;
const INNER_SQUARES: u64 = INNER_COLUMNS & INNER_ROWS;

/// Each axis as the shift that steps along it, and the squares that are not at the end of a line along it.
const AXES: [(u32, u64); 4] = [(1, INNER_COLUMNS), (8, INNER_ROWS), (9, INNER_SQUARES), (7, INNER_SQUARES)];

/// A bound on the mover's score that is no more than `alpha`, if the opponent's stable discs show one.
#[inline(always)]
pub(super) fn ceiling(board: Board, alpha: i32) -> Option<i32> {
    let ceiling = |discs: u64| WIPE_OUT - 2 * discs.count_ones() as i32;
    // Most discs can still be flipped, the more so the emptier the board, so it seldom pays to look.
    if ceiling(board.other) + 8 > alpha || alpha < 2 * board.empties() as i32 - 4 {
        return None;
    }
    Some(ceiling(stable(board.other, board.empty()))).filter(|&ceiling| ceiling <= alpha)
}

/// Some of the stable ones among one side's discs. A disc is safe along an axis if it ends the line, if the line is
/// full, or if it touches a stable disc of its own side.
#[inline(always)]
pub(super) fn stable(discs: u64, empty: u64) -> u64 {
    let mut exposed = [0; 4];
    for (axis, (shift, inner)) in AXES.into_iter().enumerate() {
        exposed[axis] = in_line_with(empty, shift, inner);
    }
    let mut stable = 0;
    loop {
        let mut next = discs;
        for (axis, (shift, _)) in AXES.into_iter().enumerate() {
            next &= !exposed[axis] | stable << shift | stable >> shift;
        }
        if next == stable {
            return stable;
        }
        stable = next;
    }
}

/// The `inner` squares that share a line with one of `squares`.
#[inline(always)]
fn in_line_with(squares: u64, shift: u32, inner: u64) -> u64 {
    let (mut higher, mut lower) = (squares, squares);
    let (mut open_higher, mut open_lower) = (inner, inner);
    for shift in [shift, 2 * shift, 4 * shift] {
        higher |= higher << shift & open_higher;
        lower |= lower >> shift & open_lower;
        open_higher &= open_higher << shift;
        open_lower &= open_lower >> shift;
    }
    (higher | lower) & inner
}
