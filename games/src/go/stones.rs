//! The stones on a Go board, with their groups, liberties and hash kept up to date move by move.

use crate::bits::mix;
use crate::{BySeat, Move, Seat};

/// An index into the padded board.
pub(super) type Point = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    Stone(Seat),
    /// The padding around the board, which spares every bounds check on neighbours.
    Edge,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    content: Content,
    /// Of a stone: the point whose slot holds its group.
    head: Point,
    /// Of a stone: the next in its group's ring. Of an empty point: its place in `Stones::empties`.
    link: u16,
    group: Group,
}

/// Liberties are counted once for each stone that touches them, which makes merging two groups a sum. Their
/// sum and sum of squares still tell exactly when all of them are one point.
#[derive(Clone, Copy, Debug, Default)]
struct Group {
    hash: u64,
    stones: u16,
    touches: u16,
    sum: u32,
    sum_of_squares: u32,
}

impl Group {
    fn gain(&mut self, liberty: Point) {
        self.touches += 1;
        self.sum += u32::from(liberty);
        self.sum_of_squares += u32::from(liberty).pow(2);
    }

    fn lose(&mut self, liberty: Point) {
        self.touches -= 1;
        self.sum -= u32::from(liberty);
        self.sum_of_squares -= u32::from(liberty).pow(2);
    }

    fn absorb(&mut self, other: Self) {
        self.hash ^= other.hash;
        self.stones += other.stones;
        self.touches += other.touches;
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
    }

