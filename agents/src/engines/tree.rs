//! Monte Carlo tree search with the UCT rule, which also proves wins and losses where the tree reaches the end.

use std::cmp::Reverse;
use std::ops::Range;

use arena_games::{Game, Move, Seat};
use rand::seq::SliceRandom;

use super::{Finding, Value, tactics};
use crate::knowledge::Knowledge;
use crate::{Effort, Rng, Turn};

/// How far UCT leans to moves that it has tried little, for results from 0 to 1.
const EXPLORATION: f32 = 0.7;

/// A node waits for its children until it has had a playout for every so many of its siblings. That holds the
/// tree to about this many nodes a playout, however wide the game.
const NODES_PER_PLAYOUT: u32 = 4;

/// 80 MiB. A full tree goes on sharpening the values that it has.
const MOST_NODES: usize = 1 << 22;

/// Where a game ranks moves by their appeal, a node keeps only this many.
const MOST_APPEALING: usize = 48;

/// The [`Node::proof`] of a move that wins on the spot.
const WON: i16 = i16::MAX;

/// How many moves are told in `info`.
const MOVES_REPORTED: usize = 12;

const ROOT: usize = 0;

/// Plays an unfinished game quickly to its end, given the move that was just made, and returns the winner.
pub(crate) type Playout<G> = fn(&mut G, Move, &mut Rng) -> Option<Seat>;

pub(super) struct Tree<'a, G: 'static> {
    position: &'a G,
    knowledge: Knowledge<G>,
    playout: Playout<G>,
    /// Siblings lie side by side.
    nodes: Vec<Node>,
}

impl<'a, G: Game> Tree<'a, G> {
    pub fn new(turn: &Turn<'a, G>, playout: Playout<G>, rng: &mut Rng) -> Self {
        let root = Node::new(turn.game.moves().last().map_or(Move::PASS, |&(_, mv)| mv));
        let mut tree =
            Self { position: turn.position, knowledge: Knowledge::get(), playout, nodes: vec![root] };
        tree.adopt(ROOT, tactics::safest_candidates(turn.position, rng), turn.position);
        tree
    }

    /// Adds this many playouts, or fewer where the result is proven or the effort runs out.
    pub fn grow(&mut self, playouts: u64, effort: &Effort, rng: &mut Rng) {
        for _ in 0..playouts {
            if self.nodes[ROOT].proof != 0 {
                break;
            }
            if self.nodes[ROOT].visits == u32::MAX / 2 {
                self.nodes.iter_mut().for_each(Node::halve);
            }
            self.explore(ROOT, &mut self.position.clone(), 0, rng);
            if !effort.spend(1) {
                break;
            }
        }
    }

    /// The moves that are worth a thought, from the best down.
    pub fn ranked_moves(&self) -> Vec<Move> {
        self.ranked().into_iter().map(|child| child.mv).collect()
    }

    pub fn finding(&self) -> Finding {
        let ranked = self.ranked();
        let shown = |child: &&Node| Some((child.mv, child.shown_value()?));
        let best = ranked[0];
        let main_line = std::iter::successors(Some(&self.nodes[ROOT]), |node| {
            self.nodes[node.children()]
                .iter()
                .filter(|child| child.visits > 0)
                .max_by_key(|child| child.visits)
        });
        Finding {
            best: best.mv,
            value: Value { result: best.shown_value().unwrap_or(0.0), score: None, exact: best.proof != 0 },
            depth: main_line.skip(1).count() as u32,
            values: ranked.iter().filter_map(shown).take(MOVES_REPORTED).collect(),
        }
    }

    fn ranked(&self) -> Vec<&Node> {
        let mut children: Vec<_> = self.nodes[self.nodes[ROOT].children()].iter().collect();
        children.sort_by_key(|child| Reverse((child.proof, child.visits, child.half_points)));
        children
    }

