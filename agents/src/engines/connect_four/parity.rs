//! Bounds a score without a search, by a plan for the opponent: to answer each move in the cell above it.
//!
//! In a column with an even number of empty cells, that gives the mover the odd rows and the opponent the even ones.
//! The other columns are taken in pairs: a move in one is answered in the other, which leaves both even. The mover
//! is granted the playable cell of both. If those cells make the mover no line, the mover cannot win.

use super::board::{BOTTOM_ROW, Board, CELLS, COLUMN, ODD_ROWS, STRIDE, has_line};

/// The most that the mover can score, if the plan holds.
#[inline(always)]
pub(super) fn ceiling(board: Board) -> Option<i32> {
    let (empty, playable) = (CELLS ^ board.occupied, board.playable());
    let mut odd_rows = ODD_ROWS;
    if board.empty_cells() % 2 == 1 {
        // One column has no partner, so the plan needs a column in which the opponent wins before it is full: one
        // with a threat on an odd row. There the two change rows.
        let threats = board.dangers & ODD_ROWS & !playable;
        if threats == 0 {
            return None;
        }
        odd_rows ^= COLUMN << (threats.trailing_zeros() / STRIDE * STRIDE);
    }
    let granted = empty & odd_rows | playable;
    // The game ends at the lowest threat that falls to the opponent, so nobody gets the cells above it.
    let stops = board.dangers & !granted | BOTTOM_ROW << 6;
    let reached = (stops ^ (stops - BOTTOM_ROW)) & CELLS;
    if has_line(board.own | granted & reached) {
        None
    } else if has_line(CELLS & !(board.own | granted)) {
        Some(-1 - (CELLS ^ reached).count_ones() as i32 / 2)
    } else {
        Some(0)
    }
}