    fn in_atari(&self) -> bool {
        u64::from(self.touches) * u64::from(self.sum_of_squares) == u64::from(self.sum).pow(2)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Stones {
    size: u8,
    slots: Vec<Slot>,
    empties: Vec<Point>,
    hash: u64,
}

fn stone_hash(point: Point, seat: Seat) -> u64 {
    mix(u64::from(point) << 1 | seat as u64)
}

impl Stones {
    pub fn new(size: u8) -> Self {
        let edge = Slot { content: Content::Edge, head: 0, link: 0, group: Group::default() };
        // Neighbouring rows share one column of padding.
        let slots = vec![edge; (usize::from(size) + 2) * (usize::from(size) + 1) + 1];
        let mut stones = Self { size, slots, empties: Vec::new(), hash: 0 };
        for point in stones.points() {
            stones.vacate(point);
        }
        stones
    }

    pub fn size(&self) -> u8 {
        self.size
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// In no particular order.
    pub fn empties(&self) -> &[Point] {
        &self.empties
    }

    /// Every point, by y and then x.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let (size, stride) = (u16::from(self.size), self.stride());
        (1..=size).flat_map(move |row| row * stride + 1..=row * stride + size)
    }

    /// One more than the highest point.
    pub fn point_limit(&self) -> usize {
        self.slots.len()
    }

    pub fn point(&self, mv: Move) -> Point {
        (u16::from(mv.y()) + 1) * self.stride() + u16::from(mv.x()) + 1
    }

    pub fn move_at(&self, point: Point) -> Move {
        Move::at((point % self.stride() - 1) as u8, (point / self.stride() - 1) as u8)
    }

    pub fn content(&self, point: Point) -> Content {
        self.slot(point).content
    }

    pub fn neighbours(&self, point: Point) -> [Point; 4] {
        [point - self.stride(), point - 1, point + 1, point + self.stride()]
    }

    pub fn diagonals(&self, point: Point) -> [Point; 4] {
        let (above, below) = (point - self.stride(), point + self.stride());
        [above - 1, above + 1, below - 1, below + 1]
    }

    /// The point that stands for the group of this stone.
    pub fn head(&self, stone: Point) -> Point {
        self.slot(stone).head
    }

    pub fn group_size(&self, stone: Point) -> u16 {
        self.group(stone).stones
    }

    /// The only liberty of this stone's group, if it has just one.
    pub fn last_liberty(&self, stone: Point) -> Option<Point> {
        let group = self.group(stone);
        group.in_atari().then(|| group.sum.checked_div(group.touches.into()))?.map(|point| point as Point)
    }

    pub fn group_stones(&self, stone: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(stone), move |&at| Some(self.slot(at).link).filter(|&next| next != stone))
    }

    /// The board's hash after `seat` plays on this empty point; `None` where that is suicide.
    pub fn hash_after(&self, point: Point, seat: Seat) -> Option<u64> {
        let mut hash = self.hash ^ stone_hash(point, seat);
        let mut breathes = false;
        let mut captured = [0; 4];
        for (nth, neighbour) in self.neighbours(point).into_iter().enumerate() {
            match self.content(neighbour) {
                Content::Empty => breathes = true,
                Content::Edge => {}
                Content::Stone(owner) if owner == seat => breathes |= !self.group(neighbour).in_atari(),
                Content::Stone(_) => {
                    let (head, group) = (self.head(neighbour), self.group(neighbour));
                    if group.in_atari() && !captured.contains(&head) {
                        captured[nth] = head;
                        hash ^= group.hash;
                        breathes = true;
                    }
                }
            }
        }
        breathes.then_some(hash)
    }

    /// Puts a stone on an empty point where it is no suicide, and returns how many it captures.
    pub fn place(&mut self, point: Point, seat: Seat) -> u32 {
        let place_in_list = self.slot(point).link;
        self.empties.swap_remove(place_in_list.into());
        if let Some(&moved) = self.empties.get(usize::from(place_in_list)) {
            self.slot_mut(moved).link = place_in_list;
        }

        let mut group = Group { hash: stone_hash(point, seat), stones: 1, ..Group::default() };
        self.hash ^= group.hash;
        for neighbour in self.neighbours(point) {
            match self.content(neighbour) {
                Content::Empty => group.gain(neighbour),
                Content::Stone(_) => self.group_mut(neighbour).lose(point),
                Content::Edge => {}
            }
        }
        *self.slot_mut(point) = Slot { content: Content::Stone(seat), head: point, link: point, group };

        let mut captured = 0;
        for neighbour in self.neighbours(point) {
            match self.content(neighbour) {
                Content::Stone(owner) if owner == seat => self.merge(point, neighbour),
                Content::Stone(_) if self.group(neighbour).touches == 0 => captured += self.remove(neighbour),
                _ => {}
            }
        }
        captured
    }

    /// For each point, whom it counts for: the stone on it, or the one side that its empty region touches.
    pub fn owners(&self) -> Vec<Option<Seat>> {
        let mut owners = vec![None; self.point_limit()];
        let mut visited = vec![false; self.point_limit()];
        let mut region = Vec::new();
        for point in self.points() {
            if let Content::Stone(seat) = self.content(point) {
                owners[usize::from(point)] = Some(seat);
            } else if !std::mem::replace(&mut visited[usize::from(point)], true) {
                region.clear();
                region.push(point);
                let owner = match self.flood(&mut region, &mut visited) {
                    BySeat(true, false) => Some(Seat::One),
                    BySeat(false, true) => Some(Seat::Two),
                    _ => None,
                };
                region.iter().for_each(|&member| owners[usize::from(member)] = owner);
            }
        }
        owners
    }

    /// Grows `region` over all the empty points that it reaches, and says whose stones it touches.
    fn flood(&self, region: &mut Vec<Point>, visited: &mut [bool]) -> BySeat<bool> {
        let mut touches = BySeat(false, false);
        let mut next = 0;
        while let Some(&point) = region.get(next) {
            next += 1;
            for neighbour in self.neighbours(point) {
                match self.content(neighbour) {
                    Content::Stone(seat) => touches[seat] = true,
                    Content::Empty if !std::mem::replace(&mut visited[usize::from(neighbour)], true) => {
                        region.push(neighbour);
                    }
                    _ => {}
                }
            }
        }
        touches
    }

    fn merge(&mut self, one: Point, other: Point) {
        let (mut kept, mut joined) = (self.head(one), self.head(other));
        if kept == joined {
            return;
        }
        // Relabelling the smaller group bounds the work over a game by n log n.
        if self.group_size(kept) < self.group_size(joined) {
            std::mem::swap(&mut kept, &mut joined);
        }
        let group = *self.group(joined);
        self.group_mut(kept).absorb(group);
        let mut stone = joined;
        for _ in 0..group.stones {
            self.slot_mut(stone).head = kept;
            stone = self.slot(stone).link;
        }
        // Exchanging one link of each ring makes one ring of the two.
        let after_kept = self.slot(kept).link;
        self.slot_mut(kept).link = std::mem::replace(&mut self.slot_mut(joined).link, after_kept);
    }

    fn remove(&mut self, member: Point) -> u32 {
        let (head, group) = (self.head(member), *self.group(member));
        self.hash ^= group.hash;
        let mut stone = member;
        for _ in 0..group.stones {
            let next = self.slot(stone).link;
            self.vacate(stone);
            for neighbour in self.neighbours(stone) {
                if matches!(self.content(neighbour), Content::Stone(_)) && self.head(neighbour) != head {
                    self.group_mut(neighbour).gain(stone);
                }
            }
            stone = next;
        }
        group.stones.into()
    }

    fn vacate(&mut self, point: Point) {
        let link = self.empties.len() as u16;
        let slot = self.slot_mut(point);
        (slot.content, slot.link) = (Content::Empty, link);
        self.empties.push(point);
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

    fn group(&self, stone: Point) -> &Group {
        &self.slot(self.head(stone)).group
    }

    fn group_mut(&mut self, stone: Point) -> &mut Group {
        &mut self.slot_mut(self.head(stone)).group
    }
}
