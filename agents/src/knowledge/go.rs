use arena_games::go::Go;
use arena_games::{Cell, Game, Move};
use rand::RngExt;

use super::{Knowledge, lead};
use crate::Rng;

pub(super) const KNOWLEDGE: Knowledge<Go> = Knowledge {
    evaluations: &[("liberties", liberties), ("area", |position| (100.0 * lead(position)) as i32)],
    candidates,
    appeal: Some(appeal),
    winning_moves,
    should_pass,
    playout,
};

/// Killing a group can take giving up this many stones inside its eye.
const LARGEST_SACRIFICE: usize = 6;

/// Stones, less those that are short of liberties, with a little for room to grow.
fn liberties(position: &Go) -> i32 {
    let worths = position.groups().map(|group| {
        let own = group.owner == position.turn();
        let stone = match group.liberties.len() {
            // The mover captures what is in atari, and may yet save their own.
            1 if own => 20,
            1 => -100,
            2 => 70,
            _ => 100,
        };
        let worth = stone * group.stones.len() as i32 + 15 * group.liberties.len() as i32;
        if own { worth } else { -worth }
    });
    worths.sum()
}

fn pass_wins(position: &Go) -> bool {
    position.just_passed() && !position.is_over() && lead(position) > 0.0
}

/// Before the last move that the limit allows, only a pass can end the game.
fn winning_moves(position: &Go) -> Vec<Move> {
    if position.moves_left() == 1 {
        super::winning_moves(position)
    } else {
        pass_wins(position).then_some(Move::PASS).into_iter().collect()
    }
}

fn is_sensible(position: &Go, mv: Move, largest_sacrifice: usize) -> bool {
    !position.is_eye(mv, position.turn()) && position.self_atari_size(mv) <= largest_sacrifice
}

fn candidates(position: &Go) -> Vec<Move> {
    if pass_wins(position) {
        return vec![Move::PASS];
    }
    let mut moves: Vec<Move> = position
        .legal_moves()
        .filter(|&mv| mv.is_pass() || is_sensible(position, mv, LARGEST_SACRIFICE))
        .collect();
    // A player who leads need not give stones away, which in a seki would lose them all.
    let only_sacrifices = || moves.iter().all(|&mv| mv.is_pass() || position.self_atari_size(mv) > 0);
    if moves.len() > 1 && !(only_sacrifices() && lead(position) > 0.0) {
        moves.pop();
    }
    moves
}

/// What a beginner is taught: capture and escape, answer nearby, play where the colours meet, and open on the
/// third and fourth lines, corners first.
fn appeal(position: &Go, last: Move, mv: Move) -> i32 {
    if mv.is_pass() {
        return 0;
    }
    let (edge, mover) = (position.size() - 1, position.turn());
    let stones_within = |reach: u8| {
        let span = move |centre: u8| centre.saturating_sub(reach)..=edge.min(centre + reach);
        span(mv.y()).flat_map(move |y| span(mv.x()).filter_map(move |x| position.stone(Move::at(x, y))))
    };
    let [own, opposing] = [mover, !mover].map(|seat| stones_within(1).filter(|&stone| stone == seat).count());
    let lines = [mv.x(), mv.y()].map(|at| at.min(edge - at) + 1);
    let is_open = stones_within(2).next().is_none();

    let tactics = match position.self_atari_size(mv) {
        0 if position.ataris_near(mv).next().is_some() => 40,
        0 => 0,
        _ => -30,
    };
    let height = match (lines[0].min(lines[1]), is_open) {
        (1, true) => -20,
        (1, false) | (2, true) => -10,
        (3 | 4, true) if lines[0].max(lines[1]) <= 5 => 18,
        (3 | 4, true) => 14,
        (2, false) => 0,
        _ => 4,
    };
    let contact = match (own, opposing) {
        (2.., 0) => -10,
        (1.., 1..) => 10,
        _ => 0,
    };
    let answers = !last.is_pass() && mv.x().abs_diff(last.x()) + mv.y().abs_diff(last.y()) <= 2;
    tactics + height + contact + 10 * i32::from(answers)
}

/// Answers ataris beside the last move, and otherwise plays anywhere sensible.
fn playout(position: &mut Go, mut last: Move, rng: &mut Rng) {
    while !position.is_over() {
        let is_urgent = |&mv: &Move| position.check(mv).is_ok() && position.self_atari_size(mv) == 0;
        let urgent = (!last.is_pass() && rng.random_ratio(9, 10))
            .then(|| position.ataris_near(last).map(|(_, liberty)| liberty).find(is_urgent));
        let anywhere = || position.random_placement(rng, |mv| is_sensible(position, mv, LARGEST_SACRIFICE));
        last = urgent.flatten().or_else(anywhere).unwrap_or(Move::PASS);
        position.play_unchecked(last);
    }
}

/// Playing on is pointless once playouts agree with the count as it stands: no point that is not yet the
/// mover's tends to become so (as dead stones would), and none of their territory tends to be lost.
fn should_pass(position: &Go, rng: &mut Rng) -> bool {
    const PLAYOUTS: usize = 40;
    const TOLERATED: usize = PLAYOUTS / 5;

    let own = Cell::Piece(position.turn());
    let cells = |board: arena_games::Board| board.rows().flatten().copied().collect::<Vec<_>>();
    let (stones, counted) = (cells(position.board()), cells(position.ownership()));
    let mut changes = vec![0; stones.len()];
    for _ in 0..PLAYOUTS {
        let mut end = position.clone();
        playout(&mut end, Move::PASS, rng);
        for (point, owner) in cells(end.ownership()).into_iter().enumerate() {
            changes[point] += usize::from(stones[point] != own && (owner == own) != (counted[point] == own));
            if changes[point] > TOLERATED {
                return false;
            }
        }
    }
    true
}
