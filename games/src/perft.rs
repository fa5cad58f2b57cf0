use crate::{Game, Passing};

/// Counts the sequences of `depth` moves from a position, to check a move generator against published counts.
///
/// A forced pass is a move. A game that ends early is dropped, except where passes are forced, as in
/// Othello, whose published counts take it as one sequence.
pub fn perft<G: Game>(position: &G, depth: u32) -> u64 {
    if depth == 0 {
        1
    } else if position.outcome().is_some() {
        u64::from(G::ABOUT.passing == Passing::WhenForced)
    } else if depth == 1 {
        position.legal_moves().count() as u64
    } else {
        position.legal_moves().map(|mv| perft(&position.after(mv), depth - 1)).sum()
    }
}
