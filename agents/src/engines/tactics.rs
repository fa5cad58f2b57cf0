//! What a person sees at a glance, and would be put off to see an engine miss.

use arena_games::{Game, Move, Outcome};
use rand::seq::SliceRandom;

use crate::Rng;
use crate::knowledge::Knowledge;

/// The moves among which an engine chooses, shuffled so that the first of equals is a random one.
pub(super) fn shuffled_candidates<G: Game>(position: &G, rng: &mut Rng) -> Vec<Move> {
    let knowledge = Knowledge::<G>::get();
    let mut moves = (knowledge.winning_moves)(position);
    if moves.is_empty() {
        let passes = (knowledge.should_pass)(position, rng);
        moves = if passes { vec![Move::PASS] } else { (knowledge.candidates)(position) };
    }
    moves.shuffle(rng);
    moves
}

/// Of those, the ones that leave the opponent the fewest wins in one. That is none where the game can be saved,
/// and it blocks one threat of two where it cannot.
pub(super) fn safest_candidates<G: Game>(position: &G, rng: &mut Rng) -> Vec<Move> {
    let winning_moves = Knowledge::<G>::get().winning_moves;
    let danger = |mv: Move| {
        let next = position.after(mv);
        if next.outcome() == Some(Outcome::Win(next.turn())) {
            usize::MAX
        } else {
            winning_moves(&next).len()
        }
    };
    let moves: Vec<_> = shuffled_candidates(position, rng).into_iter().map(|mv| (mv, danger(mv))).collect();
    let least = moves.iter().map(|&(_, danger)| danger).min();
    moves.into_iter().filter(|&(_, danger)| Some(danger) == least).map(|(mv, _)| mv).collect()
}