    fn adopt(&mut self, parent: usize, mut moves: Vec<Move>, position: &G) {
        if let Some(appeal) = self.knowledge.appeal {
            moves.sort_by_cached_key(|&mv| Reverse(appeal(position, self.nodes[parent].mv, mv)));
            moves.truncate(MOST_APPEALING);
        }
        if self.nodes.len() + moves.len() <= MOST_NODES {
            self.nodes[parent].first_child = self.nodes.len() as u32;
            self.nodes[parent].width = moves.len() as u16;
            self.nodes.extend(moves.into_iter().map(Node::new));
        }
    }

    /// Follows the most promising line to its end, plays on from there, and returns the winner.
    fn explore(&mut self, index: usize, position: &mut G, siblings: u16, rng: &mut Rng) -> Option<Seat> {
        let last_mover = !position.turn();
        let node = &self.nodes[index];
        if node.width == 0 && node.visits > u32::from(siblings) / NODES_PER_PLAYOUT {
            let wins = (self.knowledge.winning_moves)(position);
            let mut moves = if wins.is_empty() { (self.knowledge.candidates)(position) } else { wins };
            moves.shuffle(rng);
            self.adopt(index, moves, position);
        }
        let node = self.nodes[index];
        let winner = if let Some(child) = self.most_promising_child(&node) {
            position.play_unchecked(self.nodes[child].mv);
            let winner = self.explore(child, position, node.width, rng);
            if self.nodes[child].proof != 0 {
                let best = self.nodes[node.children()].iter().map(|child| child.proof).max().unwrap_or(0);
                self.nodes[index].proof = best.signum() - best;
            }
            winner
        } else if let Some(outcome) = position.outcome() {
            self.nodes[index].proof =
                outcome.winner().map_or(0, |seat| if seat == last_mover { WON } else { -WON });
            outcome.winner()
        } else {
            (self.playout)(position, node.mv, rng)
        };
        self.nodes[index].visits += 1;
        self.nodes[index].half_points += winner.map_or(1, |winner| 2 * u32::from(winner == last_mover));
        winner
    }

    /// Among those whose result is still open.
    fn most_promising_child(&self, parent: &Node) -> Option<usize> {
        // The less appealing moves come into view as the visits grow.
        let in_view = self.knowledge.appeal.map_or(u32::MAX, |_| 3 + parent.visits.isqrt() / 2);
        // An integer logarithm, since `ln` rounds differently from one machine to the next.
        let log_visits = (parent.visits + 1).ilog2() as f32 * std::f32::consts::LN_2;
        let open =
            parent.children().zip(&self.nodes[parent.children()]).filter(|(_, child)| child.proof == 0);
        let mut best = (None, -1.0);
        for (index, child) in open.take(in_view as usize) {
            if child.visits == 0 {
                return Some(index);
            }
            let visits = child.visits as f32;
            let promise =
                0.5 * child.half_points as f32 / visits + EXPLORATION * (log_visits / visits).sqrt();
            if promise > best.1 {
                best = (Some(index), promise);
            }
        }
        best.0
    }
}

#[derive(Clone, Copy)]
struct Node {
    /// The move that leads here.
    mv: Move,
    visits: u32,
    /// Of the player who made that move: 2 for a win and 1 for a draw.
    half_points: u32,
    /// Above 0 where that player surely wins, and below where they surely lose. Each ply to the end brings it
    /// nearer to 0, so that a winner hurries and a loser holds out.
    proof: i16,
    /// How many children it has.
    width: u16,
    first_child: u32,
}

impl Node {
    fn new(mv: Move) -> Self {
        Self { mv, visits: 0, half_points: 0, proof: 0, width: 0, first_child: 0 }
    }

    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.width)
    }

    /// Keeps the counts of a very long search from overflowing.
    fn halve(&mut self) {
        (self.visits, self.half_points) = (self.visits.div_ceil(2), self.half_points / 2);
    }

    /// From -1 for a sure loss to 1 for a sure win, to two decimals; `None` for a move that was never tried.
    fn shown_value(&self) -> Option<f64> {
        let mean = || (100.0 * f64::from(self.half_points) / f64::from(self.visits) - 100.0).round() / 100.0;
        (self.visits > 0).then(|| if self.proof == 0 { mean() } else { self.proof.signum().into() })
    }
}
