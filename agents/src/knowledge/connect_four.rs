use arena_games::connect_four::ConnectFour;
use arena_games::{Game, Move, Seat};

use super::Knowledge;

pub(super) const KNOWLEDGE: Knowledge<ConnectFour> = Knowledge {
    evaluations: &[("threats", threats)],
    candidates: |position| {
        let centre_first = [3, 2, 4, 1, 5, 0, 6].map(Move::column);
        centre_first.into_iter().filter(|&mv| position.check(mv).is_ok()).collect()
    },
    ..Knowledge::GENERAL
};

/// The first, third and fifth rows from the bottom.
pub(crate) const ODD_ROWS: u64 = 0x0408_1020_4081 * 0b01_0101;

const CENTRE_COLUMN: u64 = 0x3f << 21;
const MIDDLE_COLUMNS: u64 = CENTRE_COLUMN | CENTRE_COLUMN << 7 | CENTRE_COLUMN >> 7;

/// Counts the cells that would complete a line. As the board fills, the odd rows fall to the first player and
/// the even ones to the second, so a threat on one's own rows counts double.
fn threats(position: &ConnectFour) -> i32 {
    let mover = position.turn();
    if position.threats(mover) & position.playable() != 0 {
        return 5000;
    }
    let worth = |seat: Seat| {
        let (threats, pieces) = (position.threats(seat), position.pieces(seat));
        let own_rows = if seat == Seat::One { ODD_ROWS } else { !ODD_ROWS };
        let central = (pieces & CENTRE_COLUMN).count_ones() + (pieces & MIDDLE_COLUMNS).count_ones();
        (100 * (threats.count_ones() + (threats & own_rows).count_ones()) + 20 * central) as i32
    };
    worth(mover) - worth(!mover)
}
