//! A position as text.

use std::fmt::Write;

use crate::{AnyGame, BySeat, Cell, Move};

/// Each seat's pieces in a [diagram](AnyGame::diagram).
pub const MARKS: BySeat<char> = BySeat('X', 'O');

impl AnyGame {
    /// The board with its coordinates, and if asked, a `+` wherever the mover may play.
    pub fn diagram(&self, with_moves: bool) -> String {
        let position = self.snapshot();
        let playable: Vec<_> =
            position.valid_actions.iter().filter(|_| with_moves).map(|&mv| self.landing(mv)).collect();
        // A point's notation is its column's label and then its row's, if rows have any.
        let label = |x: usize, y: usize| self.notation(Move::at(x as u8, y as u8));
        let mut text = "   ".to_owned();
        (0..position.board.width()).for_each(|x| _ = write!(text, " {:.1}", label(x, 0)));
        for (y, row) in position.board.rows().enumerate() {
            _ = write!(text, "\n{:>3}", &label(0, y)[1..]);
            for (x, cell) in row.iter().enumerate() {
                let mark = match cell {
                    Cell::Piece(seat) => MARKS[*seat],
                    _ if playable.contains(&[x as u8, y as u8]) => '+',
                    _ => '.',
                };
                text.extend([' ', mark]);
            }
        }
        text + "\n"
    }
}
