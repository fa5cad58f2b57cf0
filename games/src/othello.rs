//! Othello on two 64-bit boards, in which `board[y][x]` is bit `8 * y + x`.

use crate::bits::{self, Bits};
use crate::set_up::bitboards;
use crate::{About, Board, BySeat, Details, Game, Illegal, Move, NoOptions, Outcome, Passing, Score, Seat};

/// Columns b to g: a run of discs that is flipped sideways never reaches an edge column.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// Each axis as the shift that steps along it, and the squares on which a disc can be flipped along it.
const AXES: [(u32, u64); 4] = [(1, INNER_COLUMNS), (7, INNER_COLUMNS), (8, u64::MAX), (9, INNER_COLUMNS)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Othello {
    mover: u64,
    waiter: u64,
    /// The mover's placements, which every position is asked for.
    placements: u64,
    turn: Seat,
}

impl Othello {
    /// Any position; `None` where a square holds two discs.
    pub fn from_discs(discs: BySeat<u64>, turn: Seat) -> Option<Self> {
        (discs.0 & discs.1 == 0).then(|| Self::with(discs[turn], discs[!turn], turn))
    }

    fn with(mover: u64, waiter: u64, turn: Seat) -> Self {
        Self { mover, waiter, placements: placements(mover, waiter), turn }
    }

    pub fn discs(&self, seat: Seat) -> u64 {
        if seat == self.turn { self.mover } else { self.waiter }
    }

    /// The squares on which `seat` could play, were it their turn.
    pub fn placements(&self, seat: Seat) -> u64 {
        if seat == self.turn { self.placements } else { placements(self.waiter, self.mover) }
    }

    fn must_pass(&self) -> bool {
        self.placements == 0 && self.placements(!self.turn) != 0
    }

    fn counts(&self) -> BySeat<u32> {
        BySeat::from_fn(|seat| self.discs(seat).count_ones())
    }
}

impl Default for Othello {
    fn default() -> Self {
        Self::with(
            square(Move::at(4, 3)) | square(Move::at(3, 4)),
            square(Move::at(3, 3)) | square(Move::at(4, 4)),
            Seat::One,
        )
    }
}

fn square(mv: Move) -> u64 {
    1 << (8 * mv.y() + mv.x())
}

/// The unbroken runs of `through` that begin one `step` away from a square of `from`. Six is the longest.
#[inline(always)]
fn runs(from: u64, through: u64, step: impl Fn(u64) -> u64) -> u64 {
    let pairs = through & step(through);
    let mut run = through & step(from);
    run |= through & step(run);
    run |= pairs & step(step(run));
    run | pairs & step(step(run))
}

fn placements(mover: u64, waiter: u64) -> u64 {
    let mut beyond_runs = 0;
    for (shift, flippable) in AXES {
        beyond_runs |= runs(mover, waiter & flippable, |discs| discs << shift) << shift;
        beyond_runs |= runs(mover, waiter & flippable, |discs| discs >> shift) >> shift;
    }
    beyond_runs & !(mover | waiter)
}

fn flips(mover: u64, waiter: u64, placed: u64) -> u64 {
    let mut flipped = 0;
    for (shift, flippable) in AXES {
        let onwards = runs(placed, waiter & flippable, |discs| discs << shift);
        let backwards = runs(placed, waiter & flippable, |discs| discs >> shift);
        flipped |= if onwards << shift & mover != 0 { onwards } else { 0 };
        flipped |= if backwards >> shift & mover != 0 { backwards } else { 0 };
    }
    flipped
}

/// The discs that a chain of touching ones joins to `from`.
fn joined(from: u64, discs: u64) -> u64 {
    const COLUMN_A: u64 = 0x0101_0101_0101_0101;
    let row = from | from << 1 & !COLUMN_A | (from & !COLUMN_A) >> 1;
    let grown = (row | row << 8 | row >> 8) & discs;
    if grown == from { from } else { joined(grown, discs) }
}

impl Game for Othello {
    const ABOUT: About = About {
        name: "othello",
        title: "Othello",
        aliases: &["reversi"],
        sides: BySeat("Black", "White"),
        action_fields: &["x", "y"],
        passing: Passing::WhenForced,
    };

    type Options = NoOptions;

    fn new(_: &NoOptions) -> Result<Self, String> {
        Ok(Self::default())
    }

    fn turn(&self) -> Seat {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.placements == 0 && !self.must_pass()).then(|| Outcome::by_points(self.counts()))
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        let pass = self.must_pass().then_some(Move::PASS);
        Bits(self.placements).map(|index| Move::at(index % 8, index / 8)).chain(pass)
    }

    fn objection(&self, mv: Move) -> Option<Illegal> {
        if mv.is_pass() {
            (self.placements != 0).then_some(Illegal::NEEDLESS_PASS)
        } else if mv.x() >= 8 || mv.y() >= 8 {
            Some(Illegal::OFF_BOARD)
        } else if square(mv) & (self.mover | self.waiter) != 0 {
            Some(Illegal::OCCUPIED)
        } else {
            (square(mv) & self.placements == 0).then_some(Illegal::NO_FLIP)
        }
    }

    fn play_unchecked(&mut self, mv: Move) {
        let placed = if mv.is_pass() { 0 } else { square(mv) };
        let flipped = flips(self.mover, self.waiter, placed);
        *self = Self::with(self.waiter ^ flipped, self.mover | flipped | placed, !self.turn);
    }

    fn key(&self) -> u64 {
        bits::hash([self.mover, self.waiter]) ^ self.turn as u64
    }

    fn board(&self) -> Board {
        let discs = BySeat::from_fn(|seat| self.discs(seat));
        Board::from_fn(8, 8, |x, y| bits::owner(discs, 8 * y + x))
    }

    fn score(&self) -> Option<BySeat<Score>> {
        Some(self.counts().map(Score::from))
    }

    fn with_board(&self, board: &Board, turn: Seat, _: &Details) -> Result<Self, String> {
        let discs = bitboards(board, |x, y| square(Move::at(x, y)));
        let (all, centre) = (discs.0 | discs.1, Self::default().mover | Self::default().waiter);
        let first_of =
            |squares: u64| Bits(squares).next().map(|at| self.write_move(Move::at(at % 8, at / 8)));
        if let Some(empty) = first_of(centre & !all) {
            Err(format!("{empty} is empty, but the four centre squares never are"))
        } else if let Some(astray) = first_of(all & !joined(centre, all)) {
            Err(format!("the disc on {astray} is cut off from the centre"))
        } else {
            Ok(Self::with(discs[turn], discs[!turn], turn))
        }
    }
}
