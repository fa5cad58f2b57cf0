//! Games against itself, and what each of their positions turned out to be worth.

use arena_games::othello::Othello;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::engines::othello::board::{Board, Square, squares};
use crate::engines::othello::evaluation::{DISC, Evaluation};
use crate::engines::othello::midgame::INFINITY;
use crate::engines::othello::moves::Moves;
use crate::engines::othello::root::close_in;
use crate::engines::othello::search::{Search, Tables};
use crate::{Clock, Effort, Rng};

/// A search values bad positions as well as good ones, so games begin with up to this many random moves, and have
/// one in so many later.
const RANDOM_OPENING: u32 = 14;
const MOVES_FOR_EACH_SLIP: u32 = 12;

/// How far a position's label follows the next one's, rather than its own search: the λ of TD(λ).
const HINDSIGHT: f32 = 0.7;

/// With fewer empty squares, nothing asks the evaluation.
const FEWEST_EMPTIES: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub board: Board,
    /// The mover's final score, in discs.
    pub label: f32,
}

pub(super) struct SelfPlay<'a, C> {
    pub cpu: C,
    pub evaluation: Evaluation<'a>,
    pub depth: u32,
    /// Positions with at most this many empty squares are solved.
    pub solved_from: u32,
}

impl<C: Moves> SelfPlay<'_, C> {
    pub fn samples(&self, games: u32, rng: &mut Rng) -> Vec<Sample> {
        let (mut tables, effort) = (Tables::new(), Effort::new(&Clock::default()));
        tables.make_room_to_estimate(self.depth + 4);
        tables.make_room_to_solve(self.solved_from + 2);
        let mut samples = Vec::new();
        for _ in 0..games {
            tables.grow_older();
            let mut search = Search::new(self.cpu, self.evaluation, &tables, &effort);
            search.selective = false;
            let opening = rng.random_range(0..=RANDOM_OPENING);
            self.play_on(Board::of(&Othello::default()), opening, &mut search, rng, &mut samples);
        }
        samples
    }

    /// Plays to the end, and returns the label of `board`.
    fn play_on(
        &self,
        board: Board,
        opening: u32,
        search: &mut Search<C>,
        rng: &mut Rng,
        samples: &mut Vec<Sample>,
    ) -> f32 {
        let mut moves: Vec<_> = squares(self.cpu.moves(board)).collect();
        if moves.is_empty() {
            if self.cpu.moves(board.passed()) == 0 {
                return board.final_score() as f32;
            }
            return -self.play_on(board.passed(), opening, search, rng, samples);
        }
        moves.shuffle(rng);
        let random = self.cpu.after(board, moves[0]);
        if opening > 0 {
            return -self.play_on(random, opening - 1, search, rng, samples);
        }

        let (value, best) = self.choose(board, &moves, search);
        let slips = rng.random_ratio(1, MOVES_FOR_EACH_SLIP);
        let next = if slips { random } else { self.cpu.after(board, best) };
        let later = (board.empties() > FEWEST_EMPTIES).then(|| -self.play_on(next, 0, search, rng, samples));
        let label = match later {
            Some(later) if !slips && board.empties() > self.solved_from => {
                value + HINDSIGHT * (later - value)
            }
            _ => value,
        };
        samples.push(Sample { board, label });
        label
    }

    /// The value in discs, and the first of the moves that reach it. Both follow from the evaluation and the depth
    /// alone, so tuning the search does not change what is learnt.
    fn choose(&self, board: Board, moves: &[Square], search: &mut Search<C>) -> (f32, Square) {
        const NO_LIMIT: &str = "the effort has no limit";
        let is_solved = board.empties() <= self.solved_from;
        let guess = self.evaluation.of(self.cpu, board) / DISC;
        let value = if is_solved {
            close_in(guess, |alpha| search.prove(board, alpha)).lower
        } else {
            search.estimate(board, self.depth, -INFINITY, INFINITY).expect(NO_LIMIT).0
        };
        let reaches = |&square: &Square| {
            let child = self.cpu.after(board, square);
            let reply = if is_solved {
                search.prove(child, -value).map(|(score, _)| score)
            } else {
                search.value(child, self.depth - 1, -value, 1 - value)
            };
            -reply.expect(NO_LIMIT) >= value
        };
        let best = moves.iter().copied().find(reaches).expect("some move reaches the value");
        (value as f32 / if is_solved { 1.0 } else { DISC as f32 }, best)
    }
}
