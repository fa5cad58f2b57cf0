//! Monte Carlo tree search with the UCT rule, which also proves wins and losses where the tree reaches the end.

use std::cmp::Reverse;

use arena_games::{Game, Move, Seat};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::{Engine, Finding, Value, tactics};
use crate::knowledge::Knowledge;
use crate::{Agent, Choice, Effort, Generalist, Rng, Turn};

/// How far UCT leans to moves that it has tried little, for results from 0 to 1.
const EXPLORATION: f32 = 0.7;

/// A node waits for its children until it has had a playout for every so many of its siblings. That holds the
/// tree to about this many nodes a playout, however wide the game.
const NODES_PER_PLAYOUT: u32 = 4;

/// Where a game ranks moves by their appeal, a node keeps only this many.
const MOST_APPEALING: usize = 48;

/// The [`Node::proof`] of a move that wins on the spot.
const WON: i16 = i16::MAX;

/// How many moves are told in `info`.
const MOVES_REPORTED: usize = 12;

/// The built-in `mcts`, which needs nothing of a game but its rules.
pub struct Mcts {
    playouts: u32,
    rng: Rng,
}

impl Mcts {
    /// Bounds the memory of a tree.
    pub(crate) const MOST_PLAYOUTS: u32 = 1_000_000;

    /// Plays this many games to the end for each move, or as many as the clock allows.
    pub fn new(playouts: u32, seed: u64) -> Self {
        Self { playouts, rng: Rng::seed_from_u64(seed) }
    }
}

impl<G: Game> Agent<G> for Mcts {
    fn choose(&mut self, turn: &Turn<G>) -> Choice {
        Generalist::choose(self, turn)
    }
}

impl Generalist for Mcts {
    fn choose<G: Game>(&mut self, turn: &Turn<G>) -> Choice {
        let effort = Effort::of_nodes(self.playouts.into(), turn.clock);
        self.search(turn, &effort).choice(turn.position, &effort)
    }
}

impl<G: Game> Engine<G> for Mcts {
    fn search(&mut self, turn: &Turn<G>, effort: &Effort) -> Finding {
        let knowledge = Knowledge::<G>::get();
        let mut root = Node::new(turn.game.moves().last().map_or(Move::PASS, |&(_, mv)| mv));
        root.adopt(tactics::safest_candidates(turn.position, &mut self.rng), turn.position, &knowledge);
        // A forced move needs only enough playouts for an evaluation.
        let playouts = if root.children.len() == 1 { self.playouts.min(100) } else { self.playouts };
        loop {
            root.explore(&mut turn.position.clone(), 0, &knowledge, &mut self.rng);
            if !effort.spend(1) || root.visits == playouts || root.proof != 0 {
                break;
            }
        }

        root.children.sort_by_key(|child| Reverse((child.proof, child.visits, (2.0 * child.points) as u32)));
        let shown = |child: &Node| Some((child.mv, child.shown_value()?));
        let best = &root.children[0];
        Finding {
            best: best.mv,
            value: Value { result: best.shown_value().unwrap_or(0.0), score: None, exact: best.proof != 0 },
            depth: root.main_line_length(),
            values: root.children.iter().filter_map(shown).take(MOVES_REPORTED).collect(),
        }
    }
}

struct Node {
    /// The move that leads here.
    mv: Move,
    visits: u32,
    /// Of the player who made that move: 1 for a win and a half for a draw.
    points: f32,
    /// Above 0 where that player surely wins, and below where they surely lose. Each ply to the end brings it
    /// nearer to 0, so that a winner hurries and a loser holds out.
    proof: i16,
    children: Box<[Node]>,
}

impl Node {
    fn new(mv: Move) -> Self {
        Self { mv, visits: 0, points: 0.0, proof: 0, children: Box::default() }
    }

    fn adopt<G: Game>(&mut self, mut moves: Vec<Move>, position: &G, knowledge: &Knowledge<G>) {
        if let Some(appeal) = knowledge.appeal {
            moves.sort_by_cached_key(|&mv| Reverse(appeal(position, self.mv, mv)));
            moves.truncate(MOST_APPEALING);
        }
        self.children = moves.into_iter().map(Self::new).collect();
    }

    /// Follows the most promising line to its end, plays on from there, and returns the winner.
    fn explore<G: Game>(
        &mut self,
        position: &mut G,
        siblings: u32,
        knowledge: &Knowledge<G>,
        rng: &mut Rng,
    ) -> Option<Seat> {
        let last_mover = !position.turn();
        if self.children.is_empty() && self.visits > siblings / NODES_PER_PLAYOUT {
            let wins = (knowledge.winning_moves)(position);
            let mut moves = if wins.is_empty() { (knowledge.candidates)(position) } else { wins };
            moves.shuffle(rng);
            self.adopt(moves, position, knowledge);
        }
        let width = self.children.len() as u32;
        // The less appealing moves come into view as the visits grow.
        let in_view = if knowledge.appeal.is_some() { 3 + self.visits.isqrt() / 2 } else { width };
        let winner_of = |position: &G| position.outcome().and_then(|outcome| outcome.winner());
        let winner = match self.most_promising_child(in_view as usize) {
            Some(child) => {
                position.play_unchecked(child.mv);
                let winner = child.explore(position, width, knowledge, rng);
                if child.proof != 0 {
                    let best = self.children.iter().map(|child| child.proof).max().unwrap_or(0);
                    self.proof = best.signum() - best;
                }
                winner
            }
            None => {
                self.proof =
                    winner_of(position).map_or(0, |seat| if seat == last_mover { WON } else { -WON });
                (knowledge.playout)(position, self.mv, rng);
                winner_of(position)
            }
        };
        self.visits += 1;
        self.points += winner.map_or(0.5, |winner| f32::from(winner == last_mover));
        winner
    }

    /// Among the first so many whose result is still open.
    fn most_promising_child(&mut self, in_view: usize) -> Option<&mut Self> {
        // An integer logarithm, since `ln` rounds differently from one machine to the next.
        let log_visits = (self.visits + 1).ilog2() as f32 * std::f32::consts::LN_2;
        let promise = |child: &Self| match child.visits as f32 {
            0.0 => f32::INFINITY,
            visits => child.points / visits + EXPLORATION * (log_visits / visits).sqrt(),
        };
        let open = self.children.iter_mut().filter(|child| child.proof == 0).take(in_view);
        open.map(|child| (promise(child), child)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, child)| child)
    }

    /// From -1 for a sure loss to 1 for a sure win, to two decimals; `None` for a move that was never tried.
    fn shown_value(&self) -> Option<f64> {
        let mean = || (200.0 * f64::from(self.points) / f64::from(self.visits) - 100.0).round() / 100.0;
        (self.visits > 0).then(|| if self.proof == 0 { mean() } else { self.proof.signum().into() })
    }

    fn main_line_length(&self) -> u32 {
        let next = self.children.iter().filter(|child| child.visits > 0).max_by_key(|child| child.visits);
        next.map_or(0, |child| 1 + child.main_line_length())
    }
}
