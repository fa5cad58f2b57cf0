//! The null-window search. A win with `n` cells left empty scores `n / 2 + 1`.

use std::cmp::Reverse;

use super::board::{Board, STRIDE, each};
use super::parity;
use super::table::{Hash, Table};
use crate::engines::cpu::Cpu;
use crate::engines::crew::Crew;
use crate::engines::meter::Meter;
use crate::knowledge::ODD_ROWS;

/// A search of fewer plies than this is too small for threads to divide.
const FEWEST_PLIES_SHARED: i32 = 14;

/// How many lines of four run through each cell, by its bit.
#[rustfmt::skip]
const LINES_THROUGH: [u8; 49] = [
    3,  4,  5,  5,  4, 3, 0,
    4,  6,  8,  8,  6, 4, 0,
    5,  8, 11, 11,  8, 5, 0,
    7, 10, 13, 13, 10, 7, 0,
    5,  8, 11, 11,  8, 5, 0,
    4,  6,  8,  8,  6, 4, 0,
    3,  4,  5,  5,  4, 3, 0,
];

/// One thread's search.
pub(super) struct Search<'a, C> {
    pub cpu: C,
    pub table: &'a Table,
    pub crew: Option<&'a Crew>,
    pub meter: Meter<'a>,
}

impl<C: Cpu> Search<'_, C> {
    /// As [`Prover::bound`](crate::engines::proof::Prover::bound), for a mover who cannot win at once.
    pub fn bound(&mut self, board: Board, threshold: i32) -> Option<i32> {
        let ceiling = ceiling(board);
        if ceiling < threshold || board.safe_cells() == 0 {
            return self.meter.tick().map(|()| ceiling);
        }
        self.search(board, Hash::of(board.key()), threshold)
    }

    fn search(&mut self, board: Board, hash: Hash, threshold: i32) -> Option<i32> {
        self.cpu.run(
            #[inline(always)]
            move || self.look_up_or_expand(board, hash, threshold),
        )
    }

    /// The mover has a safe move, and no win at once.
    #[inline(always)]
    fn look_up_or_expand(&mut self, board: Board, hash: Hash, threshold: i32) -> Option<i32> {
        self.meter.tick()?;
        let floor = -((board.empty_cells() - 2) / 2);
        if floor >= threshold {
            return Some(floor);
        }
        let known = self.table.get(hash);
        let (mut lower, mut upper) = (known.lower(), known.upper());
        if lower >= threshold || upper < threshold {
            return Some(if lower >= threshold { lower } else { upper });
        }
        let nodes_before = self.meter.nodes();
        let bound = self.expand(board, hash, threshold)?;
        let nodes = self.meter.nodes() - nodes_before;
        // What was plain at a glance is not worth a slot.
        if nodes > 0 {
            *(if bound >= threshold { &mut lower } else { &mut upper }) = bound;
            self.table.put(hash, lower, upper, nodes);
        }
        Some(bound)
    }

    #[inline(always)]
    fn expand(&mut self, board: Board, hash: Hash, threshold: i32) -> Option<i32> {
        // Before any move is searched, each gets the chance to settle the matter at a glance, or by the table.
        let mut children = [Child::default(); 7];
        let mut count = 0;
        for cell in each(board.safe_cells()) {
            let board = board.after(cell);
            let sure = -ceiling(board);
            if sure >= threshold {
                return Some(sure);
            }
            let hash = Hash::of(board.key());
            self.table.prefetch(hash);
            children[count] = Child { board, hash, appeal: appeal(board, cell) };
            count += 1;
        }
        for child in &children[..count] {
            let sure = -self.table.get(child.hash).upper();
            if sure >= threshold {
                return Some(sure);
            }
        }

        let plies = board.empty_cells() - 2 * threshold.abs();
        if let Some(crew) = self.crew.filter(|_| plies >= FEWEST_PLIES_SHARED) {
            return self.share(crew, hash, &mut children[..count], threshold);
        }
        let (mut best, mut waiting) = (i32::MIN, &mut children[..count]);
        while best < threshold
            && let Some(child) = take_best(&mut waiting, |child| child.appeal)
        {
            best = best.max(-self.search(child.board, child.hash, 1 - threshold)?);
        }
        Some(best)
    }

    /// Searches the children of a position that other threads may be searching too.
    fn share(&mut self, crew: &Crew, hash: Hash, mut waiting: &mut [Child], threshold: i32) -> Option<i32> {
        let mut best = i32::MIN;
        // The first move is likely to be the only one needed, so all threads join in it.
        let is_free = |child: &Child, best| best == i32::MIN || !crew.is_busy_with(child.hash.0);
        while best < threshold
            && let Some(child) = take_best(&mut waiting, |child| (is_free(child, best), child.appeal))
        {
            let proven_meanwhile = self.table.get(hash).lower();
            if proven_meanwhile >= threshold {
                return Some(proven_meanwhile);
            }
            if crew.is_done() {
                return None;
            }
            crew.set_busy_with(child.hash.0, true);
            best = best.max(-self.search(child.board, child.hash, 1 - threshold)?);
            crew.set_busy_with(child.hash.0, false);
        }
        Some(best)
    }
}

/// Cheaper than sorting, since most searches end with the first.
#[inline(always)]
fn take_best<R: Ord>(children: &mut &mut [Child], rank: impl Fn(&Child) -> R) -> Option<Child> {
    let best = (0..children.len()).max_by_key(|&nth| rank(&children[nth]))?;
    children.swap(0, best);
    children.split_off_first_mut().copied()
}

#[derive(Clone, Copy, Default)]
struct Child {
    board: Board,
    hash: Hash,
    appeal: i32,
}

/// The most that a mover who cannot win at once can score. It is exact where the mover has no safe move.
#[inline(always)]
fn ceiling(board: Board) -> i32 {
    let empty = board.empty_cells();
    if board.safe_cells() == 0 { -(empty / 2) } else { parity::ceiling(board).unwrap_or((empty - 1) / 2) }
}

/// How good the move in `cell` looks, from the board after it.
#[inline(always)]
fn appeal(after: Board, cell: u64) -> i32 {
    let threats = after.dangers;
    let own_rows = if after.empty_cells() % 2 == 1 { ODD_ROWS } else { !ODD_ROWS };
    let playable = after.playable();
    let count = |cells: u64| cells.count_ones() as i32;
    // A threat that can be blocked at once is worth less than one that lasts, most of all on the player's own rows.
    40 * count(threats) + 20 * count(threats & own_rows & !playable) - 15 * count(threats & playable)
        + i32::from(LINES_THROUGH[cell.trailing_zeros() as usize])
        - 3 * count(after.safe_cells())
}

/// The columns of the safe cells, the likeliest first.
pub(super) fn likeliest_columns(board: Board) -> Vec<u8> {
    let mut cells: Vec<_> = each(board.safe_cells()).collect();
    cells.sort_by_key(|&cell| Reverse(appeal(board.after(cell), cell)));
    cells.into_iter().map(|cell| (cell.trailing_zeros() / STRIDE) as u8).collect()
}
