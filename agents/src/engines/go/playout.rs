//! Plays a game out as a hasty player would: answering the last move where it asks for an answer, and otherwise
//! anywhere that does no harm.

use rand::RngExt;

use super::board::{Board, Colour};
use super::patterns;
use super::points::{PASS, Point};
use crate::Rng;

/// How often in 256 each kind of answer is overlooked, so that no position is always misjudged in the same way.
const OVERLOOKED: u8 = 16;

/// Plays to the end, and tells `played` of each move.
pub(super) fn play_out(board: &mut Board, rng: &mut Rng, mut played: impl FnMut(Point)) {
    while !board.is_over() {
        let point = answer(board, rng).or_else(|| capture(board, rng)).or_else(|| anywhere(board, rng));
        let point = point.unwrap_or(PASS);
        board.play(point);
        played(point);
    }
}

/// Draws one of the points that it is offered, each in proportion to its weight.
struct Lottery<'a> {
    rng: &'a mut Rng,
    tickets: u32,
    winner: Option<Point>,
}

impl<'a> Lottery<'a> {
    fn new(rng: &'a mut Rng) -> Self {
        Self { rng, tickets: 0, winner: None }
    }

    fn offer(&mut self, point: Point, weight: u16) {
        self.tickets += u32::from(weight);
        if self.winner.is_none() || self.rng.random_range(0..self.tickets) < weight.into() {
            self.winner = Some(point);
        }
    }
}

/// Takes the first kind of answer that has a move.
fn answer(board: &Board, rng: &mut Rng) -> Option<Point> {
    let last = Some(board.recent[0]).filter(|&last| last != PASS)?;
    let [sees_atari, sees_vital_point, sees_fight, sees_shape] =
        rng.random::<u32>().to_le_bytes().map(|die| die >= OVERLOOKED);
    let mut lottery = Lottery::new(rng);
    if sees_atari {
        atari_answers(board, last, &mut lottery);
    }
    if lottery.winner.is_none() && sees_vital_point {
        vital_points(board, last).for_each(|point| lottery.offer(point, 1));
    }
    if lottery.winner.is_none() && sees_fight {
        two_liberty_answers(board, last, |point| lottery.offer(point, 1));
    }
    if lottery.winner.is_none() && sees_shape {
        shape_answers(board, last, &mut lottery);
    }
    lottery.winner
}

/// Captures the last stone, or saves what it put in atari.
fn atari_answers(board: &Board, last: Point, lottery: &mut Lottery) {
    if board.group(last).liberty_count == 1 && board.is_legal(board.liberty(last)) {
        lottery.offer(board.liberty(last), 2 * board.group(last).size);
    }
    for stone in board.neighbours(last) {
        if board.has_liberties(stone, board.mover, 1) {
            let size = board.group(stone).size;
            board.counter_captures(stone).for_each(|point| lottery.offer(point, 4 * size));
            if board.is_safe(board.liberty(stone)) {
                lottery.offer(board.liberty(stone), size);
            }
        }
    }
}

/// Kills an eye space that the last move closed or cleared.
pub(super) fn vital_points(board: &Board, last: Point) -> impl Iterator<Item = Point> {
    let is_enclosed = |&near: &Point| {
        board.colour(near) == Colour::Empty && board.neighbours_of_colour(near, board.mover) == 0
    };
    board.neighbours(last).into_iter().filter(is_enclosed).filter_map(|inside| board.vital_point(inside))
}

/// Where the last stone or a group beside it has two liberties, takes one on which that group would gain more.
pub(super) fn two_liberty_answers(board: &Board, last: Point, mut offer: impl FnMut(Point)) {
    let mut fight_over = |stone: Point| {
        let ways = board.two_liberties(stone).map(|way| (way, board.liberties_after_extending(stone, way)));
        // A group with two good ways out is in no danger.
        if ways.iter().any(|&(_, liberties)| liberties < 4) {
            for (way, liberties) in ways {
                if liberties > 2 && board.is_safe(way) {
                    offer(way);
                }
            }
        }
    };
    if board.group(last).liberty_count == 2 {
        fight_over(last);
    }
    for stone in board.neighbours(last) {
        if board.has_liberties(stone, board.mover, 2) {
            fight_over(stone);
        }
    }
}

fn shape_answers(board: &Board, last: Point, lottery: &mut Lottery) {
    for point in board.around(last) {
        if board.colour(point) == Colour::Empty {
            let urgency = patterns::urgency(board, point);
            if urgency > 0 && board.is_safe(point) {
                lottery.offer(point, urgency.into());
            }
        }
    }
}

fn capture(board: &Board, rng: &mut Rng) -> Option<Point> {
    let mut lottery = Lottery::new(rng);
    for prey in board.groups_in_atari() {
        if board.colour(prey) != board.mover && board.is_legal(board.liberty(prey)) {
            lottery.offer(board.liberty(prey), board.group(prey).size);
        }
    }
    lottery.winner
}

fn anywhere(board: &Board, rng: &mut Rng) -> Option<Point> {
    let (before, after) = board.empties().split_at(rng.random_range(0..board.empties().len()));
    after.iter().chain(before).find_map(|&point| mended(board, point))
}

/// This move, or a neighbour that does its job better; `None` where it can only do harm.
fn mended(board: &Board, point: Point) -> Option<Point> {
    let room = board.neighbours_of_colour(point, Colour::Empty);
    if room >= 2 {
        return Some(point);
    }
    if board.is_eye(point) || !board.is_legal(point) {
        return None;
    }
    if let Some(liberty) = board.self_atari(point) {
        // Stones are given away only to kill, and never by a group with an eye, which may be in seki.
        let kills = || !board.is_eye(liberty) && board.sacrifice(point).is_some_and(|shape| shape.is_dead());
        return if board.is_safe(liberty) { Some(liberty) } else { kills().then_some(point) };
    }
    // Closing the open side of a nook makes an eye of it.
    let is_nook = room == 1 && board.neighbours_of_colour(point, !board.mover) == 0;
    let closes = |&near: &Point| is_nook && board.colour(near) == Colour::Empty && board.is_safe(near);
    Some(board.neighbours(point).into_iter().find(closes).unwrap_or(point))
}
