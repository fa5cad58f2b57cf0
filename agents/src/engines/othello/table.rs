//! A transposition table that threads share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::board::{Board, NO_SQUARE, Square};

/// What a search of some depth learnt: the value lies within `lower..=upper`, and `best` reaches `lower`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub lower: i16,
    pub upper: i16,
    pub best: Square,
    pub depth: u8,
}

impl Entry {
    /// For a search between `alpha` and `beta` that returned `value`.
    #[inline(always)]
    pub fn new(value: i32, alpha: i32, beta: i32, best: Square, depth: u32) -> Self {
        Self {
            lower: if value > alpha { value as i16 } else { i16::MIN },
            upper: if value < beta { value as i16 } else { i16::MAX },
            best,
            depth: depth as u8,
        }
    }

    /// What a search between `alpha` and `beta` may return, if the entry settles that.
    #[inline(always)]
    pub fn settles(self, alpha: i32, beta: i32) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        if lower >= beta { Some(lower) } else { (upper <= alpha || lower == upper).then_some(upper) }
    }

    #[inline(always)]
    fn merged(self, new: Self) -> Self {
        let (lower, upper) = (self.lower.max(new.lower), self.upper.min(new.upper));
        if self.depth > new.depth {
            self
        } else if self.depth < new.depth || lower > upper {
            new
        } else {
            let keeps_best = self.lower > new.lower || new.best == NO_SQUARE;
            Self { lower, upper, best: if keeps_best { self.best } else { new.best }, ..new }
        }
    }

    /// The age and the depth come first, so that the least of several words is the one to replace.
    #[inline(always)]
    fn packed(self, age: u16) -> u64 {
        let bounds = u64::from(self.lower as u16) << 16 | u64::from(self.upper as u16);
        u64::from(age) << 48 | u64::from(self.depth) << 40 | u64::from(self.best) << 32 | bounds
    }

    #[inline(always)]
    fn unpacked(word: u64) -> Self {
        Self {
            lower: (word >> 16) as i16,
            upper: word as i16,
            best: (word >> 32) as u8,
            depth: (word >> 40) as u8,
        }
    }
}

/// Two unrelated hashes, so that a position is mistaken for another once in 2^62 looks.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub place: u64,
    pub check: u64,
}

impl Key {
    #[inline(always)]
    pub fn of(board: Board) -> Self {
        let fold = |word: u64, factor: u64| {
            let product = u128::from(word) * u128::from(factor);
            (product >> 64) as u64 ^ product as u64
        };
        // Two Feistel rounds, which give each board a pair of its own.
        let check = board.other ^ fold(board.own ^ 0x5851_f42d_4c95_7f2d, 0x9e37_79b9_7f4a_7c15);
        Self { place: board.own ^ fold(check, 0xbf58_476d_1ce4_e5b9), check }
    }
}

/// The check is stored XORed with the entry, so a slot that two threads tore between them matches nothing.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    entry: AtomicU64,
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        Self { check: self.check.load(Relaxed).into(), entry: self.entry.load(Relaxed).into() }
    }
}

/// One cache line.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Bucket([Slot; 4]);

pub(super) struct Table {
    buckets: Vec<Bucket>,
    age: u16,
}

impl Table {
    pub fn new() -> Self {
        Self { buckets: vec![Bucket::default()], age: 0 }
    }

    /// Grows to at least 2^`bits` buckets of 64 bytes, and keeps its entries.
    pub fn grow(&mut self, bits: u32) {
        self.buckets.reserve_exact((1_usize << bits).saturating_sub(self.buckets.len()));
        while self.buckets.len() < 1 << bits {
            // One more bit of the key now counts, and each entry is in both places that it may lead to.
            self.buckets.extend_from_within(..);
        }
    }

    /// From now on, the present entries give way to new ones of any depth.
    pub fn grow_older(&mut self) {
        if self.age == u16::MAX {
            *self = Self::new();
        }
        self.age += 1;
    }

    #[inline(always)]
    pub fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[key.place as usize & (self.buckets.len() - 1)]
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Entry> {
        self.bucket(key).0.iter().find_map(|slot| {
            let word = slot.entry.load(Relaxed);
            (slot.check.load(Relaxed) ^ word == key.check).then(|| Entry::unpacked(word))
        })
    }

    #[inline(always)]
    pub fn put(&self, key: Key, mut entry: Entry) {
        let slots = &self.bucket(key).0;
        let (mut chosen, mut least) = (&slots[0], u64::MAX);
        for slot in slots {
            let word = slot.entry.load(Relaxed);
            if slot.check.load(Relaxed) ^ word == key.check {
                (chosen, entry) = (slot, Entry::unpacked(word).merged(entry));
                break;
            }
            if word < least {
                (chosen, least) = (slot, word);
            }
        }
        let word = entry.packed(self.age);
        chosen.check.store(key.check ^ word, Relaxed);
        chosen.entry.store(word, Relaxed);
    }
}
