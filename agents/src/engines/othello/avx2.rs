//! Moves and flips along all four axes at once, one in each lane of a vector.

#![expect(unsafe_code, reason = "vector instructions")]

use std::arch::x86_64::*;

use super::board::{Board, INNER_COLUMNS, Square};
use super::moves::{Moves, rays};
use super::patterns::Numbers;
use crate::engines::cpu::Avx2;

// SAFETY, in each method: an `Avx2` exists only where the processor has these instructions.
impl Moves for Avx2 {
    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        unsafe { moves(board) }
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        unsafe { flips(board, square) }
    }

    #[inline(always)]
    fn sum(self, a: &Numbers, b: &Numbers) -> Numbers {
        unsafe { Numbers([sum(a.0[0], b.0[0]), sum(a.0[1], b.0[1]), sum(a.0[2], b.0[2])]) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn vector(lanes: [u64; 4]) -> __m256i {
    _mm256_setr_epi64x(lanes[0] as i64, lanes[1] as i64, lanes[2] as i64, lanes[3] as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn sum(a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
    // SAFETY: any 32 bytes are four words.
    unsafe { std::mem::transmute(_mm256_add_epi16(vector(a), vector(b))) }
}

/// The shifts that take this many steps along each axis.
#[inline]
#[target_feature(enable = "avx2")]
fn steps(count: u64) -> __m256i {
    vector([count, 8 * count, 9 * count, 7 * count])
}

#[inline]
#[target_feature(enable = "avx2")]
fn union_of_lanes(lanes: __m256i) -> u64 {
    let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves(board: Board) -> u64 {
    let own = vector([board.own; 4]);
    let flippable = vector([INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS]);
    let other = _mm256_and_si256(vector([board.other; 4]), flippable);
    // The squares just past the runs of the opponent's discs that begin beside the mover's. Six is the longest.
    macro_rules! past_runs {
        ($shift:ident) => {{
            let pairs = _mm256_and_si256(other, $shift(other, steps(1)));
            let mut runs = _mm256_and_si256(other, $shift(own, steps(1)));
            runs = _mm256_or_si256(runs, _mm256_and_si256(other, $shift(runs, steps(1))));
            runs = _mm256_or_si256(runs, _mm256_and_si256(pairs, $shift(runs, steps(2))));
            runs = _mm256_or_si256(runs, _mm256_and_si256(pairs, $shift(runs, steps(2))));
            $shift(runs, steps(1))
        }};
    }
    union_of_lanes(_mm256_or_si256(past_runs!(_mm256_sllv_epi64), past_runs!(_mm256_srlv_epi64)))
        & board.empty()
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(board: Board, square: Square) -> u64 {
    let (own, other) = (vector([board.own; 4]), vector([board.other; 4]));
    let anchored = |run, anchor| _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, _mm256_setzero_si256()), run);

    // Upwards, subtracting 1 finds all that lies before the first square that is not the opponent's.
    let ray = vector(rays(square).higher);
    let stops = _mm256_andnot_si256(other, ray);
    let to_first_stop = _mm256_xor_si256(stops, _mm256_sub_epi64(stops, vector([1; 4])));
    let reach = _mm256_and_si256(to_first_stop, ray);
    let higher = anchored(_mm256_and_si256(reach, other), _mm256_and_si256(reach, own));

    // Downwards there is no such trick, so that square is smeared over all that lies beyond it.
    let ray = vector(rays(square).lower);
    let mut beyond = _mm256_andnot_si256(other, ray);
    for count in [1, 2, 4] {
        beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, steps(count)));
    }
    let run = _mm256_andnot_si256(beyond, ray);
    let lower = anchored(run, _mm256_and_si256(_mm256_srlv_epi64(run, steps(1)), _mm256_and_si256(ray, own)));

    union_of_lanes(_mm256_or_si256(higher, lower))
}
