//! Ultimate tic-tac-toe on two 81-bit boards, in which `board[y][x]` is bit `9 * y + x`. Sub-boards are
//! numbered 0 to 8 like the cells of [tic-tac-toe](crate::tic_tac_toe), and sets of them are 9-bit boards.

use crate::bits::{self, Bits};
use crate::set_up::{bitboards, check_race};
use crate::tic_tac_toe::{has_line, winning_line};
use crate::{
    About, Board, BySeat, Cell, Detail, Details, Game, Illegal, Move, NoOptions, Outcome, Passing, Seat,
};

const ALL_CELLS: u128 = (1 << 81) - 1;

/// The cells of sub-board 0.
const FIRST_SUB_BOARD: u128 = 0o007_007_007;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UltimateTicTacToe {
    marks: BySeat<u128>,
    /// The empty cells of the sub-boards that are still open; none once the game is over.
    open: u128,
    won: BySeat<u16>,
    drawn: u16,
    active: Option<u8>,
    turn: Seat,
}

impl UltimateTicTacToe {
    /// The marks of `seat` in one sub-board, as a 9-bit board.
    pub fn marks(&self, seat: Seat, sub_board: u8) -> u16 {
        let rows = (self.marks[seat] >> corner(sub_board)) as u32;
        (rows & 0o007 | rows >> 6 & 0o070 | rows >> 12 & 0o700) as u16
    }

    /// The sub-boards that `seat` has won.
    pub fn won(&self, seat: Seat) -> u16 {
        self.won[seat]
    }

    /// The sub-boards that are full, and nobody's.
    pub fn drawn(&self) -> u16 {
        self.drawn
    }

    /// The sub-board in which the mover must play; `None` for a free choice.
    pub fn active(&self) -> Option<u8> {
        self.active
    }

    fn playable(&self) -> u128 {
        self.open & self.active.map_or(ALL_CELLS, cells_of)
    }
}

impl Default for UltimateTicTacToe {
    fn default() -> Self {
        Self {
            marks: BySeat(0, 0),
            open: ALL_CELLS,
            won: BySeat(0, 0),
            drawn: 0,
            active: None,
            turn: Seat::One,
        }
    }
}

/// The index of a sub-board's top left cell.
fn corner(sub_board: u8) -> u8 {
    27 * (sub_board / 3) + 3 * (sub_board % 3)
}

fn cells_of(sub_board: u8) -> u128 {
    FIRST_SUB_BOARD << corner(sub_board)
}

fn cell(mv: Move) -> u128 {
    1 << (9 * mv.y() + mv.x())
}

/// The sub-board that `active_macro` names.
fn active_sub_board(details: &Details) -> Result<Option<u8>, &'static str> {
    let read = |detail| serde_json::from_value::<Option<[u8; 2]>>(serde_json::json!(detail)).ok();
    match details.get("active_macro").and_then(read) {
        Some(None) => Ok(None),
        Some(Some([row @ 0..3, column @ 0..3])) => Ok(Some(3 * row + column)),
        _ => Err("the board needs active_macro: the [row, column] of a sub-board, or null for a free choice"),
    }
}

impl Game for UltimateTicTacToe {
    const ABOUT: About = About {
        name: "ultimate-tic-tac-toe",
        title: "Ultimate tic-tac-toe",
        aliases: &["uttt", "ultimate", "ultimate-ttt"],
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
        let last = !self.turn;
        (self.open == 0).then(|| if has_line(self.won[last]) { Outcome::Win(last) } else { Outcome::Draw })
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        Bits(self.playable()).map(|index| Move::at(index % 9, index / 9))
    }

    fn objection(&self, mv: Move) -> Option<Illegal> {
        if mv.x() >= 9 || mv.y() >= 9 {
            Some(Illegal::OFF_BOARD)
        } else if cell(mv) & (self.marks.0 | self.marks.1) != 0 {
            Some(Illegal::OCCUPIED)
        } else if cell(mv) & self.open == 0 {
            Some(Illegal::CLOSED_SUB_BOARD)
        } else {
            (cell(mv) & self.playable() == 0).then_some(Illegal::OTHER_SUB_BOARD)
        }
    }

    fn play_unchecked(&mut self, mv: Move) {
        let sub_board = 3 * (mv.y() / 3) + mv.x() / 3;
        self.marks[self.turn] |= cell(mv);
        self.open &= !cell(mv);
        if has_line(self.marks(self.turn, sub_board)) {
            self.won[self.turn] |= 1 << sub_board;
            self.open &= if has_line(self.won[self.turn]) { 0 } else { !cells_of(sub_board) };
        } else if self.open & cells_of(sub_board) == 0 {
            self.drawn |= 1 << sub_board;
        }
        let sent_to = 3 * (mv.y() % 3) + mv.x() % 3;
        self.active = (self.open & cells_of(sent_to) != 0).then_some(sent_to);
        self.turn = !self.turn;
    }

    fn key(&self) -> u64 {
        let BySeat(x, o) = self.marks;
        let rest = (x >> 64) << 32 | (o >> 64) << 8 | u128::from(self.active.unwrap_or(9));
        bits::hash([x as u64, o as u64, rest as u64])
    }

    fn board(&self) -> Board {
        Board::from_fn(9, 9, |x, y| bits::owner(self.marks, 9 * y + x))
    }

    fn details(&self) -> Details {
        let macro_board = Board::from_fn(3, 3, |x, y| match 3 * y + x {
            sub_board if self.drawn >> sub_board & 1 == 1 => Cell::Drawn,
            sub_board => bits::owner(self.won, sub_board).into(),
        });
        // Row first, unlike every other pair: SI2 agents read it so.
        let active_macro = self.active.map(|sub_board| [sub_board / 3, sub_board % 3]);
        let mut details = winning_line(self.won[!self.turn]);
        details.insert("macro_board".into(), Detail::Board(macro_board));
        details.insert("active_macro".into(), Detail::neutral(active_macro));
        details
    }

    fn with_board(&self, board: &Board, turn: Seat, details: &Details) -> Result<Self, String> {
        let marks = bitboards(board, |x, y| cell(Move::at(x, y)));
        let (open, active) = (ALL_CELLS & !(marks.0 | marks.1), active_sub_board(details)?);
        let mut position = Self { marks, open, active, turn, ..Self::default() };
        let name = |sub_board: u8| format!("sub-board [{}, {}]", sub_board / 3, sub_board % 3);
        for sub_board in 0..9 {
            let lines = BySeat::from_fn(|seat| has_line(position.marks(seat, sub_board)));
            if lines == BySeat(true, true) {
                return Err(format!("both players have a line in {}", name(sub_board)));
            } else if let Some(winner) = Seat::BOTH.into_iter().find(|&seat| lines[seat]) {
                position.won[winner] |= 1 << sub_board;
                position.open &= !cells_of(sub_board);
            } else if open & cells_of(sub_board) == 0 {
                position.drawn |= 1 << sub_board;
            }
        }
        if has_line(position.won[!turn]) {
            (position.open, position.active) = (0, None);
        }
        if let Some(closed) = position.active.filter(|_| position.playable() == 0) {
            return Err(format!("active_macro names {}, which is closed", name(closed)));
        }
        check_race::<Self>(board, turn, position.won.map(has_line)).map(|()| position)
    }
}
