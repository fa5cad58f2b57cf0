//! The exact solver. Every search has a null window: it asks only whether the mover's score is above `alpha`, and
//! returns a lower bound if so and an upper bound if not. The fewer squares are empty, the less it spends on a node.

use super::board::{Board, CORNERS, NO_SQUARE, Square, squares};
use super::children::{Child, Children, freedom, hint_first};
use super::evaluation::DISC;
use super::last_squares::{NO_SCORE, odd_quarters};
use super::midgame::INFINITY;
use super::moves::Moves;
use super::search::{Found, Search, Stopped};
use super::stability;
use super::table::{Entry, Key};
use super::team::FEWEST_EMPTIES_SHARED;
use crate::engines::cpu::prefetch;

// The number of empty squares from which each means pays for itself.
const FASTEST_FIRST_FROM: u32 = 6;
const TABLE_FROM: u32 = 8;
const LOOK_UP_CHILDREN_FROM: u32 = 11;
const EVALUATE_FROM: u32 = 11;
const HINT_BY_ESTIMATE_FROM: u32 = 14;
const SEARCH_TO_RANK_FROM: u32 = 16;

/// An estimate that stopped further than this from the end gives no hint.
const HINT_HORIZON: u32 = 16;

// What each thing weighs in a move's rank, on the evaluation's scale.
const REPLY: i32 = 16;
const REPLY_AFTER_SEARCH: i32 = 12;
const ODD_QUARTER: i32 = 6;
const CORNER: i32 = 6;

// A search that ranks moves does not tell apart those that are more discs than this above or below `alpha`.
const WELL_ABOVE: i32 = 12;
const WELL_BELOW: i32 = 8;

