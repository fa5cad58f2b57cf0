//! What one thread's search carries. `midgame`, `endgame` and the files beside them add its methods.

use super::board::Square;
use super::evaluation::Evaluation;
use super::table::Table;
use super::team::Member;
use crate::Effort;

const NODES_BETWEEN_REPORTS: u64 = 1024;

/// The search was cut short, so what it would return means nothing.
#[derive(Debug)]
pub(super) struct Stopped;

/// A value that is exact inside the search's window and a bound outside it, and the move that led to it.
pub(super) type Found = Result<(i32, Square), Stopped>;

/// What is kept from one search to the next.
pub(super) struct Tables {
    pub estimates: Table,
    pub proofs: Table,
}

impl Tables {
    pub fn new() -> Self {
        Self { estimates: Table::new(), proofs: Table::new() }
    }

    pub fn grow_older(&mut self) {
        self.estimates.grow_older();
        self.proofs.grow_older();
    }

    /// Up to 16 MiB.
    pub fn make_room_to_estimate(&mut self, depth: u32) {
        self.estimates.grow((depth + 1).min(18));
    }

    /// 16 MiB for 23 empty squares, and twice as much for each one more.
    pub fn make_room_to_solve(&mut self, empties: u32) {
        self.proofs.grow(empties.saturating_sub(5));
    }
}

pub(super) struct Search<'a, C> {
    pub cpu: C,
    pub evaluation: Evaluation<'a>,
    pub tables: &'a Tables,
    /// Whether estimates may be inexact for their depth, which makes them much quicker.
    pub selective: bool,
    pub member: Option<Member<'a>>,
    /// Those visited since the last report to `effort`.
    pub nodes: u64,
    nodes_allowed: u64,
    effort: &'a Effort,
}

impl<'a, C> Search<'a, C> {
    pub fn new(cpu: C, evaluation: Evaluation<'a>, tables: &'a Tables, effort: &'a Effort) -> Self {
        Self { cpu, evaluation, tables, selective: true, member: None, nodes: 0, nodes_allowed: 0, effort }
    }

    /// Counts a node at which the search can stop.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes > self.nodes_allowed { self.report() } else { Ok(()) }
    }

    #[cold]
    pub fn report(&mut self) -> Result<(), Stopped> {
        let goes_on = self.effort.spend(std::mem::take(&mut self.nodes))
            && !self.member.as_ref().is_some_and(|member| member.is_overtaken(&self.tables.proofs));
        self.nodes_allowed = if goes_on { self.effort.nodes_left().min(NODES_BETWEEN_REPORTS) } else { 0 };
        goes_on.then_some(()).ok_or(Stopped)
    }
}

impl<C> Drop for Search<'_, C> {
    fn drop(&mut self) {
        self.effort.spend(self.nodes);
    }
}
