//! What can be seen on the board without a search: eyes, ataris, ladders and dead shapes.

use super::board::{Board, Colour};
use super::points::{PASS, Point};

/// An eye space of more points than this is alive, whatever is played inside it.
pub(super) const LARGEST_DEAD_SHAPE: usize = 6;

/// A ladder that takes more ataris than this to read counts as an escape.
const LADDER_STEPS: u32 = 100;

/// The low bit of each neighbour's colour in [`Board::surroundings`], and of each diagonal's.
const NEIGHBOURS: u16 = 0b00_01_00_01_01_00_01_00;
const DIAGONALS: u16 = 0b01_00_01_00_00_01_00_01;

impl Board {
    pub fn neighbours_of_colour(&self, point: Point, colour: Colour) -> u16 {
        self.count_around(point, colour, NEIGHBOURS)
    }

    pub fn stones_around(&self, point: Point, colour: Colour) -> u16 {
        self.count_around(point, colour, NEIGHBOURS | DIAGONALS)
    }

    fn count_around(&self, point: Point, colour: Colour, among: u16) -> u16 {
        let differences = self.surroundings(point) ^ (colour as u16 * (NEIGHBOURS | DIAGONALS));
        let alike = !(differences | differences >> 1) & among;
        // Adds up the pairs of bits, then the four digits.
        ((alike + (alike >> 2)) & 0x3333).wrapping_mul(0x1111) >> 12
    }

    /// Whether this is a stone of that colour, whose group has just so many liberties.
    pub fn has_liberties(&self, stone: Point, colour: Colour, count: u16) -> bool {
        self.colour(stone) == colour && self.group(stone).liberty_count == count
    }

    /// The first liberty of this stone's group.
    pub fn liberty(&self, stone: Point) -> Point {
        self.group(stone).liberties.iter().next().unwrap_or(PASS)
    }

    pub fn two_liberties(&self, stone: Point) -> [Point; 2] {
        let mut liberties = self.group(stone).liberties.iter();
        [(); 2].map(|()| liberties.next().unwrap_or(PASS))
    }

    /// The mover's eye, as [`arena_games::go::Go::is_eye`] has it.
    pub fn is_eye(&self, point: Point) -> bool {
        let borders = self.neighbours_of_colour(point, Colour::Border);
        if self.neighbours_of_colour(point, self.mover) + borders < 4 {
            return false;
        }
        let walls = || self.neighbours(point).into_iter().filter(|&near| self.colour(near) == self.mover);
        let is_false = self.count_around(point, !self.mover, DIAGONALS) + borders.min(1) >= 2;
        let is_one_group =
            || walls().zip(walls().skip(1)).all(|(one, next)| self.head(one) == self.head(next));
        !is_false && walls().all(|wall| self.group(wall).liberty_count > 1) || is_one_group()
    }

    /// The one liberty that the mover's stone would have here, where it is legal and captures nothing.
    pub fn self_atari(&self, point: Point) -> Option<Point> {
        if self.neighbours_of_colour(point, Colour::Empty) >= 2 {
            return None;
        }
        let mut only = None;
        for near in self.neighbours(point) {
            let liberty = match (self.colour(near), self.group(near).liberty_count) {
                (Colour::Empty, _) => near,
                (own, 2) if own == self.mover => self.two_liberties(near).iter().sum::<Point>() - point,
                (own, 3..) if own == self.mover => return None,
                (opposing, 1) if opposing == !self.mover => return None,
                _ => continue,
            };
            if *only.get_or_insert(liberty) != liberty {
                return None;
            }
        }
        only
    }

    /// Whether the mover may play on this empty point, and neither fills an eye nor walks into atari.
    pub fn is_safe(&self, point: Point) -> bool {
        self.neighbours_of_colour(point, Colour::Empty) >= 2
            || !self.is_eye(point) && self.is_legal(point) && self.self_atari(point).is_none()
    }

