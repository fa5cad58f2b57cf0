//! Positions and moves as arrays and numbers, for learners.

use arena_games::{AnyGame, Board, Cell, Illegal, Move, Passing, Seat};

/// The observer's pieces, the other's, whether the observer has seat 1, and whether the last move was a pass.
pub const PLANES: usize = 4;

/// Numbers the moves row by row, with the pass last in a game where a player may choose it.
#[derive(Clone, Copy)]
pub struct Encoding {
    width: usize,
    height: usize,
    fields: usize,
    placements: usize,
    has_pass: bool,
}

impl Encoding {
    pub fn of(game: &AnyGame) -> Self {
        let (board, about) = (game.board(), game.kind().about());
        let (width, height, fields) = (board.width(), board.rows().len(), about.action_fields.len());
        let placements = match fields {
            1 => width,
            2 => width * height,
            _ => width * height * third_field_values(game, width, height),
        };
        Self { width, height, fields, placements, has_pass: about.passing == Passing::Freely }
    }

    pub fn shape(&self) -> [usize; 3] {
        [self.height, self.width, PLANES]
    }

    pub fn cells(&self) -> usize {
        self.height * self.width
    }

    pub fn actions(&self) -> usize {
        self.placements + usize::from(self.has_pass)
    }

    /// The number of a move that is on the board.
    pub fn index(&self, mv: Move) -> usize {
        let layer = mv.fields().get(2).copied().map_or(0, usize::from);
        let placement = (layer * self.height + usize::from(mv.y())) * self.width + usize::from(mv.x());
        if mv.is_pass() { self.placements } else { placement }
    }

    pub fn move_at(&self, index: usize) -> Option<Move> {
        if index >= self.placements {
            return (index < self.actions()).then_some(Move::PASS);
        }
        let fields = [index % self.width, index / self.width % self.height, index / self.cells()];
        Move::from_fields(&fields.map(|field| field as u8)[..self.fields])
    }
}

/// The board does not show the range of a third field, so the rules are asked.
fn third_field_values(game: &AnyGame, width: usize, height: usize) -> usize {
    let start = AnyGame::new(game.kind(), game.options()).expect("the options gave a game before");
    let is_used = |&value: &u8| {
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| [x as u8, y as u8, value]));
        cells
            .filter_map(|fields| Move::from_fields(&fields))
            .any(|mv| start.check(mv) != Err(Illegal::OFF_BOARD))
    };
    (0..=u8::MAX).rfind(is_used).map_or(0, usize::from) + 1
}

/// Appends the planes of each cell, row by row.
pub fn observe(board: &Board, observer: Seat, just_passed: bool, cells: &mut Vec<[i8; PLANES]>) {
    // A cell's planes are the bytes of one word, which takes no branch and so is many times as quick.
    let plane = |nth: u32| 1_u32 << (8 * nth);
    let (of_one, of_two) = if observer == Seat::One { (plane(0), plane(1)) } else { (plane(1), plane(0)) };
    let everywhere = u32::from(observer == Seat::One) * plane(2) + u32::from(just_passed) * plane(3);
    cells.extend(board.cells().iter().map(|cell| {
        let one = u32::from(matches!(cell, Cell::Piece(Seat::One)));
        let two = u32::from(matches!(cell, Cell::Piece(Seat::Two)));
        (one * of_one + two * of_two + everywhere).to_le_bytes().map(u8::cast_signed)
    }));
}
