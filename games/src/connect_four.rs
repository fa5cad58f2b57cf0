//! Connect Four on two bitboards of seven bits to a column. Bit `7 * x + height` is the cell at that height
//! from the bottom; the seventh bit stays empty, so that no line runs from one column into the next.

use crate::bits::{self, Bits};
use crate::set_up::{bitboards, check_race};
use crate::{About, Board, BySeat, Detail, Details, Game, Illegal, Move, NoOptions, Outcome, Passing, Seat};

const WIDTH: u8 = 7;
const HEIGHT: u8 = 6;
const STRIDE: u8 = HEIGHT + 1;
const BOTTOM_ROW: u64 = 0x0408_1020_4081;
const COLUMN: u64 = (1 << HEIGHT) - 1;
const CELLS: u64 = BOTTOM_ROW * COLUMN;

/// The shifts that step up, across, and along both diagonals.
const DIRECTIONS: [u8; 4] = [1, STRIDE, STRIDE - 1, STRIDE + 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConnectFour {
    pieces: BySeat<u64>,
    turn: Seat,
    /// Whether the last move made a line.
    won: bool,
}

impl ConnectFour {
    pub fn pieces(&self, seat: Seat) -> u64 {
        self.pieces[seat]
    }

    /// The lowest empty cell of each column that has one.
    pub fn playable(&self) -> u64 {
        (self.occupied() + BOTTOM_ROW) & CELLS
    }

    /// The empty cells, playable yet or not, that would complete a line of `seat`.
    pub fn threats(&self, seat: Seat) -> u64 {
        let own = self.pieces[seat];
        let along = |step: u8| {
            let (before, after) = (own << step & own << (2 * step), own >> step & own >> (2 * step));
            before & (own << (3 * step) | own >> step) | after & (own >> (3 * step) | own << step)
        };
        DIRECTIONS.into_iter().fold(0, |cells, step| cells | along(step)) & CELLS & !self.occupied()
    }

    fn occupied(&self) -> u64 {
        self.pieces.0 | self.pieces.1
    }

    /// The cell in which a piece comes to rest; 0 where the column is full.
    fn resting_cell(&self, mv: Move) -> u64 {
        self.playable() & COLUMN << (STRIDE * mv.x())
    }
}

impl Default for ConnectFour {
    fn default() -> Self {
        Self { pieces: BySeat(0, 0), turn: Seat::One, won: false }
    }
}

/// The lowest bit of each line of four along `step`.
fn line_starts(pieces: u64, step: u8) -> u64 {
    let pairs = pieces & pieces >> step;
    pairs & pairs >> (2 * step)
}

fn has_line(pieces: u64) -> bool {
    DIRECTIONS.into_iter().any(|step| line_starts(pieces, step) != 0)
}

fn coordinates(index: u8) -> [u8; 2] {
    [index / STRIDE, HEIGHT - 1 - index % STRIDE]
}

impl Game for ConnectFour {
    const ABOUT: About = About {
        name: "connect-four",
        title: "Connect Four",
        aliases: &["connect4", "c4", "four-in-a-row"],
        sides: BySeat("Red", "Yellow"),
        action_fields: &["column"],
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
        if self.won {
            Some(Outcome::Win(!self.turn))
        } else {
            (self.occupied() == CELLS).then_some(Outcome::Draw)
        }
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        Bits(if self.won { 0 } else { self.playable() }).map(|index| Move::column(index / STRIDE))
    }

    fn objection(&self, mv: Move) -> Option<Illegal> {
        if mv.x() >= WIDTH {
            Some(Illegal::OFF_BOARD)
        } else {
            (self.resting_cell(mv) == 0).then_some(Illegal::FULL_COLUMN)
        }
    }

    fn play_unchecked(&mut self, mv: Move) {
        let own = self.pieces[self.turn] | self.resting_cell(mv);
        self.pieces[self.turn] = own;
        self.won = has_line(own);
        self.turn = !self.turn;
    }

    fn key(&self) -> u64 {
        // Adding a column's filled cells to one side's pieces in it gives a number that no other column has.
        bits::mix(self.occupied() + self.pieces.0)
    }

    fn board(&self) -> Board {
        Board::from_fn(WIDTH, HEIGHT, |x, y| bits::owner(self.pieces, STRIDE * x + HEIGHT - 1 - y))
    }

    fn details(&self) -> Details {
        if !self.won {
            return Details::new();
        }
        let lines = DIRECTIONS.into_iter().fold(0, |lines, step| {
            let starts = line_starts(self.pieces[!self.turn], step);
            (0..4).fold(lines, |lines, nth| lines | starts << (nth * step))
        });
        let cells: Vec<_> = Bits::<u64>(lines).map(coordinates).collect();
        Details::from([("winning_line".into(), Detail::neutral(cells))])
    }

    fn with_board(&self, board: &Board, turn: Seat, _: &Details) -> Result<Self, String> {
        let pieces = bitboards(board, |x, y| 1_u64 << (STRIDE * x + HEIGHT - 1 - y));
        let (all, last) = (pieces.0 | pieces.1, pieces[!turn]);
        if let Some([x, y]) = Bits(all & !(all << 1 | BOTTOM_ROW)).next().map(coordinates) {
            return Err(format!("the piece on board[{y}][{x}] floats above an empty cell"));
        }
        let won = has_line(last);
        let mut on_top = Bits(last & !(all >> 1));
        if won && !has_line(pieces[turn]) && on_top.all(|index| has_line(last & !(1 << index))) {
            return Err("a line was there before the last move, and would have ended the game".to_owned());
        }
        check_race::<Self>(board, turn, pieces.map(has_line)).map(|()| Self { pieces, turn, won })
    }

    fn landing(&self, mv: Move) -> [u8; 2] {
        coordinates(self.resting_cell(mv).trailing_zeros() as u8)
    }

    fn write_move(&self, mv: Move) -> String {
        char::from(b'1' + mv.x()).into()
    }

    fn read_move(&self, text: &str) -> Option<Move> {
        match text.as_bytes() {
            [digit @ b'1'..=b'9'] => Some(Move::column(digit - b'1')),
            _ => None,
        }
    }
}
