use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

use crate::Seat;

/// What stands on a point of a [`Board`], written 0, 1, 2 or 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Empty,
    Piece(Seat),
    /// Closed, but nobody's: a drawn sub-board.
    Drawn,
}

impl Cell {
    const BY_NUMBER: [Self; 4] = [Self::Empty, Self::Piece(Seat::One), Self::Piece(Seat::Two), Self::Drawn];
}

impl From<Option<Seat>> for Cell {
    fn from(owner: Option<Seat>) -> Self {
        owner.map_or(Self::Empty, Self::Piece)
    }
}

impl From<Cell> for u8 {
    #[inline] // another crate calls it for each cell of each state
    fn from(cell: Cell) -> Self {
        // A `match` becomes a branch, which is mispredicted all over each board that is sent.
        Cell::BY_NUMBER.iter().zip(0..).map(|(&other, number)| number * Self::from(cell == other)).sum()
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8((*self).into())
    }
}

/// A grid of cells, written as a list of rows with the top one first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Vec<Vec<u8>>")]
pub struct Board {
    width: usize,
    cells: Vec<Cell>,
}

impl Board {
    /// Asks `cell(x, y)` for each point.
    #[inline(always)] // with a constant size the loops unroll, which makes it three times as quick
    pub fn from_fn<C: Into<Cell>>(width: u8, height: u8, mut cell: impl FnMut(u8, u8) -> C) -> Self {
        let mut cells = Vec::with_capacity(usize::from(width) * usize::from(height));
        for y in 0..height {
            cells.extend((0..width).map(|x| cell(x, y).into()));
        }
        Self { width: width.into(), cells }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Row after row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.cells.chunks(self.width)
    }

    /// The `[x, y]` and owner of each piece, by y and then x.
    pub fn pieces(&self) -> impl Iterator<Item = ([u8; 2], Seat)> {
        self.rows().zip(0..=u8::MAX).flat_map(|(row, y)| {
            row.iter().zip(0..=u8::MAX).filter_map(move |(cell, x)| match *cell {
                Cell::Piece(seat) => Some(([x, y], seat)),
                _ => None,
            })
        })
    }

    /// How many pieces `seat` has on the board.
    pub fn count(&self, seat: Seat) -> u32 {
        self.cells.iter().filter(|&&cell| cell == Cell::Piece(seat)).count() as u32
    }

    /// Each cell as 0, 1, 2 or 3, row after row.
    #[doc(hidden)]
    pub fn numbers(&self) -> Vec<u8> {
        self.cells.iter().map(|&cell| cell.into()).collect()
    }

    /// Gives each player the other's pieces.
    #[doc(hidden)]
    pub fn exchange(&mut self) {
        for cell in &mut self.cells {
            *cell = match *cell {
                Cell::Piece(seat) => Cell::Piece(!seat),
                other => other,
            };
        }
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Row<'a>(&'a [u8]);

        impl Serialize for Row<'_> {
            // In JSON that is a list of numbers, which a formatter can write at once.
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_bytes(self.0)
            }
        }

        serializer.collect_seq(self.numbers().chunks(self.width).map(Row))
    }
}

impl TryFrom<Vec<Vec<u8>>> for Board {
    type Error = &'static str;

    fn try_from(rows: Vec<Vec<u8>>) -> Result<Self, Self::Error> {
        let width = rows.first().map_or(0, Vec::len);
        if width == 0 || rows.iter().any(|row| row.len() != width) {
            return Err("a board is a list of rows of equal length");
        }
        let cells = rows.iter().flatten().map(|&number| Cell::BY_NUMBER.get(usize::from(number)).copied());
        Ok(Self { width, cells: cells.collect::<Option<_>>().ok_or("a board contains only 0, 1, 2 and 3")? })
    }
}

impl JsonSchema for Board {
    fn schema_name() -> Cow<'static, str> {
        "Board".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "board[y][x], with row 0 on top",
            "type": "array",
            "items": { "type": "array", "items": { "enum": [0, 1, 2, 3] } },
        })
    }
}
