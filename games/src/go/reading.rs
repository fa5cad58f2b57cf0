//! What engines ask of a Go position beyond the rules: groups, ataris and eyes. Every move given here must be
//! a point of the board.

use super::Go;
use super::stones::{Content, Point};
use crate::{Move, Seat};

/// Stones of one colour that are joined along the lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    pub owner: Seat,
    pub stones: Vec<Move>,
    pub liberties: Vec<Move>,
}

impl Go {
    pub(super) fn stone_at(&self, point: Point) -> Option<Seat> {
        match self.stones.content(point) {
            Content::Stone(seat) => Some(seat),
            Content::Empty | Content::Edge => None,
        }
    }

    /// Whose stone is on this point.
    pub fn stone(&self, at: Move) -> Option<Seat> {
        self.stone_at(self.stones.point(at))
    }

    pub fn groups(&self) -> impl Iterator<Item = Group> {
        let stones = &self.stones;
        stones.points().filter(|&point| stones.head(point) == point).filter_map(move |head| {
            let owner = self.stone_at(head)?;
            let beside = stones.group_stones(head).flat_map(|stone| stones.neighbours(stone));
            let mut liberties: Vec<_> =
                beside.filter(|&point| stones.content(point) == Content::Empty).collect();
            liberties.sort_unstable();
            liberties.dedup();
            Some(Group {
                owner,
                stones: stones.group_stones(head).map(|stone| stones.move_at(stone)).collect(),
                liberties: liberties.into_iter().map(|point| stones.move_at(point)).collect(),
            })
        })
    }

    /// The last liberty of each group in atari that is on or beside this point, with its owner.
    #[doc(hidden)]
    pub fn ataris_near(&self, at: Move) -> impl Iterator<Item = (Seat, Move)> {
        let point = self.stones.point(at);
        std::iter::once(point).chain(self.stones.neighbours(point)).filter_map(|near| {
            Some((self.stone_at(near)?, self.stones.move_at(self.stones.last_liberty(near)?)))
        })
    }

    /// Whether this empty point is an eye of `seat`: enclosed by their stones, none of which needs it to
    /// connect out of atari, and with too few opposing diagonals to make it false.
    pub fn is_eye(&self, at: Move, seat: Seat) -> bool {
        let (stones, point) = (&self.stones, self.stones.point(at));
        let walls = stones.neighbours(point);
        if !walls.iter().all(|&wall| [Content::Stone(seat), Content::Edge].contains(&stones.content(wall))) {
            return false;
        }
        let mut heads =
            walls.iter().filter(|&&wall| self.stone_at(wall).is_some()).map(|&wall| stones.head(wall));
        let first = heads.next();
        if heads.all(|head| Some(head) == first) {
            return true;
        }
        let corners = stones.diagonals(point).map(|corner| stones.content(corner));
        let opposing = corners.iter().filter(|&&corner| corner == Content::Stone(!seat)).count();
        let needs_joining =
            |&wall: &Point| self.stone_at(wall).is_some() && stones.last_liberty(wall).is_some();
        opposing + usize::from(corners.contains(&Content::Edge)) < 2 && !walls.iter().any(needs_joining)
    }

    /// How many stones the mover would leave in atari by playing on this empty point: 0 where the move
    /// captures, or its group keeps two liberties.
    pub fn self_atari_size(&self, at: Move) -> usize {
        let (stones, point) = (&self.stones, self.stones.point(at));
        let mut liberty = None;
        let mut is_second_liberty = |near: Point| {
            near != point && stones.content(near) == Content::Empty && *liberty.get_or_insert(near) != near
        };
        let neighbours = stones.neighbours(point);
        if neighbours.into_iter().any(&mut is_second_liberty) {
            return 0;
        }
        let mut joined = [0; 4];
        let mut size = 1;
        for (nth, neighbour) in neighbours.into_iter().enumerate() {
            match self.stone_at(neighbour) {
                Some(owner) if owner != self.turn && stones.last_liberty(neighbour).is_some() => return 0,
                Some(owner) if owner == self.turn && !joined.contains(&stones.head(neighbour)) => {
                    if stones
                        .group_stones(neighbour)
                        .flat_map(|stone| stones.neighbours(stone))
                        .any(&mut is_second_liberty)
                    {
                        return 0;
                    }
                    joined[nth] = stones.head(neighbour);
                    size += usize::from(stones.group_size(neighbour));
                }
                _ => {}
            }
        }
        size
    }
}
