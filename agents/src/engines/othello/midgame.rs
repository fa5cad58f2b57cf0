//! Estimates: a principal variation search to a fixed depth, on the evaluation's scale.

use super::board::{Board, CORNERS, NO_SQUARE, WIPE_OUT, squares};
use super::children::{Children, freedom, hint_first};
use super::evaluation::DISC;
use super::moves::Moves;
use super::search::{Found, Search, Stopped};
use super::table::{Entry, Key};

/// Beyond every estimate.
pub(super) const INFINITY: i32 = DISC * WIPE_OUT + 1;

// How far from the window a shallow search must land to stand in for a deep one, and how much further for each move
// that it leaves out.
const CUT_MARGIN: i32 = 24;
const CUT_MARGIN_FOR_EACH_MOVE: i32 = 2;

const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;

impl<C: Moves> Search<'_, C> {
    /// As [`Self::estimate`], where the move is not wanted. A pass takes no depth.
    #[inline(always)]
    pub fn value(&mut self, board: Board, depth: u32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        Ok(match depth {
            0 => self.evaluate(board),
            1 => self.glance(board, alpha, beta),
            _ => self.estimate(board, depth, alpha, beta)?.0,
        })
    }

    #[inline(always)]
    fn evaluate(&mut self, board: Board) -> i32 {
        self.nodes += 1;
        self.evaluation.of(self.cpu, board)
    }

    /// One move deep, where the table and careful ordering cost more than they save.
    fn glance(&mut self, board: Board, alpha: i32, beta: i32) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || {
                self.nodes += 1;
                let moves = self.cpu.moves(board);
                if moves == 0 {
                    let is_over = self.cpu.moves(board.passed()) == 0;
                    return if is_over {
                        DISC * board.final_score()
                    } else {
                        -self.glance(board.passed(), -beta, -alpha)
                    };
                }
                let mut best = -INFINITY;
                for group in [CORNERS, !(CORNERS | BESIDE_CORNERS), BESIDE_CORNERS] {
                    for square in squares(moves & group) {
                        best = best.max(-self.evaluate(self.cpu.after(board, square)));
                        if best >= beta {
                            return best;
                        }
                    }
                }
                best
            },
        )
    }

    /// `depth` is at least 1.
    pub fn estimate(&mut self, board: Board, depth: u32, alpha: i32, beta: i32) -> Found {
        self.cpu.run(
            #[inline(always)]
            || {
                self.visit()?;
                let moves = self.cpu.moves(board);
                if moves == 0 {
                    if self.cpu.moves(board.passed()) == 0 {
                        return Ok((DISC * board.final_score(), NO_SQUARE));
                    }
                    return Ok((-self.value(board.passed(), depth, -beta, -alpha)?, NO_SQUARE));
                }
                let key = Key::of(board);
                let known = self.tables.estimates.get(key);
                if let Some(entry) = known
                    && (u32::from(entry.depth) == depth || self.selective && u32::from(entry.depth) > depth)
                    && let Some(value) = entry.settles(alpha, beta)
                {
                    return Ok((value, entry.best));
                }
                if self.selective
                    && beta == alpha + 1
                    && let Some(value) = self.probable_cut(board, depth, alpha)?
                {
                    return Ok((value, NO_SQUARE));
                }

                let (mut best, mut best_square) = (-INFINITY, NO_SQUARE);
                let mut children = Children::new();
                'moves: for moves in hint_first(moves, known.map_or(NO_SQUARE, |entry| entry.best)) {
                    children.add(self.cpu, board, moves);
                    self.rank_to_estimate(&mut children, depth)?;
                    while let Some(child) = children.take_best() {
                        let floor = alpha.max(best);
                        let ceiling = if best_square == NO_SQUARE { beta } else { floor + 1 };
                        let mut value = -self.value(child.board, depth - 1, -ceiling, -floor)?;
                        if (ceiling..beta).contains(&value) && depth > 1 {
                            value = -self.value(child.board, depth - 1, -beta, -floor)?;
                        }
                        if value > best {
                            (best, best_square) = (value, child.square);
                        }
                        if best >= beta {
                            break 'moves;
                        }
                    }
                }
                self.tables.estimates.put(key, Entry::new(best, alpha, beta, best_square, depth));
                Ok((best, best_square))
            },
        )
    }

    #[inline(always)]
    fn rank_to_estimate(&mut self, children: &mut Children, depth: u32) -> Result<(), Stopped> {
        if children.0.len() > 1 {
            for child in &mut children.0 {
                child.rank = DISC * freedom(self.cpu.moves(child.board));
                if depth > 2 {
                    child.rank += self.value(child.board, (depth - 3) / 4, -INFINITY, INFINITY)?;
                }
            }
        }
        Ok(())
    }

    /// Buro's ProbCut: where a shallow search lands far from the window, the deep one is taken to do so too.
    #[inline(always)]
    fn probable_cut(&mut self, board: Board, depth: u32, alpha: i32) -> Result<Option<i32>, Stopped> {
        if depth < 3 {
            return Ok(None);
        }
        let shallow = depth / 4 * 2 + depth % 2;
        let margin = CUT_MARGIN + CUT_MARGIN_FOR_EACH_MOVE * (depth - shallow) as i32;
        let (guess, high, low) = (self.evaluate(board), alpha + margin, alpha - margin);
        if guess > alpha && high < INFINITY && self.value(board, shallow, high, high + 1)? > high {
            return Ok(Some(alpha + 1));
        }
        let is_low = guess <= alpha && low > -INFINITY && self.value(board, shallow, low, low + 1)? <= low;
        Ok(is_low.then_some(alpha))
    }
}
