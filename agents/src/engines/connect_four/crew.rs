//! How threads divide a search. All search the same tree through one table, and each puts off the moves that
//! another is busy with, by when their results are likely to be in the table. This is known as ABDADA.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::table::Hash;

const INDEX_BITS: u32 = 12;

/// Its marks only steer the order of moves, so a clash or a race among them spoils no result.
pub(super) struct Crew {
    busy: [AtomicBool; 1 << INDEX_BITS],
    done: AtomicBool,
}

impl Crew {
    pub fn new() -> Self {
        Self { busy: [const { AtomicBool::new(false) }; _], done: AtomicBool::new(false) }
    }

    pub fn is_busy_with(&self, hash: Hash) -> bool {
        self.busy[hash.index(INDEX_BITS)].load(Relaxed)
    }

    pub fn set_busy_with(&self, hash: Hash, busy: bool) {
        self.busy[hash.index(INDEX_BITS)].store(busy, Relaxed);
    }

    pub fn is_done(&self) -> bool {
        self.done.load(Relaxed)
    }

    pub fn finish(&self) {
        self.done.store(true, Relaxed);
    }
}
