//! The last few empty squares, where most nodes are. Each square is simply tried, in an order set by parity: the
//! last move in a region is an advantage, so regions with an odd number of empty squares come first.
//!
//! Each function returns a bound on the mover's score: a lower one if it is above `alpha`, else an upper one.

use super::board::{Board, Square, WIPE_OUT};
use super::moves::{Moves, rays};
use super::search::Search;

/// Below every score.
pub(super) const NO_SCORE: i32 = -WIPE_OUT - 1;

/// The quarters of the board that have an odd number of these squares.
#[inline(always)]
pub(super) fn odd_quarters(empty: u64) -> u64 {
    let mut odd = 0;
    for shift in [0, 4, 32, 36] {
        let quarter = 0x0f0f_0f0f << shift;
        odd |= quarter * u64::from((empty & quarter).count_ones() % 2);
    }
    odd
}

/// Tries each square with the search for the others, and passes where none is legal.
macro_rules! try_each {
    ($search:ident, $board:ident, $alpha:ident, $next:ident: $($square:ident then $others:expr),+) => {{
        let (mut board, mut alpha, mut sign) = ($board, $alpha, 1);
        'found: loop {
            $search.nodes += 1;
            let mut best = NO_SCORE;
            $(
                let flips = $search.cpu.flips(board, $square);
                if flips != 0 {
                    best = best.max(-$search.$next(board.played($square, flips), -alpha - 1, $others));
                    if best > alpha {
                        break 'found sign * best;
                    }
                }
            )+
            if best != NO_SCORE {
                break sign * best;
            } else if sign < 0 {
                break $board.final_score();
            }
            (board, alpha, sign) = (board.passed(), -alpha - 1, -1);
        }
    }};
}

impl<C: Moves> Search<'_, C> {
    /// For exactly four empty squares.
    #[inline(always)]
    pub fn last_four(&mut self, board: Board, alpha: i32) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || {
                let mut odd = board.empty() & odd_quarters(board.empty());
                let mut even = board.empty() ^ odd;
                let mut next = || {
                    let set = if odd != 0 { odd } else { even };
                    let square = set & set.wrapping_neg();
                    (odd, even) = (odd & !square, even & !square);
                    square.trailing_zeros() as Square
                };
                let (a, b, c, d) = (next(), next(), next(), next());
                try_each!(self, board, alpha, last_three:
                    a then [b, c, d], b then [a, c, d], c then [d, a, b], d then [c, a, b])
            },
        )
    }

    #[inline(always)]
    fn last_three(&mut self, board: Board, alpha: i32, [a, b, c]: [Square; 3]) -> i32 {
        try_each!(self, board, alpha, last_two: a then [b, c], b then [a, c], c then [a, b])
    }

    #[inline(always)]
    fn last_two(&mut self, board: Board, alpha: i32, [a, b]: [Square; 2]) -> i32 {
        try_each!(self, board, alpha, last_one: a then b, b then a)
    }

    #[inline(always)]
    fn last_one(&mut self, board: Board, alpha: i32, square: Square) -> i32 {
        self.nodes += 1;
        let lead = 2 * board.own.count_ones() as i32 - 63;
        let won = last_flips(board.own, square);
        if won > 0 {
            return lead + 1 + 2 * won;
        }
        // The most that the mover can get now is that the opponent cannot play either.
        let unplayed = lead + lead.signum();
        let lost = if unplayed > alpha { last_flips(board.other, square) } else { 0 };
        if lost > 0 { lead - 1 - 2 * lost } else { unplayed }
    }
}

/// How many discs the side that has `discs` would flip on the only empty square.
#[inline(always)]
fn last_flips(discs: u64, square: Square) -> i32 {
    /// For a place in a full line of eight and one side's discs in it, how many that side flips.
    static FLIPS: [[u8; 256]; 8] = {
        let (mut table, mut index) = ([[0; 256]; 8], 0);
        while index < 8 * 256 {
            let (place, discs) = (index / 256, index % 256);
            let (above, below) = (discs as u32 >> (place + 1), (discs << (8 - place)) as u8);
            let upwards = if above == 0 { 0 } else { above.trailing_zeros() };
            let downwards = if below == 0 { 0 } else { below.leading_zeros() };
            table[place][discs] = (upwards + downwards) as u8;
            index += 1;
        }
        table
    };
    const COLUMN: u64 = 0x0101_0101_0101_0101;
    let (x, y, rays) = (usize::from(square % 8), usize::from(square / 8 % 8), rays(square));
    // A multiplication gathers a line's squares in the top byte.
    let column = |discs: u64| (discs >> x & COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let diagonal = |axis: usize| (discs & (rays.higher[axis] | rays.lower[axis])).wrapping_mul(COLUMN) >> 56;
    let flips = |place: usize, line: u64| i32::from(FLIPS[place][usize::from(line as u8)]);
    flips(x, discs >> (8 * y)) + flips(y, column(discs)) + flips(x, diagonal(2)) + flips(x, diagonal(3))
}
