//! A position as the search needs it, with bits laid out as in [`arena_games::connect_four`].

use arena_games::Game;
use arena_games::connect_four::ConnectFour;

/// The bits of a column: its six cells, and an empty one on top.
pub(super) const STRIDE: u32 = 7;
pub(super) const BOTTOM_ROW: u64 = 0x0408_1020_4081;
pub(super) const COLUMN: u64 = 0b11_1111;
pub(super) const CELLS: u64 = BOTTOM_ROW * COLUMN;

/// The shifts that step across and along both diagonals.
const SIDEWAYS: [u32; 3] = [STRIDE, STRIDE - 1, STRIDE + 1];

/// A position in which nobody has a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Board {
    /// The mover's pieces.
    pub own: u64,
    pub occupied: u64,
    /// The empty cells that would complete a line of the opponent.
    pub dangers: u64,
}

impl Board {
    pub fn of(position: &ConnectFour) -> Self {
        let (own, opposing) = (position.pieces(position.turn()), position.pieces(!position.turn()));
        Self { own, occupied: own | opposing, dangers: position.threats(!position.turn()) }
    }

    #[inline(always)]
    pub fn after(self, cell: u64) -> Self {
        let occupied = self.occupied | cell;
        Self { own: self.own ^ self.occupied, occupied, dangers: completing(self.own | cell) & !occupied }
    }

    #[inline(always)]
    pub fn empty_cells(self) -> i32 {
        (CELLS ^ self.occupied).count_ones() as i32
    }

    #[inline(always)]
    pub fn playable(self) -> u64 {
        (self.occupied + BOTTOM_ROW) & CELLS
    }

    pub fn can_win(self) -> bool {
        completing(self.own) & self.playable() != 0
    }

    /// The playable cells after which the opponent cannot win at once.
    #[inline(always)]
    pub fn safe_cells(self) -> u64 {
        let forced = self.playable() & self.dangers;
        let cells = match forced {
            0 => self.playable(),
            _ if forced & (forced - 1) == 0 => forced,
            _ => 0,
        };
        cells & !(self.dangers >> 1)
    }

    /// 49 bits that no other position has, except perhaps its mirror image.
    #[inline(always)]
    pub fn key(self) -> u64 {
        /// Later in the game, a search hardly ever meets both images.
        const FEWEST_EMPTY_CELLS_MIRRORED: i32 = 28;
        let key = self.own + self.occupied;
        if self.empty_cells() < FEWEST_EMPTY_CELLS_MIRRORED {
            return key;
        }
        let column = |x: u32| (key >> (STRIDE * x) & 0x7f) << (STRIDE * (6 - x));
        key.min((0..7).map(column).sum())
    }
}

/// The cells that would give these pieces a line, where gravity allows.
#[inline(always)]
fn completing(pieces: u64) -> u64 {
    let mut cells = pieces << 1 & pieces << 2 & pieces << 3;
    for step in SIDEWAYS {
        let (before, after) = (pieces << step & pieces << (2 * step), pieces >> step & pieces >> (2 * step));
        cells |= before & (pieces << (3 * step) | pieces >> step)
            | after & (pieces >> (3 * step) | pieces << step);
    }
    cells & CELLS
}

#[inline(always)]
pub(super) fn has_line(pieces: u64) -> bool {
    let starts = |step: u32| {
        let pairs = pieces & pieces >> step;
        pairs & pairs >> (2 * step)
    };
    starts(1) | starts(SIDEWAYS[0]) | starts(SIDEWAYS[1]) | starts(SIDEWAYS[2]) != 0
}

/// Each of these cells alone, from the left.
#[inline(always)]
pub(super) fn each(mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let cell = cells & cells.wrapping_neg();
        cells ^= cell;
        (cell != 0).then_some(cell)
    })
}
