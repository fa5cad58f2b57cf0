//! Proves a win (1), a draw (0) or a loss (-1) in any game whose positions never recur.

use arena_games::{Game, Move, Seat};

use super::meter::Meter;
use super::proof::{Proof, Prover};
use super::transpositions::{Entry, Transpositions};
use crate::Effort;

pub(crate) struct Exhaustive<G> {
    may_win: fn(&G, Seat) -> bool,
    table: Transpositions,
}

impl<G: Game> Exhaustive<G> {
    /// `may_win` spares the search of dead positions. It may say yes in doubt, but never a wrong no.
    pub fn new(may_win: fn(&G, Seat) -> bool) -> Self {
        Self { may_win, table: Transpositions::new() }
    }

    fn range(&self, position: &G) -> (i32, i32) {
        let wins = |seat| match position.outcome() {
            Some(outcome) => i32::from(outcome.winner() == Some(seat)),
            None => i32::from((self.may_win)(position, seat)),
        };
        let (lower, upper) = (-wins(!position.turn()), wins(position.turn()));
        if position.outcome().is_some() { (lower + upper, lower + upper) } else { (lower, upper) }
    }

    fn search(&mut self, position: &G, threshold: i32, meter: &mut Meter) -> Option<i32> {
        meter.tick()?;
        let key = position.key();
        let (mut lower, mut upper) =
            self.table.get(key).map_or_else(|| self.range(position), |entry| (entry.lower, entry.upper));
        if lower >= threshold || upper < threshold {
            return Some(if lower >= threshold { lower } else { upper });
        }
        let mut bound = lower;
        for mv in fewest_replies_first(position) {
            bound = bound.max(-self.search(&position.after(mv), 1 - threshold, meter)?);
            if bound >= threshold {
                break;
            }
        }
        *(if bound >= threshold { &mut lower } else { &mut upper }) = bound;
        self.table.put(Entry { key, depth: 0, lower, upper, best: Move::PASS, guessed: false });
        Some(bound)
    }
}

/// A move that ends the game comes first, and the others are the quicker to prove the less they allow.
fn fewest_replies_first<G: Game>(position: &G) -> impl Iterator<Item = Move> + use<G> {
    let mut moves: Vec<_> = position.legal_moves().collect();
    moves.sort_by_cached_key(|&mv| position.after(mv).legal_moves().count());
    moves.into_iter()
}

impl<G: Game> Prover<G> for Exhaustive<G> {
    fn begin(&self, position: &G) -> Proof {
        let (lower, upper) = self.range(position);
        Proof::new(lower, upper, fewest_replies_first(position).collect())
    }

    fn bound(&mut self, position: &G, threshold: i32, effort: &Effort, until: u64) -> Option<i32> {
        self.search(position, threshold, &mut Meter::start(effort, until)?)
    }
}
