use arena_games::go::Go;
use arena_games::{Cell, Game, Move, Outcome};
use rand::RngExt;

use super::{Knowledge, lead};
use crate::Rng;
use crate::engines::WeakestGroup;

pub(super) const KNOWLEDGE: Knowledge<Go> = Knowledge {
    evaluations: &[("liberties", liberties), ("area", |position| (100.0 * lead(position)) as i32)],
    depth: 2,
    levels: ["mcts:playouts=100", "mcts:playouts=1500", "mcts:playouts=12000"],
    specialists: &[("weakest-group", |rng| Box::new(WeakestGroup(rng)))],
    candidates,
    winning_moves: |position| pass_wins(position).then_some(Move::PASS).into_iter().collect(),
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
    position.just_passed()
        && position.check(Move::PASS).is_ok()
        && Outcome::by_points(position.area()) == Outcome::Win(position.turn())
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
    if moves.len() > 1 {
        moves.pop();
    }
    moves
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
