//! Which moves the tree tries, and how good each looks before it has been tried. A prior is roughly the
//! logarithm of how much likelier than others a good player is to choose the move.

use super::board::{Board, Colour};
use super::points::{MOST_POINTS, PASS, Point};
use super::{patterns, playout};

/// How much the fate of groups counts, beside where a move lies.
const TACTICS_WEIGHT: f32 = 1.3;

/// By the distance from the last move: the steps across and down, with the greater counted twice.
const NEARNESS: [f32; 8] = [0.0, 0.0, 1.5, 1.5, 1.2, 1.0, 0.6, 0.4];

/// By the line, counted from the edge, where no stone is near, and where one is.
const OPEN_LINES: [f32; 5] = [-3.0, -1.5, 0.8, 1.0, 0.6];
const SETTLED_LINES: [f32; 5] = [-1.0, -0.1, 0.2, 0.2, 0.1];

/// The moves worth a thought among those `allowed`, with their priors. Never empty.
pub(super) fn candidates(board: &Board, allowed: impl Fn(Point) -> bool) -> Vec<(Point, f32)> {
    let tactics = tactics(board);
    let mut moves = Vec::with_capacity(board.empties().len() + 1);
    let mut has_safe_move = false;
    for &point in board.empties() {
        if board.is_eye(point) || !board.is_legal(point) || !allowed(point) {
            continue;
        }
        let risk = match board.self_atari(point).map(|_| board.sacrifice(point)) {
            None => 0.0,
            Some(Some(shape)) if shape.is_dead() => 2.0,
            Some(Some(_)) => 4.0,
            Some(None) => continue,
        };
        has_safe_move |= risk == 0.0;
        moves.push((point, TACTICS_WEIGHT * tactics[usize::from(point)] + placement(board, point) - risk));
    }
    if !has_safe_move || board.just_passed() && board.lead() >= 0.0 {
        moves.push((PASS, 0.0));
    }
    moves
}

/// What each point does for the groups that are short of liberties or eyes.
fn tactics(board: &Board) -> [f32; MOST_POINTS] {
    let mut priors = [0.0; MOST_POINTS];
    let mut add = |point: Point, prior: f32| priors[usize::from(point)] += prior;
    let is_head = |&point: &Point| board.colour(point) != Colour::Empty && board.head(point) == point;
    for stone in board.points().filter(is_head) {
        let group = board.group(stone);
        let stake = 1.5 + 0.5 * f32::from(group.size.min(4));
        match (board.colour(stone) == board.mover, group.liberty_count) {
            (true, 1) => {
                board.counter_captures(stone).for_each(|point| add(point, stake));
                add(board.liberty(stone), if board.can_run(stone) { stake } else { -1.5 });
            }
            (true, 2) => {
                for way in board.two_liberties(stone) {
                    add(way, if board.liberties_after_extending(stone, way) > 2 { 0.3 * stake } else { 0.0 });
                }
            }
            (false, 1) => {
                let can_escape = board.liberties_after_extending(stone, board.liberty(stone)) > 1;
                add(board.liberty(stone), if can_escape { stake } else { 0.5 * stake });
            }
            (false, 2) => {
                for atari in board.two_liberties(stone) {
                    add(atari, if board.starts_ladder(stone, atari) { 0.7 * stake } else { 0.6 });
                }
            }
            _ => {}
        }
    }
    let [last, _] = board.recent;
    if last != PASS {
        playout::vital_points(board, last).for_each(|point| add(point, 2.0));
        playout::two_liberty_answers(board, last, |point| add(point, 0.5));
    }
    priors
}

/// What a point is worth for its shape, its line, and its nearness to the last moves.
fn placement(board: &Board, point: Point) -> f32 {
    let at = board.move_at(point);
    let nearness = board.recent.map(|recent| {
        let from = board.move_at(recent);
        let (across, down) = (at.x().abs_diff(from.x()), at.y().abs_diff(from.y()));
        let near = NEARNESS.get(usize::from(across + down + across.max(down)));
        near.filter(|_| recent != PASS).copied().unwrap_or(0.0)
    });

    let line = [at.x(), at.y()].map(|at| at.min(board.size - 1 - at)).into_iter().fold(4, u8::min);
    let is_bare = |point: Point| {
        board.colour(point) == Colour::Border
            || [Colour::Black, Colour::White].iter().all(|&colour| board.stones_around(point, colour) == 0)
    };
    let is_open = is_bare(point) && board.neighbours(point).into_iter().all(is_bare);
    let height = if is_open { OPEN_LINES } else { SETTLED_LINES }[usize::from(line)];

    let shape = match patterns::urgency(board, point) {
        0 if board.stones_around(point, !board.mover) == 0 => {
            -f32::from(board.neighbours_of_colour(point, board.mover))
        }
        0 => 0.0,
        urgency => 0.6 + 0.5 * f32::from(urgency),
    };
    nearness[0] + 0.4 * nearness[1] + height + shape
}
