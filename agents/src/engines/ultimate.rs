//! Playouts of Ultimate tic-tac-toe, on a 9-bit board for each sub-board, so that a move costs a few look-ups.

use arena_games::tic_tac_toe::LINES;
use arena_games::ultimate::UltimateTicTacToe;
use arena_games::{Game, Move, Seat};
use rand::Rng as _;

use crate::Rng;

const ALL: u16 = 0o777;

/// For each set of marks, the cells that would complete a line of them.
static COMPLETING: [u16; 512] = {
    let mut table = [0; 512];
    let mut index = 0;
    while index < 512 * LINES.len() {
        let missing = LINES[index / 512] & !(index % 512) as u16;
        if missing.is_power_of_two() {
            table[index % 512] |= missing;
        }
        index += 1;
    }
    table
};

/// For each set of cells, their number, and their indices in four bits each.
static MEMBERS: [(u8, u64); 512] = {
    let mut table = [(0, 0); 512];
    let mut set = 1;
    while set < 512 {
        let (count, rest) = table[set & (set - 1)];
        table[set] = (count + 1, rest << 4 | set.trailing_zeros() as u64);
        set += 1;
    }
    table
};

fn completing(marks: u16) -> u16 {
    COMPLETING[usize::from(marks & ALL)]
}

/// The index of a random member of a set that is not empty.
fn any_of(set: u16, rng: &mut Rng) -> usize {
    let (count, indices) = MEMBERS[usize::from(set & ALL)];
    let nth = (u64::from(rng.next_u32()) * u64::from(count)) >> 32;
    (indices >> (4 * nth) & 15) as usize
}

/// What one player has. Sets of sub-boards are 9-bit boards too.
struct Side {
    seat: Seat,
    marks: [u16; 9],
    won: u16,
    /// The sub-boards that one more mark would win, if they are still open.
    ripe: u16,
}

impl Side {
    fn new(position: &UltimateTicTacToe, seat: Seat) -> Self {
        let marks = std::array::from_fn(|sub| position.marks(seat, sub as u8));
        let is_ripe = |&sub: &u8| completing(marks[usize::from(sub)]) & !position.marks(!seat, sub) != 0;
        Self { seat, marks, won: position.won(seat), ripe: (0..9).filter(is_ripe).map(|sub| 1 << sub).sum() }
    }

    /// The sub-boards in which one more mark would win the game, if they are still open.
    fn decisive(&self) -> u16 {
        self.ripe & completing(self.won)
    }

    fn review(&mut self, sub: usize, empty: u16) {
        self.ripe = self.ripe & !(1 << sub) | u16::from(completing(self.marks[sub]) & empty != 0) << sub;
    }
}

/// Plays at random, but takes a win in one, and tries to give the opponent neither that nor a free choice. Taking
/// every sub-board that it can would make the search weaker.
pub(crate) fn playout(position: &mut UltimateTicTacToe, _: Move, rng: &mut Rng) -> Option<Seat> {
    play(position, rng, |_, _| ())
}

/// Tells `watch` the sub-board and the cell of each move before the winning one.
fn play(position: &UltimateTicTacToe, rng: &mut Rng, mut watch: impl FnMut(usize, usize)) -> Option<Seat> {
    let (mut mover, mut other) =
        (&mut Side::new(position, position.turn()), &mut Side::new(position, !position.turn()));
    let mut open = ALL & !(mover.won | other.won | position.drawn());
    let mut allowed = position.active().map_or(open, |sub| 1 << sub);
    while allowed != 0 {
        if mover.decisive() & allowed != 0 {
            return Some(mover.seat);
        }
        let sub = any_of(allowed, rng);
        let empty = ALL & !(mover.marks[sub] | other.marks[sub]);
        let cell = any_of(preferring(empty, open & !other.decisive()), rng);
        watch(sub, cell);

        let (left, wins) = (empty & !(1 << cell), completing(mover.marks[sub]) >> cell & 1);
        mover.marks[sub] |= 1 << cell;
        mover.won |= wins << sub;
        open &= !((wins | u16::from(left == 0)) << sub);
        mover.review(sub, left);
        other.review(sub, left);
        allowed = preferring(open, 1 << cell);
        (mover, other) = (other, mover);
    }
    None
}

/// The preferred members of a set, or all where it has none.
fn preferring(set: u16, preferred: u16) -> u16 {
    if set & preferred == 0 { set } else { set & preferred }
}

#[cfg(test)]
mod tests {
    use arena_games::Outcome;
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_playout_follows_the_rules_and_ends_at_the_first_win_in_one() {
        let rng = &mut Rng::seed_from_u64(1);
        let winner_in_one = |position: &UltimateTicTacToe| {
            position.legal_moves().find_map(|mv| position.after(mv).outcome()?.winner())
        };
        for _ in 0..50 {
            let mut start = UltimateTicTacToe::default();
            while let Some(mv) = start.random_move(rng) {
                let mut position = start;
                let winner = play(&start, rng, |sub, cell| {
                    assert_eq!(winner_in_one(&position), None);
                    let (x, y) = (sub % 3 * 3 + cell % 3, sub / 3 * 3 + cell / 3);
                    position.play(Move::at(x as u8, y as u8)).unwrap();
                });
                assert_eq!(winner, winner_in_one(&position));
                assert_eq!(position.outcome(), winner.is_none().then_some(Outcome::Draw));
                start.play_unchecked(mv);
            }
        }
    }
}
