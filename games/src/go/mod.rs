//! Go, with area scoring and no suicide.

mod options;
mod reading;
mod stones;

use rand::{Rng, RngExt};
use rustc_hash::FxHashSet;

pub use self::options::{GoOptions, Ko};
pub use self::reading::Group;
use self::stones::{Content, Point, Stones};
use crate::game::letter_and_number;
use crate::{
    About, Board, BySeat, Detail, Details, Game, Illegal, Move, Outcome, Passing, Score, Seat, bits,
};

/// The column letters. Go boards have no I, which looks like J.
const COLUMNS: &[u8] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Debug)]
pub struct Go {
    stones: Stones,
    komi: Score,
    ko: Ko,
    turn: Seat,
    captures: BySeat<u32>,
    /// The passes in a row that were just made.
    passes: u8,
    moves_left: u16,
    /// The board before the last move, if that move could begin a ko.
    before_capture: Option<u64>,
    /// What superko forbids. Empty under simple ko.
    seen: FxHashSet<u64>,
}

impl Go {
    pub fn size(&self) -> u8 {
        self.stones.size()
    }

    /// The points that White is given.
    pub fn komi(&self) -> f64 {
        self.komi.0
    }

    /// The stones that each seat has captured.
    pub fn captures(&self) -> BySeat<u32> {
        self.captures
    }

    /// Whether the last move was a pass, so that another ends the game.
    pub fn just_passed(&self) -> bool {
        self.passes > 0
    }

    /// How many more moves the limit allows.
    pub fn moves_left(&self) -> u16 {
        self.moves_left
    }

    /// Each seat's stones and the empty points that only they reach, with komi for White.
    pub fn area(&self) -> BySeat<f64> {
        let mut area = BySeat(0.0, self.komi.0);
        self.stones.owners().into_iter().flatten().for_each(|seat| area[seat] += 1.0);
        area
    }

    /// Whom each point counts for.
    pub fn ownership(&self) -> Board {
        let owners = self.stones.owners();
        self.board_of(|point| owners[usize::from(point)])
    }

    /// A legal placement that `wanted` accepts, or `None` where there is none. Far quicker than listing the
    /// moves, at the price that a point is a little more likely after one that is refused.
    #[doc(hidden)]
    pub fn random_placement(&self, rng: &mut impl Rng, wanted: impl Fn(Move) -> bool) -> Option<Move> {
        let empties = self.stones.empties();
        let (before, after) = empties.split_at(rng.random_range(0..empties.len()));
        let mut moves = after.iter().chain(before).map(|&point| (point, self.stones.move_at(point)));
        moves.find(|&(point, mv)| wanted(mv) && self.objection_at(point).is_none()).map(|(_, mv)| mv)
    }

    /// Quicker than [`Game::outcome`], which also counts the board.
    pub fn is_over(&self) -> bool {
        self.passes >= 2 || self.moves_left == 0
    }

    fn move_limit(size: u8) -> u16 {
        4 * u16::from(size).pow(2)
    }

    fn board_of(&self, owner: impl Fn(Point) -> Option<Seat>) -> Board {
        Board::from_fn(self.size(), self.size(), |x, y| owner(self.stones.point(Move::at(x, y))))
    }

    fn is_on_board(&self, mv: Move) -> bool {
        mv.x() < self.size() && mv.y() < self.size()
    }

    fn objection_at(&self, point: Point) -> Option<Illegal> {
        if self.stones.content(point) != Content::Empty {
            return Some(Illegal::OCCUPIED);
        }
        match self.stones.hash_after(point, self.turn) {
            None => Some(Illegal::SUICIDE),
            hash if hash == self.before_capture => Some(Illegal::KO),
            Some(hash) => {
                let repeats = self.seen.contains(&self.repetition_key(hash, !self.turn));
                repeats.then_some(Illegal::SUPERKO)
            }
        }
    }

    fn repetition_key(&self, board: u64, turn: Seat) -> u64 {
        if self.ko == Ko::Situational && turn == Seat::Two { !board } else { board }
    }

    fn remember_position(&mut self) {
        if self.ko != Ko::Simple {
            self.seen.insert(self.repetition_key(self.stones.hash(), self.turn));
        }
    }

    fn set_up(&mut self, mv: Move, seat: Seat) -> Result<(), Illegal> {
        if !self.is_on_board(mv) {
            return Err(Illegal::OFF_BOARD);
        }
        let point = self.stones.point(mv);
        if self.stones.content(point) != Content::Empty {
            return Err(Illegal::OCCUPIED);
        }
        let all_breathe =
            self.stones.hash_after(point, seat).is_some() && self.stones.place(point, seat) == 0;
        all_breathe.then_some(()).ok_or(Illegal("it leaves a group with no liberty"))
    }
}

