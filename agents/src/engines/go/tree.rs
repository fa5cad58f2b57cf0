//! The search tree. A move is judged by its own playouts, by all those in which it was played later on (RAVE),
//! and by its prior. Each of these gives way to the one before as the playouts grow.

use super::board::Board;
use super::points::{MOST_POINTS, PASS, Point};
use super::{playout, priors};
use crate::Rng;

/// At 40 bytes each, 80 MiB. A full tree stops growing, and the playouts go on.
const MOST_NODES: usize = 1 << 21;

/// All that RAVE says of a move is worth at most this many playouts of its own.
const MOST_RAVE_WEIGHT: f32 = 1500.0;

/// How much less RAVE learns from the last move of a playout than from the first.
const RAVE_FADING: f32 = 0.7;

/// A move begins as if it had had this many playouts, and done as well as its siblings.
const AVERAGE_WEIGHT: f32 = 8.0;

/// The benefit of the doubt, in standard errors: what every move gets, and what a unit of prior adds.
const CURIOSITY: f32 = 0.5;
const PRIOR_WEIGHT: f32 = 0.35;

/// The part of a result that depends on the margin. It keeps the play sensible once the winner is clear.
const MARGIN_SHARE: f32 = 0.06;

/// An average of results, each from -1 for a loss to 1 for a win.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub count: f32,
    pub mean: f32,
}

impl Tally {
    fn add(&mut self, result: f32, weight: f32) {
        self.count += weight;
        self.mean += (result - self.mean) * weight / self.count;
    }
}

/// A move. Its tallies are those of the player who makes it.
#[derive(Default)]
pub(super) struct Node {
    pub point: Point,
    pub prior: f32,
    pub own: Tally,
    pub rave: Tally,
    pub children: Box<[Node]>,
}

impl Node {
    pub fn new((point, prior): (Point, f32)) -> Self {
        Self { point, prior, ..Self::default() }
    }

    /// How much this move deserves the next playout, where its siblings have `average` between them.
    pub fn promise(&self, average: f32) -> f32 {
        let rave_weight = self.rave.count * MOST_RAVE_WEIGHT / (self.rave.count + MOST_RAVE_WEIGHT);
        let weight = self.own.count + rave_weight + AVERAGE_WEIGHT;
        let sum = self.own.count * self.own.mean + rave_weight * self.rave.mean + AVERAGE_WEIGHT * average;
        (sum + (CURIOSITY + PRIOR_WEIGHT * self.prior) * weight.sqrt()) / weight
    }

    pub fn take_child(&mut self, point: Point) -> Option<Self> {
        self.children.iter_mut().find(|child| child.point == point).map(std::mem::take)
    }

    pub fn main_line_length(&self) -> u32 {
        let tried = self.children.iter().filter(|child| child.own.count > 0.0);
        tried.max_by_key(|child| child.own.count as u32).map_or(0, |child| 1 + child.main_line_length())
    }

    fn descendants(&self) -> usize {
        self.children.iter().map(|child| 1 + child.descendants()).sum()
    }

    fn most_promising_child(&mut self) -> Option<&mut Self> {
        let mut best = (0, f32::MIN);
        for (nth, child) in self.children.iter().enumerate() {
            let promise = child.promise(-self.own.mean);
            if promise > best.1 {
                best = (nth, promise);
            }
        }
        self.children.get_mut(best.0)
    }
}

/// Grows a tree, one playout at a time.
pub(super) struct Explorer<'a> {
    rng: &'a mut Rng,
    nodes: usize,
    /// For each point, the first ply at which it was played below the node that is being updated.
    first_played: [u16; MOST_POINTS],
    /// The ply at which the playout ended.
    end: u16,
}

impl<'a> Explorer<'a> {
    pub fn new(root: &Node, rng: &'a mut Rng) -> Self {
        Self { rng, nodes: root.descendants(), first_played: [u16::MAX; MOST_POINTS], end: 0 }
    }

    pub fn explore(&mut self, root: &mut Node, board: &Board) {
        self.first_played.fill(u16::MAX);
        self.descend(root, &mut board.clone(), 0);
    }

    /// Follows the most promising line, plays on from its end, and returns the result for the mover.
    fn descend(&mut self, node: &mut Node, board: &mut Board, ply: u16) -> f32 {
        let has_ended = ply > 0 && (board.is_over() || board.just_passed() && board.lead() > 0.0);
        if node.children.is_empty() && !has_ended && self.is_ripe(node, board) {
            node.children = priors::candidates(board, |_| true).into_iter().map(Node::new).collect();
            self.nodes += node.children.len();
        }
        let result = if let Some(child) = node.most_promising_child() {
            board.play(child.point);
            let result = -self.descend(child, board, ply + 1);
            self.first_played[usize::from(child.point)] = ply;
            self.share(result, &mut node.children, ply);
            result
        } else {
            self.end = ply;
            if !has_ended {
                self.play_out(board);
            }
            if (self.end - ply).is_multiple_of(2) { result(board) } else { -result(board) }
        };
        node.own.add(-result, 1.0);
        result
    }

    /// Children cost more on a larger board, so they wait longer there. Once half the memory is used, the wait
    /// doubles with each sixteenth, which keeps the rest for the main lines.
    fn is_ripe(&self, leaf: &Node, board: &Board) -> bool {
        let doublings = (16 * self.nodes / MOST_NODES).saturating_sub(7);
        self.nodes < MOST_NODES && leaf.own.count as u32 >= u32::from(board.size / 5) << doublings
    }

    fn play_out(&mut self, board: &mut Board) {
        playout::play_out(board, self.rng, |point| {
            let first = &mut self.first_played[usize::from(point)];
            *first = self.end.min(*first);
            self.end += 1;
        });
    }

    /// Credits every move that the mover went on to make before the opponent did, and the sooner the more.
    fn share(&self, result: f32, moves: &mut [Node], ply: u16) {
        let fading = RAVE_FADING / f32::from(self.end - ply);
        for node in moves {
            let played = self.first_played[usize::from(node.point)];
            if played != u16::MAX && (played - ply).is_multiple_of(2) && node.point != PASS {
                node.rave.add(result, 1.0 - fading * f32::from(played - ply));
            }
        }
    }
}

/// Of a finished game, for the player whose turn it would be.
fn result(board: &Board) -> f32 {
    let lead = board.lead();
    let margin = lead / (lead.abs() + 2.0 * f32::from(board.size));
    if lead == 0.0 { 0.0 } else { (1.0 - MARGIN_SHARE) * lead.signum() + MARGIN_SHARE * margin }
}
