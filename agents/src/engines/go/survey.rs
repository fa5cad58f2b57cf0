//! Whose each point is likely to be in the end. The search cares little for a point more or less, so this is what
//! brings a game to its close: it tells which moves are idle, and when the count is right as it stands.

use super::board::{Board, Colour};
use super::playout;
use super::points::{MOST_POINTS, Point};
use crate::{Effort, Rng};

const PLAYOUTS: u8 = 32;

/// A point is likely a player's where they get it in so many playouts, and surely theirs in so many.
const LIKELY: u8 = 24;
const SURE: u8 = 29;

pub(super) struct Survey<'a> {
    board: &'a Board,
    /// For each point, how often the mover got it, and how often the opponent.
    owned: [[u8; 2]; MOST_POINTS],
}

impl<'a> Survey<'a> {
    /// `None` where the end is far off, or there is no time. Its playouts are not counted as nodes, since even the
    /// smallest search must know when to pass.
    pub fn take(board: &'a Board, effort: &Effort, rng: &mut Rng) -> Option<Self> {
        let is_open = 3 * board.empties().len() > 2 * usize::from(board.size).pow(2);
        if is_open && !board.just_passed() {
            return None;
        }
        let mut owned = [[0; 2]; MOST_POINTS];
        for nth in 0..PLAYOUTS {
            effort.spend(0).then_some(())?;
            // A point that goes to whoever moves first is not settled.
            let mut end = if nth % 2 == 0 { board.clone() } else { board.with_turn_yielded() };
            playout::play_out(&mut end, rng, |_| {});
            let counts_for = end.counts_for();
            for point in board.points() {
                let [own, opposing] = &mut owned[usize::from(point)];
                *own += u8::from(counts_for(point, board.mover));
                *opposing += u8::from(counts_for(point, !board.mover));
            }
        }
        Some(Self { board, owned })
    }

    /// Whether the mover has nothing to gain, as they would by capturing dead stones, and no territory to defend.
    pub fn is_settled(&self) -> bool {
        let (board, counts_for) = (self.board, self.board.counts_for());
        board.points().filter(|&point| board.colour(point) != board.mover).all(|point| {
            let [own, _] = self.owned[usize::from(point)];
            if counts_for(point, board.mover) { own >= LIKELY } else { PLAYOUTS - own >= LIKELY }
        })
    }

    /// Whether a move here is inside someone's territory, and does not help to capture dead stones.
    pub fn is_idle(&self, point: Point) -> bool {
        let is_prey = |near: Point| {
            self.board.colour(near) == !self.board.mover && self.owned[usize::from(near)][0] >= LIKELY
        };
        self.board.colour(point) == Colour::Empty
            && self.owned[usize::from(point)].iter().any(|&times| times >= SURE)
            && !self.board.neighbours(point).into_iter().any(is_prey)
    }
}
