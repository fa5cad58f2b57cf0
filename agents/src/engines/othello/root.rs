//! What is done only for the position that was asked about: ever deeper estimates, and closing in on the score.

use super::board::{Board, NO_SQUARE, Square, WIPE_OUT};
use super::midgame::INFINITY;
use super::moves::Moves;
use super::search::{Found, Search, Stopped};

/// The best move so far is first. It starts empty of knowledge, at depth 0.
pub(super) struct Guess {
    pub moves: Vec<Square>,
    pub value: i32,
    pub depth: u32,
}

impl<C: Moves> Search<'_, C> {
    /// Looks one move further. Where it is stopped, the guess keeps any better move that was found by then. The
    /// first look always finishes.
    pub fn deepen(&mut self, board: Board, guess: &mut Guess) -> Result<(), Stopped> {
        let (depth, mut alpha) = (guess.depth, -INFINITY);
        for nth in 0..guess.moves.len() {
            if depth > 0 {
                self.visit()?;
            }
            let square = guess.moves[nth];
            let child = if square == NO_SQUARE { board.passed() } else { self.cpu.after(board, square) };
            if nth > 0 && depth > 0 && -self.value(child, depth, -alpha - 1, -alpha)? <= alpha {
                continue;
            }
            let value = -self.value(child, depth, -INFINITY, -alpha)?;
            if value > alpha {
                guess.moves[..=nth].rotate_right(1);
                (alpha, guess.value, guess.depth) = (value, value, depth + 1);
            }
        }
        Ok(())
    }
}

/// What is proven: the score lies within `lower..=upper`.
pub(super) struct Bounds {
    pub lower: i32,
    pub upper: i32,
    /// A move that makes sure of `lower`; `None` while any would.
    pub best: Option<Square>,
}

/// Asks `prove` about one `alpha` after another, until the score is exact or it is stopped. A good guess saves time.
pub(super) fn close_in(guess: i32, mut prove: impl FnMut(i32) -> Found) -> Bounds {
    let mut bounds = Bounds { lower: -WIPE_OUT, upper: WIPE_OUT, best: None };
    let mut score = guess & !1;
    while bounds.lower < bounds.upper {
        // Scores are even, so this asks whether the score is at least the guess, or better than is proven.
        let alpha = score.clamp(bounds.lower + 2, bounds.upper) - 1;
        let Ok((bound, square)) = prove(alpha) else { break };
        score = bound;
        if score > alpha {
            (bounds.lower, bounds.best) = (score, Some(square));
        } else {
            bounds.upper = score;
        }
    }
    bounds
}
