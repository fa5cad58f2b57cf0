//! Tic-tac-toe on two 9-bit boards, in which `board[y][x]` is bit `3 * y + x`.

use crate::bits::{self, Bits};
use crate::set_up::{bitboards, check_race};
use crate::{About, Board, BySeat, Detail, Details, Game, Illegal, Move, NoOptions, Outcome, Passing, Seat};

/// Every cell. In octal, each digit is a row.
pub(crate) const FULL: u16 = 0o777;

/// The rows, columns and diagonals.
pub const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

pub(crate) fn has_line(marks: u16) -> bool {
    LINES.iter().any(|line| marks & line == *line)
}

/// The `winning_line` field, where these marks hold a line.
pub(crate) fn winning_line(marks: u16) -> Details {
    let cells = LINES.iter().filter(|&line| marks & line == *line).fold(0, |cells, line| cells | line);
    let cells: Vec<_> = Bits::<u16>(cells).map(|index| [index % 3, index / 3]).collect();
    (!cells.is_empty()).then(|| ("winning_line".into(), Detail::neutral(cells))).into_iter().collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TicTacToe {
    marks: BySeat<u16>,
    turn: Seat,
}

impl TicTacToe {
    pub fn marks(&self, seat: Seat) -> u16 {
        self.marks[seat]
    }

    fn empty(&self) -> u16 {
        FULL & !(self.marks.0 | self.marks.1)
    }

    fn is_won(&self) -> bool {
        has_line(self.marks[!self.turn])
    }
}

impl Default for TicTacToe {
    fn default() -> Self {
        Self { marks: BySeat(0, 0), turn: Seat::One }
    }
}

fn cell(mv: Move) -> u16 {
    1 << (3 * mv.y() + mv.x())
}

impl Game for TicTacToe {
    const ABOUT: About = About {
        name: "tic-tac-toe",
        title: "Tic-tac-toe",
        aliases: &["ttt", "noughts-and-crosses"],
        sides: BySeat("X", "O"),
        action_fields: &["x", "y"],
        passing: Passing::Never,
    };

    type Options = NoOptions;

    fn new(_: &NoOptions) -> Result<Self, String> {
        Ok(Self::default())
    }

    fn turn(&self) -> Seat {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.is_won() {
            Some(Outcome::Win(!self.turn))
        } else {
            (self.empty() == 0).then_some(Outcome::Draw)
        }
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        Bits(if self.is_won() { 0 } else { self.empty() }).map(|index| Move::at(index % 3, index / 3))
    }

    fn objection(&self, mv: Move) -> Option<Illegal> {
        if mv.x() >= 3 || mv.y() >= 3 {
            Some(Illegal::OFF_BOARD)
        } else {
            (cell(mv) & self.empty() == 0).then_some(Illegal::OCCUPIED)
        }
    }

    fn play_unchecked(&mut self, mv: Move) {
        self.marks[self.turn] |= cell(mv);
        self.turn = !self.turn;
    }

    fn key(&self) -> u64 {
        bits::mix(u64::from(self.marks.0) << 9 | u64::from(self.marks.1))
    }

    fn board(&self) -> Board {
        Board::from_fn(3, 3, |x, y| bits::owner(self.marks, 3 * y + x))
    }

    fn details(&self) -> Details {
        winning_line(self.marks[!self.turn])
    }

    fn with_board(&self, board: &Board, turn: Seat, _: &Details) -> Result<Self, String> {
        let marks = bitboards(board, |x, y| cell(Move::at(x, y)));
        check_race::<Self>(board, turn, marks.map(has_line)).map(|()| Self { marks, turn })
    }
}