    /// How many liberties this stone's group has after it extends to one of them, leaving captures aside.
    pub fn liberties_after_extending(&self, stone: Point, point: Point) -> u16 {
        let mut group = *self.group(stone);
        for near in self.neighbours(point) {
            if self.colour(near) == Colour::Empty {
                group.liberty_count += u16::from(!group.liberties.set(near, true));
            } else if self.colour(near) == self.colour(stone) && self.head(near) != self.head(stone) {
                group.liberty_count += group.liberties.add_all(&self.group(near).liberties);
            }
        }
        group.liberty_count - 1
    }

    /// The moves that capture a neighbour of the mover's group.
    pub fn counter_captures(&self, stone: Point) -> impl Iterator<Item = Point> {
        let touches = move |prey: Point| {
            let is_rescued =
                |near: &Point| self.colour(*near) == self.mover && self.head(*near) == self.head(stone);
            self.group_stones(prey).any(|member| self.neighbours(member).iter().any(is_rescued))
        };
        let prey =
            self.groups_in_atari().filter(move |&prey| self.colour(prey) != self.mover && touches(prey));
        prey.map(|prey| self.liberty(prey)).filter(|&point| self.is_legal(point))
    }

    /// Whether the mover's group in atari gets away by running, ladders included.
    pub fn can_run(&self, stone: Point) -> bool {
        self.runs(stone, &mut { LADDER_STEPS })
    }

    /// Whether this atari on an opposing group of two liberties captures it in a ladder.
    pub fn starts_ladder(&self, stone: Point, atari: Point) -> bool {
        self.chases(stone, atari, &mut { LADDER_STEPS })
    }

    fn runs(&self, stone: Point, steps: &mut u32) -> bool {
        let way_out = self.liberty(stone);
        match self.liberties_after_extending(stone, way_out) {
            ..2 => false,
            2 => {
                let next = self.after(way_out);
                next.group(stone).liberty_count > 2
                    || !next.two_liberties(stone).into_iter().any(|atari| next.chases(stone, atari, steps))
            }
            _ => true,
        }
    }

    fn chases(&self, stone: Point, atari: Point, steps: &mut u32) -> bool {
        if *steps == 0 || !self.is_legal(atari) {
            return false;
        }
        *steps -= 1;
        let next = self.after(atari);
        next.counter_captures(stone).next().is_none() && !next.runs(stone, steps)
    }

    /// The shape that grows from an empty point through one colour. `None` where it is too large to be a dead
    /// shape, or touches the colour that is `shunned`.
    fn shape(&self, start: Point, through: Colour, shunned: Option<Colour>) -> Option<Shape> {
        let mut points = [start; LARGEST_DEAD_SHAPE];
        let mut shape = Shape { size: 1, ..Shape::default() };
        let mut next = 0;
        while next < shape.size {
            let mut links = 0;
            for near in self.neighbours(points[next]) {
                if near == start || self.colour(near) == through {
                    links += 1;
                    if !points.contains(&near) {
                        *points.get_mut(shape.size)? = near;
                        shape.size += 1;
                    }
                } else if Some(self.colour(near)) == shunned {
                    return None;
                }
            }
            shape.link_ends += links;
            shape.centre = shape.centre.max((links, points[next]));
            next += 1;
        }
        Some(shape)
    }

    /// Where the mover kills the opponent's eye space that holds this empty point (nakade).
    pub fn vital_point(&self, inside: Point) -> Option<Point> {
        let shape = self.shape(inside, Colour::Empty, Some(self.mover))?;
        (shape.size >= 3 && shape.is_dead()).then_some(shape.centre.1)
    }

    /// The stones that the mover would join by playing here, that one included, unless they are too many to
    /// give away.
    pub fn sacrifice(&self, point: Point) -> Option<Shape> {
        self.shape(point, self.mover, None)
    }
}

/// A few points that are joined along the lines.
#[derive(Default)]
pub(super) struct Shape {
    pub size: usize,
    /// Two for each pair of neighbours.
    link_ends: usize,
    /// The most neighbours that a point has, and that point.
    centre: (usize, Point),
}

impl Shape {
    /// Whether it makes only one eye: every point touches the centre, but for one that completes a square.
    pub fn is_dead(&self) -> bool {
        let has_square = self.link_ends / 2 >= self.size;
        1 + self.centre.0 + usize::from(has_square) >= self.size
    }
}
