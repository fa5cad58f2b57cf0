//! Bounds a score without a search, by a plan for the opponent: to answer each move in the cell above it.
//!
//! In a column with an even number of empty cells, that gives the mover the odd rows and the opponent the even ones.
//! The other columns are taken in pairs: a move in one is answered in the other, which leaves both even. The mover
//! is granted the playable cell of both. If those cells make the mover no line, the mover cannot win.

use super::board::{BOTTOM_ROW, Board, CELLS, COLUMN, STRIDE, has_line};
use crate::knowledge::ODD_ROWS;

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

#[cfg(test)]
mod tests {
    use arena_games::Game;
    use arena_games::connect_four::ConnectFour;
    use rand::SeedableRng;
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::Rng;

    /// Whether the mover can score `threshold` or more.
    fn reaches(position: &ConnectFour, threshold: i32) -> bool {
        match position.outcome() {
            Some(end) => {
                threshold <= end.winner().map_or(0, |seat| position.pieces(seat).count_ones() as i32 - 22)
            }
            None => position.legal_moves().any(|mv| !reaches(&position.after(mv), 1 - threshold)),
        }
    }

    #[test]
    fn no_play_beats_the_ceiling() {
        let rng = &mut Rng::seed_from_u64(1);
        let mut bounded = [0; 2];
        for _ in 0..1000 {
            let mut position = ConnectFour::default();
            while let Some(next) = position
                .legal_moves()
                .map(|mv| position.after(mv))
                .filter(|next| next.outcome().is_none() && !Board::of(next).can_win())
                .choose(rng)
            {
                position = next;
                let board = Board::of(&position);
                if let Some(ceiling) = ceiling(board).filter(|_| board.empty_cells() <= 14) {
                    assert!(!reaches(&position, ceiling + 1), "{position:?}");
                    bounded[board.empty_cells() as usize % 2] += 1;
                }
            }
        }
        assert!(bounded.iter().all(|&count| count > 100), "{bounded:?}");
    }
}
