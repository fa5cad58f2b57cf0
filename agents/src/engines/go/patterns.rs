//! Good shape, as far as the eight points around a move show it.

use std::sync::LazyLock;

use super::board::{Board, Colour};
use super::points::Point;

/// How urgent a move at `*` is, in any rotation or reflection. `X` is the mover's stone and `O` the opponent's,
/// `x` is anything but `X` and `o` anything but `O`, `.` is empty, `#` is off the board, and `?` is anything.
const PATTERNS: [(u8, [&str; 3]); 21] = [
    // Bend round a stone that touches ours: from both sides, from one, at the head of two, or from a wall.
    (4, ["XOX", ".*.", "???"]),
    (2, ["XO.", ".*.", "?.?"]),
    (2, ["XOO", ".*.", "?.?"]),
    (3, ["XO?", "X*.", "?.?"]),
    // Stretch before the opponent does that.
    (3, ["OXO", ".*.", "???"]),
    (2, ["OX.", ".*.", "?.?"]),
    (2, ["OX?", "O*.", "?.?"]),
    // Cut a diagonal, unless into a tiger's mouth, and connect one, unless it is a tiger's mouth already.
    (4, ["XO?", "O*o", "?o?"]),
    (4, ["XO?", "O*O", "?X?"]),
    (4, ["OX?", "X*x", "?x?"]),
    (3, ["OX?", "X*X", "?O?"]),
    // Push through a one-point jump, and answer a peep at one.
    (3, ["?X?", "O*O", "ooo"]),
    (4, ["?O?", "X*X", "xxx"]),
    // On the first line: get in the way of a stone that crawls, or crawl on.
    (1, ["X.?", "O*?", "###"]),
    (1, ["O.?", "X*?", "###"]),
    // Block under our own stone, and cut or link up under theirs.
    (3, ["?X?", "x*O", "###"]),
    (1, ["?O?", "o*X", "###"]),
    // Where the colours meet on the second line: descend, bend under, or throw in.
    (2, ["?XO", "?*?", "###"]),
    (1, ["?OX", "?*o", "###"]),
    (2, ["?OX", "X*O", "###"]),
    // Attach to a stone with one of ours beside the point of contact.
    (1, [".O.", "X*.", "..."]),
];

/// For Black and then White, the urgency of each of the [surroundings](Board::surroundings).
static URGENCIES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| [Colour::Black, Colour::White].map(urgencies));

/// From 0, where no pattern fits, to 4.
pub(super) fn urgency(board: &Board, point: Point) -> u8 {
    URGENCIES[usize::from(board.mover == Colour::White)][usize::from(board.surroundings(point))]
}

fn urgencies(mover: Colour) -> Vec<u8> {
    let mut table = vec![0; 1 << 16];
    for (urgency, rows) in PATTERNS {
        for marks in orientations(rows) {
            // The last point goes in the highest bits.
            let fitting = marks.iter().rev().fold(vec![0], |codes, &mark| {
                let colours = [Colour::Empty, mover, !mover, Colour::Border].into_iter();
                let colours = colours.filter(|&colour| fits(mark, colour, mover));
                colours.flat_map(|colour| codes.iter().map(move |code| code << 2 | colour as usize)).collect()
            });
            fitting.into_iter().for_each(|code| table[code] = urgency.max(table[code]));
        }
    }
    table
}

/// The marks around the centre, row by row, in each of the eight orientations.
fn orientations(rows: [&str; 3]) -> impl Iterator<Item = [u8; 8]> {
    (0..8).map(move |symmetry| {
        [0, 1, 2, 3, 5, 6, 7, 8].map(|nth| {
            let flipped = |at: usize, bit: u8| if symmetry & bit == 0 { at } else { 2 - at };
            let (x, y) = (flipped(nth % 3, 1), flipped(nth / 3, 2));
            if symmetry & 4 == 0 { rows[y].as_bytes()[x] } else { rows[x].as_bytes()[y] }
        })
    })
}

fn fits(mark: u8, colour: Colour, mover: Colour) -> bool {
    match mark {
        b'X' => colour == mover,
        b'O' => colour == !mover,
        b'x' => colour != mover,
        b'o' => colour != !mover,
        b'.' => colour == Colour::Empty,
        b'#' => colour == Colour::Border,
        _ => true,
    }
}
