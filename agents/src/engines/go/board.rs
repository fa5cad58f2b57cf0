//! The board that the search plays on. Unlike the referee's, it knows every group's liberties and every point's
//! surroundings at a glance, and of the past it remembers only a simple ko.

use std::ops::Not;

use arena_games::go::Go;
use arena_games::{Game, Move, Seat};

use super::points::{MOST_POINTS, PASS, Point, Points};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colour {
    Empty,
    Black,
    White,
    Border,
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
            other => other,
        }
    }
}

impl From<Seat> for Colour {
    fn from(seat: Seat) -> Self {
        if seat == Seat::One { Self::Black } else { Self::White }
    }
}

#[derive(Clone, Copy)]
struct Slot {
    colour: Colour,
    /// The colours of the eight points around it, row by row, two bits each from the lowest up.
    surroundings: u16,
    /// Of a stone: the point under which its group is kept.
    head: Point,
    /// Of a stone: the next in its group's ring. Of an empty point: its place in `Board::empties`.
    link: u16,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub size: u16,
    pub liberty_count: u16,
    pub liberties: Points,
}

#[derive(Clone)]
pub(super) struct Board {
    pub size: u8,
    pub mover: Colour,
    /// The last move, and the one before it.
    pub recent: [Point; 2],
    slots: Vec<Slot>,
    groups: Vec<Group>,
    empties: Vec<Point>,
    heads_in_atari: Points,
    /// Where the mover may not take back at once.
    ko: Point,
    komi: f32,
    passes: u8,
    moves_left: u16,
}

impl Board {
    /// The position after these moves. It leaves out any ko, so ask the rules which first moves are legal.
    pub fn new(position: &Go, moves: &[(Seat, Move)]) -> Self {
        let size = position.size();
        let slots = (usize::from(size) + 2) * (usize::from(size) + 1) + 1;
        let mut board = Self {
            size,
            mover: position.turn().into(),
            recent: [PASS; 2],
            slots: vec![Slot { colour: Colour::Border, surroundings: u16::MAX, head: PASS, link: 0 }; slots],
            groups: vec![Group::default(); slots],
            empties: Vec::new(),
            heads_in_atari: Points::default(),
            ko: PASS,
            komi: position.komi() as f32,
            passes: position.just_passed().into(),
            moves_left: position.moves_left(),
        };
        board.points().for_each(|point| board.vacate(point));
        for point in board.points() {
            if let Some(seat) = position.stone(board.move_at(point)) {
                board.place(point, seat.into());
            }
        }
        for (nth, &(_, mv)) in moves.iter().rev().take(2).enumerate() {
            board.recent[nth] = board.point(mv);
        }
        board
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let (size, stride) = (u16::from(self.size), self.stride());
        (1..=size).flat_map(move |row| row * stride + 1..=row * stride + size)
    }

    pub fn point(&self, mv: Move) -> Point {
        if mv.is_pass() { PASS } else { (u16::from(mv.y()) + 1) * self.stride() + u16::from(mv.x()) + 1 }
    }

    pub fn move_at(&self, point: Point) -> Move {
        match point {
            PASS => Move::PASS,
            _ => Move::at((point % self.stride() - 1) as u8, (point / self.stride() - 1) as u8),
        }
    }

    pub fn neighbours(&self, point: Point) -> [Point; 4] {
        [point - self.stride(), point - 1, point + 1, point + self.stride()]
    }

    /// The neighbours and the diagonals, row by row.
    pub fn around(&self, point: Point) -> [Point; 8] {
        let (above, below) = (point - self.stride(), point + self.stride());
        [above - 1, above, above + 1, point - 1, point + 1, below - 1, below, below + 1]
    }

    pub fn colour(&self, point: Point) -> Colour {
        self.slot(point).colour
    }

    pub fn surroundings(&self, point: Point) -> u16 {
        self.slot(point).surroundings
    }

    /// In no particular order.
    pub fn empties(&self) -> &[Point] {
        &self.empties
    }

    /// The stone that stands for this stone's group.
    pub fn head(&self, stone: Point) -> Point {
        self.slot(stone).head
    }

    pub fn group(&self, stone: Point) -> &Group {
        &self.groups[usize::from(self.head(stone))]
    }

