//! Alpha-beta with iterative deepening and a transposition table.

use std::cmp::Reverse;

use arena_games::{Game, Move};

use super::tactics;
use super::transpositions::{Entry, Transpositions};
use super::value::{self, INFINITY};
use crate::knowledge::Knowledge;
use crate::{Agent, Choice, Clock, Info, Rng, Turn};

/// With more moves than this, only the best get exact values: the rest are not worth their time.
const MOST_MOVES_VALUED: usize = 20;

const NODES_BETWEEN_CLOCK_READINGS: u64 = 64;

pub(crate) struct Minimax<G> {
    depth: u32,
    nodes: u64,
    evaluate: fn(&G) -> i32,
    rng: Rng,
}

impl<G> Minimax<G> {
    /// Deepens until it reaches `depth`, has visited `nodes`, or must move.
    pub fn new(depth: u32, nodes: u64, evaluate: fn(&G) -> i32, rng: Rng) -> Self {
        Self { depth, nodes, evaluate, rng }
    }
}

impl<G: Game> Agent<G> for Minimax<G> {
    fn choose(&mut self, turn: &Turn<G>) -> Choice {
        let moves = tactics::safest_candidates(turn.position, &mut self.rng);
        let mut search = Search {
            evaluate: self.evaluate,
            candidates: Knowledge::<G>::get().candidates,
            table: Transpositions::new(),
            clock: turn.clock,
            nodes: 0,
            node_limit: self.nodes,
            guessed: false,
        };
        let (mut values, mut reached) = (Vec::new(), 0);
        for depth in 1..=self.depth {
            search.guessed = false;
            let Some(deeper) = search.root(turn.position, &moves, depth) else { break };
            (values, reached) = (deeper, depth);
            if !search.guessed {
                break;
            }
        }
        // The moves were shuffled and the first of equals wins, so it is a random one.
        let best = values.iter().min_by_key(|&&(_, value)| Reverse(value)).map_or(moves[0], |&(mv, _)| mv);
        let info =
            Info { depth: Some(reached), nodes: Some(search.nodes), ..value::report(turn.position, &values) };
        Choice::Play(best, info)
    }
}

struct Search<'a, G> {
    evaluate: fn(&G) -> i32,
    candidates: fn(&G) -> Vec<Move>,
    table: Transpositions,
    clock: &'a Clock,
    nodes: u64,
    node_limit: u64,
    /// Whether any line of this iteration stopped short of the game's end, so that going deeper can tell more.
    guessed: bool,
}

impl<G: Game> Search<'_, G> {
    /// The exact values of the best moves at least; `None` where the search had to stop.
    fn root(&mut self, position: &G, moves: &[Move], depth: u32) -> Option<Vec<(Move, i32)>> {
        let mut values = Vec::new();
        let mut floor = -INFINITY;
        for &mv in moves {
            let value = -self.value(&position.after(mv), depth - 1, 1, -INFINITY, -floor)?;
            if value > floor {
                values.push((mv, value));
                if moves.len() > MOST_MOVES_VALUED {
                    floor = value;
                }
            }
        }
        Some(values)
    }

    /// The position's value, exact between `alpha` and `beta` and a bound outside them.
    fn value(&mut self, position: &G, depth: u32, ply: u32, alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        let reads_clock = self.nodes.is_multiple_of(NODES_BETWEEN_CLOCK_READINGS);
        if self.nodes > self.node_limit || reads_clock && self.clock.is_time_to_move() {
            return None;
        }
        if let Some(outcome) = position.outcome() {
            return Some(value::of_end(position, outcome, ply));
        }
        if depth == 0 {
            self.guessed = true;
            return Some((self.evaluate)(position));
        }

        let key = position.key();
        let known = self.table.get(key);
        // Only an entry of this very depth is trusted, so that a depth means the same with any table.
        if let Some(entry) = known.filter(|entry| entry.depth == depth) {
            let [lower, upper] =
                [entry.lower, entry.upper].map(|bound| value::seen_later(bound, -(ply as i32)));
            if lower >= beta || upper <= alpha || lower == upper {
                self.guessed |= entry.guessed;
                return Some(if lower >= beta { lower } else { upper });
            }
        }
        let mut moves = (self.candidates)(position);
        if let Some(index) = known.and_then(|entry| moves.iter().position(|&mv| mv == entry.best)) {
            moves[..=index].rotate_right(1);
        }

        let (mut best, mut best_move) = (-INFINITY, moves[0]);
        for mv in moves {
            let value = -self.value(&position.after(mv), depth - 1, ply + 1, -beta, -alpha.max(best))?;
            if value > best {
                (best, best_move) = (value, mv);
            }
            if best >= beta {
                break;
            }
        }
        let stored = value::seen_later(best, ply as i32);
        let lower = if best > alpha { stored } else { -INFINITY };
        let upper = if best < beta { stored } else { INFINITY };
        self.table.put(Entry { key, depth, lower, upper, best: best_move, guessed: self.guessed });
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use arena_games::{AnyGame, GameKind, Options, Visitor};
    use rand::SeedableRng;

    use super::*;
    use crate::{candidate_moves, evaluate};

    fn plain<G: Game>(position: &G, depth: u32, ply: u32) -> i32 {
        match position.outcome() {
            Some(outcome) => value::of_end(position, outcome, ply),
            None if depth == 0 => evaluate(position),
            None => {
                let moves = candidate_moves(position).into_iter();
                moves.map(|mv| -plain(&position.after(mv), depth - 1, ply + 1)).max().unwrap()
            }
        }
    }

    struct Compare(AnyGame);

    impl Visitor for Compare {
        type Output = ();

        fn visit<G: Game>(mut self) {
            let (mut rng, clock) = (Rng::seed_from_u64(7), Clock::default());
            while let Some(turn) = Turn::<G>::new(&self.0, &clock) {
                let position = turn.position;
                let depth = if position.legal_moves().count() > 12 { 2 } else { 4 };
                let mut engine = Minimax::new(depth, u64::MAX, evaluate, rng.clone());
                let Choice::Play(chosen, _) = engine.choose(&turn) else { panic!("no move") };
                let value = |mv| -plain(&position.after(mv), depth - 1, 1);
                let best =
                    tactics::safest_candidates(position, &mut rng.clone()).into_iter().map(value).max();
                assert_eq!(Some(value(chosen)), best, "{:?}", self.0);
                self.0.play(position.random_move(&mut rng).unwrap()).unwrap();
            }
        }
    }

    #[test]
    fn pruning_and_the_table_change_no_value() {
        for &kind in GameKind::ALL {
            let small = (kind.name() == "go").then(|| ("size".into(), 5.into()));
            kind.visit(Compare(AnyGame::new(kind, &Options::from_iter(small)).unwrap()));
        }
    }
}