impl<C: Moves> Search<'_, C> {
    #[inline(always)]
    fn bound(&mut self, board: Board, empties: u32, alpha: i32) -> Result<i32, Stopped> {
        Ok(match empties {
            4..TABLE_FROM => self.bound_near_end(board, empties, alpha),
            _ => self.prove(board, alpha)?.0,
        })
    }

    #[inline(always)]
    fn bound_near_end(&mut self, board: Board, empties: u32, alpha: i32) -> i32 {
        if let Some(ceiling) = stability::ceiling(board, alpha) {
            ceiling
        } else if empties == 4 {
            self.last_four(board, alpha)
        } else {
            self.without_table(board, empties, alpha)
        }
    }

    fn without_table(&mut self, board: Board, empties: u32, alpha: i32) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || {
                self.nodes += 1;
                let moves = self.cpu.moves(board);
                if moves == 0 {
                    let is_over = self.cpu.moves(board.passed()) == 0;
                    return if is_over {
                        board.final_score()
                    } else {
                        -self.without_table(board.passed(), empties, -alpha - 1)
                    };
                }
                let odd = odd_quarters(board.empty());
                let mut best = NO_SCORE;
                if empties < FASTEST_FIRST_FROM {
                    for group in [odd & CORNERS, odd & !CORNERS, !odd & CORNERS, !odd & !CORNERS] {
                        for square in squares(moves & group) {
                            let child = self.cpu.after(board, square);
                            best = best.max(-self.bound_near_end(child, empties - 1, -alpha - 1));
                            if best > alpha {
                                return best;
                            }
                        }
                    }
                    return best;
                }
                let mut children = Children::new();
                children.add(self.cpu, board, moves);
                for child in &mut children.0 {
                    child.rank = self.quick_rank(child, odd);
                }
                while best <= alpha
                    && let Some(child) = children.take_best()
                {
                    best = best.max(-self.bound_near_end(child.board, empties - 1, -alpha - 1));
                }
                best
            },
        )
    }

    /// Fastest first, then by parity.
    #[inline(always)]
    fn quick_rank(&self, child: &Child, odd: u64) -> i32 {
        let is_in = |squares: u64| (squares >> child.square & 1) as i32;
        REPLY * freedom(self.cpu.moves(child.board)) - ODD_QUARTER * is_in(odd) - CORNER * is_in(CORNERS)
    }

    pub fn prove(&mut self, board: Board, alpha: i32) -> Found {
        self.cpu.run(
            #[inline(always)]
            || {
                self.visit()?;
                let (moves, empties) = (self.cpu.moves(board), board.empties());
                if moves == 0 {
                    if self.cpu.moves(board.passed()) == 0 {
                        return Ok((board.final_score(), NO_SQUARE));
                    }
                    return Ok((-self.bound(board.passed(), empties, -alpha - 1)?, NO_SQUARE));
                }
                if let Some(ceiling) = stability::ceiling(board, alpha) {
                    return Ok((ceiling, NO_SQUARE));
                }
                let key = Key::of(board);
                let known = self.tables.proofs.get(key);
                if let Some(entry) = known
                    && let Some(score) = entry.settles(alpha, alpha + 1)
                {
                    return Ok((score, entry.best));
                }
                let mut hint = known.map_or(NO_SQUARE, |entry| entry.best);
                if hint == NO_SQUARE && empties >= HINT_BY_ESTIMATE_FROM {
                    hint = self.estimated_cut(key, empties, alpha).unwrap_or(NO_SQUARE);
                }
                let (score, best) = if empties >= FEWEST_EMPTIES_SHARED && self.member.is_some() {
                    self.try_moves_together(board, hint_first(moves, hint), alpha)?
                } else {
                    self.try_moves::<false>(board, hint_first(moves, hint), alpha)?
                };
                let best = if score > alpha { best } else { NO_SQUARE };
                self.tables.proofs.put(key, Entry::new(score, alpha, alpha + 1, best, empties));
                Ok((score, best))
            },
        )
    }

    /// A move that a deep estimate found good enough.
    #[inline(always)]
    fn estimated_cut(&self, key: Key, empties: u32, alpha: i32) -> Option<Square> {
        let entry = self.tables.estimates.get(key)?;
        let is_deep = u32::from(entry.depth) + HINT_HORIZON >= empties;
        (is_deep && i32::from(entry.lower) > DISC * alpha).then_some(entry.best)
    }

    #[inline(always)]
    pub fn try_moves<const SHARED: bool>(&mut self, board: Board, moves: [u64; 2], alpha: i32) -> Found {
        let (empties, mut best) = (board.empties(), NO_SCORE);
        let mut children = Children::new();
        for moves in moves {
            children.add(self.cpu, board, moves);
            if empties > TABLE_FROM {
                for child in &children.0 {
                    prefetch(self.tables.proofs.bucket(Key::of(child.board)));
                }
            }
            if empties >= LOOK_UP_CHILDREN_FROM
                && let Some(found) = self.known_cut(&children, alpha)
            {
                return Ok(found);
            }
            if children.0.len() > 1 {
                self.rank_to_prove(board, &mut children, alpha)?;
            }
            while let Some(child) =
                if SHARED { self.take_free(&mut children, best == NO_SCORE) } else { children.take_best() }
            {
                let reply = if SHARED {
                    self.prove_marked(child.board, -alpha - 1)?
                } else {
                    self.bound(child.board, empties - 1, -alpha - 1)?
                };
                best = best.max(-reply);
                if best > alpha {
                    return Ok((best, child.square));
                }
            }
        }
        Ok((best, NO_SQUARE))
    }

    /// A move that the table already shows to be good enough.
    #[inline(always)]
    fn known_cut(&self, children: &Children, alpha: i32) -> Option<(i32, Square)> {
        children.0.iter().find_map(|child| {
            let score = -i32::from(self.tables.proofs.get(Key::of(child.board))?.upper);
            (score > alpha).then_some((score, child.square))
        })
    }

    /// Far from the end, a wrong first move is so dear that it pays to ask the evaluation, and then a search.
    #[inline(always)]
    fn rank_to_prove(&mut self, board: Board, children: &mut Children, alpha: i32) -> Result<(), Stopped> {
        let (empties, odd) = (board.empties(), odd_quarters(board.empty()));
        let depth = (empties + 3).saturating_sub(SEARCH_TO_RANK_FROM) / 3;
        let reply = if depth == 0 { REPLY } else { REPLY_AFTER_SEARCH };
        let low = (-DISC * (alpha + WELL_ABOVE)).max(-INFINITY);
        let high = (-DISC * (alpha - WELL_BELOW)).min(INFINITY);
        for child in &mut children.0 {
            child.rank = if empties < EVALUATE_FROM {
                self.quick_rank(child, odd)
            } else {
                reply * freedom(self.cpu.moves(child.board)) + self.value(child.board, depth, low, high)?
            };
        }
        Ok(())
    }
}