    pub fn group_stones(&self, stone: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(stone), move |&at| Some(self.slot(at).link).filter(|&next| next != stone))
    }

    /// A stone of each group that has one liberty.
    pub fn groups_in_atari(&self) -> impl Iterator<Item = Point> {
        self.heads_in_atari.iter()
    }

    /// Whether the mover may play on this empty point.
    pub fn is_legal(&self, point: Point) -> bool {
        let gives_breath = |near: Point| match self.colour(near) {
            Colour::Empty => true,
            Colour::Border => false,
            colour => (colour == self.mover) != (self.group(near).liberty_count == 1),
        };
        point != self.ko && self.neighbours(point).into_iter().any(gives_breath)
    }

    pub fn just_passed(&self) -> bool {
        self.passes > 0
    }

    pub fn is_over(&self) -> bool {
        self.passes >= 2 || self.moves_left == 0
    }

    pub fn play(&mut self, point: Point) {
        self.ko = if point == PASS { PASS } else { self.place(point, self.mover) };
        self.passes = if point == PASS { self.passes + 1 } else { 0 };
        self.moves_left = self.moves_left.saturating_sub(1);
        self.recent = [point, self.recent[0]];
        self.mover = !self.mover;
    }

    pub fn after(&self, point: Point) -> Self {
        let mut next = self.clone();
        next.play(point);
        next
    }

    /// The same position, were it the opponent's turn.
    pub fn with_turn_yielded(&self) -> Self {
        Self { passes: 0, ..self.after(PASS) }
    }

    /// Says of each point whether it counts for a colour: it has their stone, or it reaches only theirs.
    pub fn counts_for(&self) -> impl Fn(Point, Colour) -> bool + use<> {
        // A bit for each colour that a point reaches. The border's two are dropped.
        let mut reached = [0; MOST_POINTS];
        for (reached, slot) in reached.iter_mut().zip(&self.slots) {
            *reached = slot.colour as u8 % Colour::Border as u8;
        }
        let mut spreads = true;
        while std::mem::take(&mut spreads) {
            for &point in &self.empties {
                let beside =
                    self.neighbours(point).iter().fold(0, |all, &near| all | reached[usize::from(near)]);
                spreads |= beside & !reached[usize::from(point)] != 0;
                reached[usize::from(point)] |= beside;
            }
        }
        move |point, colour| reached[usize::from(point)] == colour as u8
    }

    /// By how many points the mover leads, with every stone taken as alive.
    pub fn lead(&self) -> f32 {
        let counts_for = self.counts_for();
        let area = |colour| (0..self.slots.len() as Point).filter(|&point| counts_for(point, colour)).count();
        let blacks_lead = area(Colour::Black) as f32 - area(Colour::White) as f32 - self.komi;
        if self.mover == Colour::Black { blacks_lead } else { -blacks_lead }
    }

    /// Returns the point of the ko that this begins, if any.
    fn place(&mut self, point: Point, colour: Colour) -> Point {
        let place_in_list = self.slot(point).link;
        self.empties.swap_remove(place_in_list.into());
        if let Some(&moved) = self.empties.get(usize::from(place_in_list)) {
            self.slot_mut(moved).link = place_in_list;
        }
        self.paint(point, colour);

        let neighbours = self.neighbours(point);
        let (head, link) = match neighbours.into_iter().find(|&near| self.colour(near) == colour) {
            Some(friend) => (self.head(friend), std::mem::replace(&mut self.slot_mut(friend).link, point)),
            None => {
                self.groups[usize::from(point)] = Group::default();
                (point, point)
            }
        };
        *self.slot_mut(point) = Slot { head, link, ..*self.slot(point) };
        self.groups[usize::from(head)].size += 1;

        let (mut captured, mut ko) = (0, PASS);
        for near in neighbours {
            match self.colour(near) {
                Colour::Border => {}
                Colour::Empty => self.set_liberty(point, near, true),
                own if own == colour => self.merge(point, near),
                _ => {
                    self.set_liberty(near, point, false);
                    if self.group(near).liberty_count == 0 {
                        (captured, ko) = (captured + self.group(near).size, near);
                        self.remove(near);
                    }
                }
            }
        }
        self.set_liberty(point, point, false);
        let group = self.group(point);
        if (captured, group.size, group.liberty_count) == (1, 1, 1) { ko } else { PASS }
    }

    fn set_liberty(&mut self, stone: Point, point: Point, is_liberty: bool) {
        let head = self.head(stone);
        let group = &mut self.groups[usize::from(head)];
        let was_liberty = group.liberties.set(point, is_liberty);
        group.liberty_count = group.liberty_count + u16::from(is_liberty) - u16::from(was_liberty);
        self.heads_in_atari.set(head, group.liberty_count == 1);
    }

    fn merge(&mut self, one: Point, other: Point) {
        let heads = [self.head(one), self.head(other)];
        let Ok([first, second]) = self.groups.get_disjoint_mut(heads.map(usize::from)) else { return };
        let ((kept, larger), (joined, smaller)) = if first.size < second.size {
            ((heads[1], second), (heads[0], first))
        } else {
            ((heads[0], first), (heads[1], second))
        };
        larger.size += smaller.size;
        larger.liberty_count += larger.liberties.add_all(&smaller.liberties);
        self.heads_in_atari.set(joined, false);
        let mut stone = joined;
        while std::mem::replace(&mut self.slot_mut(stone).head, kept) != kept {
            stone = self.slot(stone).link;
        }
        // Exchanging one link of each ring makes one ring of the two.
        let after_kept = self.slot(kept).link;
        self.slot_mut(kept).link = std::mem::replace(&mut self.slot_mut(joined).link, after_kept);
    }

    fn remove(&mut self, mut stone: Point) {
        let captor = !self.colour(stone);
        for _ in 0..self.group(stone).size {
            let next = self.slot(stone).link;
            self.vacate(stone);
            for near in self.neighbours(stone) {
                if self.colour(near) == captor {
                    self.set_liberty(near, stone, true);
                }
            }
            stone = next;
        }
    }

    fn vacate(&mut self, point: Point) {
        self.paint(point, Colour::Empty);
        self.slot_mut(point).link = self.empties.len() as u16;
        self.empties.push(point);
    }

    fn paint(&mut self, point: Point, colour: Colour) {
        let change = std::mem::replace(&mut self.slot_mut(point).colour, colour) as u16 ^ colour as u16;
        // The first point around this one sees it last, and so on.
        for (nth, near) in self.around(point).into_iter().enumerate() {
            self.slot_mut(near).surroundings ^= change << (14 - 2 * nth);
        }
    }

    fn stride(&self) -> u16 {
        u16::from(self.size) + 1
    }

    fn slot(&self, point: Point) -> &Slot {
        &self.slots[usize::from(point)]
    }

    fn slot_mut(&mut self, point: Point) -> &mut Slot {
        &mut self.slots[usize::from(point)]
    }
}