impl Game for Go {
    const ABOUT: About = About {
        name: "go",
        title: "Go",
        aliases: &["baduk", "weiqi"],
        sides: BySeat("Black", "White"),
        action_fields: &["x", "y"],
        passing: Passing::Freely,
    };

    type Options = GoOptions;

    fn new(options: &GoOptions) -> Result<Self, String> {
        options.check()?;
        let mut go = Self {
            stones: Stones::new(options.size),
            komi: options.komi,
            ko: options.ko,
            turn: options.first_to_move(),
            captures: BySeat(0, 0),
            passes: 0,
            moves_left: Self::move_limit(options.size),
            before_capture: None,
            seen: FxHashSet::default(),
        };
        for mv in options.handicap_stones()? {
            go.stones.place(go.stones.point(mv), Seat::One);
        }
        for (seat, points) in [(Seat::One, &options.black), (Seat::Two, &options.white)] {
            for text in points {
                let mv = go.read_move(&text.to_lowercase()).ok_or(Illegal("it is not a point of this board"));
                mv.and_then(|mv| go.set_up(mv, seat))
                    .map_err(|reason| format!("the set-up stone {text:?} cannot be placed: {reason}"))?;
            }
        }
        go.remember_position();
        Ok(go)
    }

    fn turn(&self) -> Seat {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| Outcome::by_points(self.area()))
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        let placements = self.stones.points().filter(|&point| self.objection_at(point).is_none());
        let moves = placements.map(|point| self.stones.move_at(point)).chain([Move::PASS]);
        moves.take(if self.is_over() { 0 } else { usize::MAX })
    }

    fn objection(&self, mv: Move) -> Option<Illegal> {
        match mv {
            Move::PASS => None,
            _ if self.is_on_board(mv) => self.objection_at(self.stones.point(mv)),
            _ => Some(Illegal::OFF_BOARD),
        }
    }

    fn play_unchecked(&mut self, mv: Move) {
        let before = self.stones.hash();
        let captured = if mv.is_pass() { 0 } else { self.stones.place(self.stones.point(mv), self.turn) };
        self.captures[self.turn] += captured;
        self.before_capture = (captured == 1).then_some(before);
        self.passes = if mv.is_pass() { self.passes + 1 } else { 0 };
        self.moves_left -= 1;
        self.turn = !self.turn;
        self.remember_position();
    }

    /// Takes in a ko, but not the rest of the history that superko depends on.
    fn key(&self) -> u64 {
        let state = u64::from(self.passes) << 2 | u64::from(self.moves_left == 0) << 1 | self.turn as u64;
        bits::hash([self.stones.hash(), self.before_capture.unwrap_or(0), state])
    }

    fn board(&self) -> Board {
        self.board_of(|point| self.stone_at(point))
    }

    fn score(&self) -> Option<BySeat<Score>> {
        Some(self.area().map(Score))
    }

    fn details(&self) -> Details {
        let mut details = Details::from([
            ("can_pass".into(), Detail::neutral(true)),
            ("captures".into(), Detail::Counts(self.captures)),
            ("komi".into(), Detail::neutral(self.komi)),
        ]);
        if self.is_over() {
            details.insert("ownership".into(), Detail::Board(self.ownership()));
        }
        details
    }

    fn write_move(&self, mv: Move) -> String {
        format!("{}{}", char::from(COLUMNS[usize::from(mv.x())]), self.size() - mv.y())
    }

    fn read_move(&self, text: &str) -> Option<Move> {
        let (letter, row) = letter_and_number(text)?;
        let x = COLUMNS.iter().position(|&column| column == b'A' + letter)?;
        // A row above the board is read as one below it, so that it is refused as off the board.
        Some(Move::at(x as u8, self.size().checked_sub(row).unwrap_or(self.size())))
    }

    fn with_board(&self, board: &Board, turn: Seat, _: &Details) -> Result<Self, String> {
        let mut stones = BySeat(Vec::new(), Vec::new());
        board.pieces().for_each(|([x, y], seat)| stones[seat].push(self.write_move(Move::at(x, y))));
        let (size, komi, ko, BySeat(black, white)) = (self.size(), self.komi, self.ko, stones);
        Self::new(&GoOptions { size, komi, ko, handicap: 0, black, white, first: Some(turn) })
    }

    fn reopen(&mut self) {
        self.passes = 0;
        if self.moves_left == 0 {
            self.moves_left = Self::move_limit(self.size());
        }
    }

    fn random_move(&self, rng: &mut impl Rng) -> Option<Move> {
        if self.is_over() {
            return None;
        }
        // One draw in each round is the pass, which is always legal, so this ends.
        let empties = self.stones.empties();
        loop {
            match empties.get(rng.random_range(0..=empties.len())) {
                None => return Some(Move::PASS),
                Some(&point) if self.objection_at(point).is_none() => {
                    return Some(self.stones.move_at(point));
                }
                Some(_) => {}
            }
        }
    }
}
