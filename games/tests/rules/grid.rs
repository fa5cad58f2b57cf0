//! A board with no tricks, for drawn positions and for the plain rules that check the fast ones.

use std::collections::BTreeMap;

use arena_games::{Board, Cell, MARKS, Move, Seat};

/// `(y, x)`, so that points sort as moves do.
pub type Point = (i8, i8);

/// Every point of the board, with its piece.
pub type Grid = BTreeMap<Point, Option<Seat>>;

pub const DIRECTIONS: [Point; 8] = [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// Reads rows of `X`, `O` and `.`, parted by white space.
pub fn drawn(text: &str) -> Grid {
    let piece = |mark| Seat::BOTH.into_iter().find(|&seat| MARKS[seat] == mark);
    let rows = (0..).zip(text.split_whitespace());
    rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| ((y, x), piece(mark)))).collect()
}

pub fn of(board: &Board) -> Grid {
    let piece = |cell: Cell| Seat::BOTH.into_iter().find(|&seat| cell == Cell::Piece(seat));
    let rows = (0..).zip(board.rows());
    rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, &cell)| ((y, x), piece(cell)))).collect()
}

pub fn points(grid: &Grid, piece: Option<Seat>) -> impl Iterator<Item = Point> {
    grid.iter().filter(move |&(_, &found)| found == piece).map(|(&point, _)| point)
}

/// The points beyond `from` in one direction, without end.
pub fn ray((y, x): Point, (dy, dx): Point) -> impl Iterator<Item = Point> {
    (1..).map(move |steps| (y + steps * dy, x + steps * dx))
}

/// The unbroken run of `seat`'s pieces beyond `from`.
pub fn run(grid: &Grid, from: Point, direction: Point, seat: Seat) -> Vec<Point> {
    ray(from, direction).take_while(|point| grid.get(point) == Some(&Some(seat))).collect()
}

pub fn move_at((y, x): Point) -> Move {
    Move::at(x as u8, y as u8)
}

pub fn point_of(mv: Move) -> Point {
    (mv.y() as i8, mv.x() as i8)
}
