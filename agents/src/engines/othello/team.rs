//! One thread's part in a [`Crew`] that solves a position.

use super::board::Board;
use super::children::{Child, Children};
use super::moves::Moves;
use super::search::{Found, Search, Stopped};
use super::table::{Key, Table};
use crate::engines::crew::Crew;

/// A smaller search is over before a second thread could help with it.
pub(super) const FEWEST_EMPTIES_SHARED: u32 = 13;

pub(super) struct Member<'a> {
    crew: &'a Crew,
    /// The shared positions that this thread is inside, each with its `alpha`.
    path: Vec<(Key, i32)>,
}

impl<'a> Member<'a> {
    pub fn of(crew: &'a Crew) -> Self {
        Self { crew, path: Vec::new() }
    }

    /// Whether another thread has answered a question that this one is still working on.
    pub fn is_overtaken(&self, proofs: &Table) -> bool {
        self.crew.is_done() || self.path.iter().any(|&(key, alpha)| answer(proofs, key, alpha).is_ok())
    }
}

fn answer(proofs: &Table, key: Key, alpha: i32) -> Found {
    proofs.get(key).and_then(|entry| Some((entry.settles(alpha, alpha + 1)?, entry.best))).ok_or(Stopped)
}

impl<C: Moves> Search<'_, C> {
    /// As [`Self::try_moves`], but it takes another thread's answer as soon as there is one.
    #[inline(never)]
    pub fn try_moves_together(&mut self, board: Board, moves: [u64; 2], alpha: i32) -> Found {
        let key = Key::of(board);
        loop {
            self.member().path.push((key, alpha));
            let found = self.cpu.run(
                #[inline(always)]
                || self.try_moves::<true>(board, moves, alpha),
            );
            self.member().path.pop();
            let found = found.or_else(|Stopped| answer(&self.tables.proofs, key, alpha));
            // The answer that stopped this thread may since have lost its place in the table.
            if found.is_ok() || self.report().is_err() {
                return found;
            }
        }
    }

    /// The first move is likely to be the only one needed, so all threads join in it.
    #[inline(always)]
    pub fn take_free(&mut self, children: &mut Children, is_first: bool) -> Option<Child> {
        const PUT_OFF: i32 = 1 << 20;
        let crew = self.member().crew;
        let is_taken = |child: &Child| !is_first && crew.is_busy_with(Key::of(child.board).check);
        children.take_least(|child| child.rank + PUT_OFF * i32::from(is_taken(child)))
    }

    #[inline(always)]
    pub fn prove_marked(&mut self, board: Board, alpha: i32) -> Result<i32, Stopped> {
        let (crew, hash) = (self.member().crew, Key::of(board).check);
        crew.set_busy_with(hash, true);
        let found = self.prove(board, alpha);
        crew.set_busy_with(hash, false);
        Ok(found?.0)
    }
}

impl<'a, C> Search<'a, C> {
    fn member(&mut self) -> &mut Member<'a> {
        self.member.as_mut().expect("only a member shares a position")
    }
}
