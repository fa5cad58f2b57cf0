//! The bounds that are proven, in a table that threads share without locks: an entry is one atomic word.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const KEY_BITS: u32 = 49;

/// 8 KiB at first, and 64 MiB at most.
const FEWEST_INDEX_BITS: u32 = 9;
const MOST_INDEX_BITS: u32 = 22;

/// An entry holds the bits of a hash that not every index tells, so no two positions are ever confused.
const CHECK_BITS: u32 = KEY_BITS - FEWEST_INDEX_BITS;

/// A key with its bits spread, one to one, over the top of a word.
#[derive(Clone, Copy, Default)]
pub(super) struct Hash(pub u64);

impl Hash {
    #[inline(always)]
    pub fn of(key: u64) -> Self {
        Self(key.wrapping_mul(0x0001_3c6e_f372_fe95 << (64 - KEY_BITS)))
    }

    #[inline(always)]
    fn index(self, bits: u32) -> usize {
        (self.0 >> (64 - bits)) as usize
    }

    /// An entry of this position with nothing in it.
    #[inline(always)]
    fn blank(self) -> Entry {
        Entry(self.0 << FEWEST_INDEX_BITS)
    }
}

/// From the top: the check, and a byte each for the work that it took and its two bounds. A bound is held as its
/// distance from beyond every score, so that 0 says nothing.
#[derive(Clone, Copy)]
pub(super) struct Entry(u64);

impl Entry {
    const BEYOND: i32 = 100;

    #[inline(always)]
    pub fn lower(self) -> i32 {
        i32::from(self.0 as u8) - Self::BEYOND
    }

    #[inline(always)]
    pub fn upper(self) -> i32 {
        Self::BEYOND - i32::from((self.0 >> 8) as u8)
    }

    #[inline(always)]
    fn work(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    fn is_of(self, hash: Hash) -> bool {
        (self.0 ^ hash.blank().0) >> (64 - CHECK_BITS) == 0
    }
}

#[derive(Default)]
#[repr(align(16))]
struct Bucket([AtomicU64; 2]);

impl Bucket {
    #[inline(always)]
    fn entries(&self) -> [Entry; 2] {
        [Entry(self.0[0].load(Relaxed)), Entry(self.0[1].load(Relaxed))]
    }
}

pub(super) struct Table {
    buckets: Box<[Bucket]>,
    index_bits: u32,
}

impl Table {
    pub fn new() -> Self {
        Self::with_index_bits(FEWEST_INDEX_BITS)
    }

    fn with_index_bits(index_bits: u32) -> Self {
        Self { buckets: (0..1 << index_bits).map(|_| Bucket::default()).collect(), index_bits }
    }

    /// After how many nodes in all it should grow; never, once it has its full size.
    pub fn nodes_served(&self) -> u64 {
        if self.index_bits < MOST_INDEX_BITS { 8 << self.index_bits } else { u64::MAX }
    }

    /// Doubles the table, and keeps what it holds.
    pub fn grow(&mut self) {
        let larger = Self::with_index_bits(self.index_bits + 1);
        for (index, bucket) in self.buckets.iter().enumerate() {
            for (slot, Entry(entry)) in bucket.entries().into_iter().enumerate() {
                let next_bit = (entry << (self.index_bits - FEWEST_INDEX_BITS) >> 63) as usize;
                larger.buckets[2 * index + next_bit].0[slot].store(entry, Relaxed);
            }
        }
        *self = larger;
    }

    #[inline(always)]
    fn bucket(&self, hash: Hash) -> &Bucket {
        &self.buckets[hash.index(self.index_bits)]
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: Hash) {
        crate::engines::cpu::prefetch(self.bucket(hash));
    }

    #[inline(always)]
    pub fn get(&self, hash: Hash) -> Entry {
        let [first, second] = self.bucket(hash).entries();
        let found = |entry: Entry| if entry.is_of(hash) { entry.0 } else { 0 };
        // Racing threads may have put the position in both slots, so one has to prevail.
        Entry(found(first).max(found(second)))
    }

    /// Takes the position's own slot, or else the one that took fewer nodes to fill.
    #[inline(always)]
    pub fn put(&self, hash: Hash, lower: i32, upper: i32, nodes: u64) {
        let bucket = self.bucket(hash);
        let [first, second] = bucket.entries();
        let slot = second.is_of(hash) | !first.is_of(hash) & (second.work() < first.work());
        let work = u64::from(u64::BITS - nodes.leading_zeros());
        let bounds = ((Entry::BEYOND - upper) << 8 | (Entry::BEYOND + lower)) as u64;
        bucket.0[usize::from(slot)].store(hash.blank().0 | work << 16 | bounds, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_growing_table_forgets_nothing_more_and_confuses_nothing() {
        let keys = || (1..3000_u64).chain((12..KEY_BITS).map(|bit| 1 << bit | 1));
        let bounds_of = |key: u64| (-((key % 19) as i32), (key % 17) as i32);
        let held = |table: &Table| -> Vec<_> {
            let entries = keys().map(|key| (key, table.get(Hash::of(key))));
            let known = entries.filter(|(_, entry)| entry.lower() > -Entry::BEYOND);
            known
                .inspect(|&(key, entry)| assert_eq!((entry.lower(), entry.upper()), bounds_of(key)))
                .map(|(key, _)| key)
                .collect()
        };
        let mut table = Table::new();
        for key in keys() {
            let (lower, upper) = bounds_of(key);
            table.put(Hash::of(key), lower, upper, key % 100);
        }
        let at_first = held(&table);
        assert!(at_first.len() > 900);
        for _ in 0..5 {
            table.grow();
            assert_eq!(held(&table), at_first);
        }
    }
}
