//! The features of a position. Each is the index of one weight: how the discs lie in a pattern of squares, how
//! many moves a side has, or how many squares are empty.

use std::sync::LazyLock;

use super::board::{Board, Square};
use super::moves::Moves;

/// Each shape once, in the top left; its turns and mirror images share its weights.
pub(super) const SHAPES: [&[Square]; 11] = [
    &[0, 1, 2, 3, 4, 5, 6, 7, 9, 14],
    &[0, 1, 2, 3, 4, 8, 9, 10, 11, 12],
    &[0, 1, 2, 8, 9, 10, 16, 17, 18],
    &[8, 9, 10, 11, 12, 13, 14, 15],
    &[16, 17, 18, 19, 20, 21, 22, 23],
    &[24, 25, 26, 27, 28, 29, 30, 31],
    &[0, 9, 18, 27, 36, 45, 54, 63],
    &[1, 10, 19, 28, 37, 46, 55],
    &[2, 11, 20, 29, 38, 47],
    &[3, 12, 21, 30, 39],
    &[4, 13, 22, 31],
];

/// How many distinct images each shape has on the board.
const IMAGES: [usize; SHAPES.len()] = [4, 8, 4, 4, 4, 4, 2, 4, 4, 4, 4];
const PATTERNS: usize = 46;

/// Where the weights of a shape begin. It has one for each number in base 3 with a digit for each square.
pub(super) const fn first_weight(shape: usize) -> usize {
    if shape == 0 { 0 } else { first_weight(shape - 1) + 3_usize.pow(SHAPES[shape - 1].len() as u32) }
}

const FIRST_WEIGHTS: [usize; PATTERNS] = {
    let (mut firsts, mut pattern, mut shape, mut image) = ([0; PATTERNS], 0, 0, 0);
    while pattern < PATTERNS {
        firsts[pattern] = first_weight(shape);
        (pattern, image) = (pattern + 1, image + 1);
        if image == IMAGES[shape] {
            (shape, image) = (shape + 1, 0);
        }
    }
    firsts
};

/// After the shapes come three counts, each below 64.
const COUNTS: usize = first_weight(SHAPES.len());
pub(super) const WEIGHTS: usize = COUNTS + 3 * 64;

/// A shape under each of the board's eight symmetries.
pub(super) fn images(shape: &[Square]) -> impl Iterator<Item = Vec<Square>> {
    (0..8).map(move |symmetry| {
        let mirrored = shape.iter().map(|square| square ^ [0, 0o07, 0o70, 0o77][symmetry % 4]);
        mirrored.map(|square| if symmetry < 4 { square } else { square % 8 * 8 + square / 8 }).collect()
    })
}

pub(super) fn as_set(squares: &[Square]) -> u64 {
    squares.iter().map(|square| 1 << square).sum()
}

/// A 16-bit number for each pattern, four to a word, padded to whole vectors. No sum carries into the next.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Numbers(pub [[u64; 4]; PATTERNS.div_ceil(16)]);

impl Numbers {
    const ZERO: Self = Self([[0; 4]; _]);

    #[inline(always)]
    fn get(&self, pattern: usize) -> u16 {
        (self.0[pattern / 16][pattern / 4 % 4] >> (pattern % 4 * 16)) as u16
    }
}

/// What the discs of each row add to each pattern's number, so that all are read in 16 vector sums.
pub(super) struct Patterns(Box<[[Numbers; 256]; 8]>);

impl Patterns {
    pub fn get() -> &'static Self {
        static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);
        &PATTERNS
    }

    fn new() -> Self {
        let mut patterns: Vec<Vec<Square>> = Vec::new();
        for image in SHAPES.into_iter().flat_map(images) {
            if patterns.iter().all(|known| as_set(known) != as_set(&image)) {
                patterns.push(image);
            }
        }
        let mut rows = vec![[Numbers::ZERO; 256]; 8];
        for (pattern, squares) in patterns.iter().enumerate() {
            for (digit, square) in (0..).zip(squares) {
                for discs in (0..256).filter(|discs| discs >> (square % 8) & 1 == 1) {
                    rows[usize::from(square / 8)][discs].0[pattern / 16][pattern / 4 % 4] +=
                        3_u64.pow(digit) << (pattern % 4 * 16);
                }
            }
        }
        Self(rows.try_into().ok().expect("there are eight rows"))
    }

    /// Calls `visit` with each feature. A square's digit is 1 for the mover's disc and 2 for the opponent's.
    #[inline(always)]
    pub fn for_each_feature(
        &self,
        cpu: impl Moves,
        board: Board,
        moves: [u64; 2],
        mut visit: impl FnMut(usize),
    ) {
        let mut numbers = Numbers::ZERO;
        for discs in [board.other, board.own] {
            numbers = cpu.sum(&numbers, &numbers);
            for y in 0..8 {
                numbers = cpu.sum(&numbers, &self.0[y][usize::from((discs >> (8 * y)) as u8)]);
            }
        }
        // From memory, since taking lanes out of a vector one by one is slower.
        let numbers = std::hint::black_box(&numbers);
        // Spelt out, so that each first weight is a constant in the code.
        macro_rules! visit_each {
            ($($pair:literal)*) => {$(
                visit(FIRST_WEIGHTS[2 * $pair] + usize::from(numbers.get(2 * $pair)));
                visit(FIRST_WEIGHTS[2 * $pair + 1] + usize::from(numbers.get(2 * $pair + 1)));
            )*};
        }
        visit_each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22);
        for (nth, set) in [moves[0], moves[1], board.empty()].into_iter().enumerate() {
            visit(COUNTS + 64 * nth + set.count_ones() as usize % 64);
        }
    }
}
