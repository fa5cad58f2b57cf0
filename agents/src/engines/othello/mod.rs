//! Othello's engine: estimates by a trained evaluation, and near the end an exact solver that they guide.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod board;
mod children;
mod endgame;
mod evaluation;
mod last_squares;
mod midgame;
mod moves;
mod patterns;
mod root;
mod search;
mod stability;
mod table;
mod team;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "train"))]
pub mod training;

use std::num::NonZeroUsize;

use arena_games::Game;
use arena_games::othello::Othello;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use self::board::{Board, NO_SQUARE, as_move, squares};
use self::evaluation::{DISC, Evaluation};
use self::moves::Moves;
use self::root::{Bounds, Guess, close_in};
use self::search::{Search, Stopped, Tables};
use self::team::{FEWEST_EMPTIES_SHARED, Member};
use super::cpu::with_best_cpu;
use super::crew::Crew;
use super::{Engine, Finding, Value};
use crate::solution::Solve;
use crate::{Effort, Rng, Solution, Turn};

/// What a search is for.
#[derive(Clone, Copy)]
struct Purpose {
    /// Estimates give way to the solver once they reach within this many moves of the end.
    left_to_solver: u32,
    /// The solver's table grows to suit at most this many empty squares.
    most_empties: u32,
    threads: NonZeroUsize,
}

/// A player may run out of time before the proof, so it wants a deep estimate to fall back on. Many play at once.
const PLAYING: Purpose = Purpose { left_to_solver: 8, most_empties: 23, threads: NonZeroUsize::MIN };

const SOLVING: Purpose = Purpose { left_to_solver: 12, most_empties: 26, threads: NonZeroUsize::MIN };

pub(crate) struct OthelloEngine {
    purpose: Purpose,
    tables: Tables,
    rng: Rng,
}

impl OthelloEngine {
    pub fn new(seed: u64) -> Self {
        Self { purpose: PLAYING, tables: Tables::new(), rng: Rng::seed_from_u64(seed) }
    }

    pub fn solver(threads: NonZeroUsize) -> Solve<Othello> {
        let mut engine = Self { purpose: Purpose { threads, ..SOLVING }, ..Self::new(0) };
        Box::new(move |position, effort| {
            let board = Board::of(position);
            if position.outcome().is_some() {
                return Some(Solution { score: board.final_score(), best: None });
            }
            let (guess, bounds) = with_best_cpu!(cpu => engine.examine(cpu, board, effort));
            let Bounds { lower, best, .. } = bounds.filter(|bounds| bounds.lower == bounds.upper)?;
            Some(Solution { score: lower, best: Some(as_move(best.unwrap_or(guess.moves[0]))) })
        })
    }

    /// For a game that is not over. There are no bounds where the effort ran out before the solver's turn.
    fn examine(&mut self, cpu: impl Moves, board: Board, effort: &Effort) -> (Guess, Option<Bounds>) {
        let mut guess = Guess { moves: squares(cpu.moves(board)).collect(), value: 0, depth: 0 };
        if guess.moves.is_empty() {
            guess.moves.push(NO_SQUARE);
        }
        guess.moves.shuffle(&mut self.rng);
        self.tables.grow_older();
        while guess.depth == 0 || guess.depth + self.purpose.left_to_solver < board.empties() {
            self.tables.make_room_to_estimate(guess.depth + 3);
            let mut search = Search::new(cpu, Evaluation::trained(), &self.tables, effort);
            if search.deepen(board, &mut guess).is_err() {
                return (guess, None);
            }
        }
        self.tables.make_room_to_solve(board.empties().min(self.purpose.most_empties));
        let nearest_even = (guess.value + DISC).div_euclid(DISC);
        let bounds = close_in(nearest_even, |alpha| {
            let prove = |crew: Option<&Crew>| {
                let mut search = Search::new(cpu, Evaluation::trained(), &self.tables, effort);
                search.member = crew.map(Member::of);
                search.prove(board, alpha)
            };
            if self.purpose.threads.get() == 1 || board.empties() <= FEWEST_EMPTIES_SHARED {
                return prove(None);
            }
            Crew::run(self.purpose.threads, |crew| prove(Some(crew)).ok()).ok_or(Stopped)
        });
        (guess, Some(bounds))
    }
}

impl Engine<Othello> for OthelloEngine {
    fn search(&mut self, turn: &Turn<Othello>, effort: &Effort) -> Finding {
        let board = Board::of(turn.position);
        let (guess, bounds) = with_best_cpu!(cpu => self.examine(cpu, board, effort));
        let (mut best, mut depth) = (guess.moves[0], guess.depth);
        let mut score = f64::from(guess.value) / f64::from(DISC);
        let mut exact = false;
        if let Some(Bounds { lower, upper, best: proven }) = bounds {
            exact = lower == upper;
            // An unfinished proof still counts where its move wins, or does as well as the guess promised.
            if exact || lower > 0 || f64::from(lower) >= score {
                best = proven.unwrap_or(best);
            }
            score = score.clamp(lower.into(), upper.into());
        }
        let value = if exact {
            depth = board.empties();
            Value::solved(score as i32)
        } else {
            Value { result: expected_result(score, board.empties()), score: Some(score), exact }
        };
        Finding { best: as_move(best), value, depth, values: Vec::new() }
    }
}

/// The more of the game is left, the less sure a lead is. Only arithmetic that is the same on every machine is used.
fn expected_result(lead: f64, empties: u32) -> f64 {
    let doubt = 2.0 + f64::from(empties) / 5.0;
    lead / (lead * lead + doubt * doubt).sqrt()
}
