//! How threads divide a search. All search the same tree through one table, and each puts off the moves that
//! another is busy with, by when their results are likely to be in the table. This is known as ABDADA.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

const INDEX_BITS: u32 = 12;

/// Its marks only steer the order of moves, so a clash or a race among them spoils no result.
pub(super) struct Crew {
    busy: [AtomicBool; 1 << INDEX_BITS],
    done: AtomicBool,
}

impl Crew {
    /// Runs `search` on each thread, and returns what one of them found.
    pub fn run<T: Send>(threads: NonZeroUsize, search: impl Fn(&Self) -> Option<T> + Sync) -> Option<T> {
        let crew = Self { busy: [const { AtomicBool::new(false) }; _], done: AtomicBool::new(false) };
        let work = || search(&crew).inspect(|_| crew.done.store(true, Relaxed));
        thread::scope(|scope| {
            // Any one thread finds the answer, so it does no harm if the system refuses some.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..threads.get()).map_while(spawn).collect();
            work().or_else(|| helpers.into_iter().find_map(|helper| helper.join().ok()?))
        })
    }

    /// A position is known by the top bits of its hash.
    fn mark(&self, hash: u64) -> &AtomicBool {
        &self.busy[(hash >> (64 - INDEX_BITS)) as usize]
    }

    pub fn is_busy_with(&self, hash: u64) -> bool {
        self.mark(hash).load(Relaxed)
    }

    pub fn set_busy_with(&self, hash: u64, busy: bool) {
        self.mark(hash).store(busy, Relaxed);
    }

    pub fn is_done(&self) -> bool {
        self.done.load(Relaxed)
    }
}
