//! What the bitboard games share.

use crate::{BySeat, Seat};

/// The indices of the set bits, lowest first.
pub(crate) struct Bits<T>(pub T);

macro_rules! iterate_bits {
    ($($word:ty),*) => {$(
        impl Iterator for Bits<$word> {
            type Item = u8;

            #[inline]
            fn next(&mut self) -> Option<u8> {
                let index = (self.0 != 0).then(|| self.0.trailing_zeros() as u8)?;
                self.0 &= self.0 - 1;
                Some(index)
            }

            /// Exact, so that choosing at random takes one random number.
            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                let count = self.0.count_ones() as usize;
                (count, Some(count))
            }
        }
    )*};
}

iterate_bits!(u16, u64, u128);

/// Whose bitboard has this bit set.
pub(crate) fn owner<T: Copy + Into<u128>>(pieces: BySeat<T>, index: u8) -> Option<Seat> {
    // A table, since a branch on each cell of a board is mostly guessed wrong.
    const OWNERS: [Option<Seat>; 4] = [None, Some(Seat::One), Some(Seat::Two), None];
    let BySeat(one, two) = pieces.map(|pieces| (pieces.into() >> index) as usize & 1);
    OWNERS[one | two << 1]
}

/// A well-spread hash of one word: the SplitMix64 step, which is a bijection.
pub(crate) const fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

pub(crate) fn hash<const N: usize>(words: [u64; N]) -> u64 {
    words.into_iter().fold(0, |hash, word| mix(hash ^ word))
}
