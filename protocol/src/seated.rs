use std::ops::{Index, IndexMut};

use arena_games::{BySeat, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// A value for each seat that a game has: two, or in a solo game one. It is written as a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<T>")]
#[schemars(inline, into = "Vec<T>")]
pub struct Seated<T> {
    pub first: T,
    pub second: Option<T>,
}

impl<T> Seated<T> {
    pub fn solo(only: T) -> Self {
        Self { first: only, second: None }
    }

    pub fn two(first: T, second: T) -> Self {
        Self { first, second: Some(second) }
    }

    pub fn from_fn(seats: &[Seat], mut value: impl FnMut(Seat) -> T) -> Self {
        Self { first: value(Seat::One), second: seats.get(1).copied().map(value) }
    }

    pub fn seats(&self) -> &'static [Seat] {
        if self.second.is_some() { &Seat::BOTH } else { &[Seat::One] }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        std::iter::once(&self.first).chain(&self.second)
    }

    pub fn map<'a, U>(&'a self, mut convert: impl FnMut(&'a T) -> U) -> Seated<U> {
        Seated { first: convert(&self.first), second: self.second.as_ref().map(convert) }
    }

    /// The first seat whose value is wanted.
    pub fn seat_where(&self, is_wanted: impl Fn(&T) -> bool) -> Option<Seat> {
        self.seats().iter().copied().find(|&seat| is_wanted(&self[seat]))
    }
}

impl<T> Seated<Option<T>> {
    /// `None` unless each seat has a value.
    pub fn all(self) -> Option<Seated<T>> {
        Some(Seated {
            first: self.first?,
            second: self.second.map_or(Some(None), |second| second.map(Some))?,
        })
    }
}

/// In a solo game, either seat gives the one value, so that no record can cause a panic.
impl<T> Index<Seat> for Seated<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        self.second.as_ref().filter(|_| seat == Seat::Two).unwrap_or(&self.first)
    }
}

impl<T> IndexMut<Seat> for Seated<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        self.second.as_mut().filter(|_| seat == Seat::Two).unwrap_or(&mut self.first)
    }
}

impl<T> IntoIterator for Seated<T> {
    type Item = T;
    type IntoIter = std::iter::Chain<std::iter::Once<T>, std::option::IntoIter<T>>;

    fn into_iter(self) -> Self::IntoIter {
        std::iter::once(self.first).chain(self.second)
    }
}

impl<T: Default> Default for Seated<T> {
    fn default() -> Self {
        BySeat::default().into()
    }
}

impl<T> From<BySeat<T>> for Seated<T> {
    fn from(BySeat(first, second): BySeat<T>) -> Self {
        Self::two(first, second)
    }
}

impl<T> TryFrom<Vec<T>> for Seated<T> {
    type Error = String;

    fn try_from(values: Vec<T>) -> Result<Self, String> {
        let (count, mut values) = (values.len(), values.into_iter());
        let first = values.next().filter(|_| count <= 2);
        let first =
            first.ok_or_else(|| format!("the list must have an item for each seat, but it has {count}"))?;
        Ok(Self { first, second: values.next() })
    }
}

impl<T: Serialize> Serialize for Seated<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
