//! Points of the board, and sets of them.

/// An index into the board, which has a border all round. Neighbouring rows share one column of it.
pub(super) type Point = u16;

/// A point of the border, which also stands for no point at all.
pub(super) const PASS: Point = 0;

/// Enough for 19×19 and its border.
pub(super) const MOST_POINTS: usize = 21 * 20 + 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Points([u64; MOST_POINTS.div_ceil(64)]);

impl Points {
    /// Puts the point in or takes it out, and returns whether it was in.
    pub fn set(&mut self, point: Point, is_in: bool) -> bool {
        let (word, bit) = (&mut self.0[usize::from(point / 64)], point % 64);
        let was_in = *word >> bit & 1 == 1;
        *word ^= u64::from(was_in != is_in) << bit;
        was_in
    }

    /// Returns how many of them are new.
    pub fn add_all(&mut self, others: &Self) -> u16 {
        let mut added = 0;
        for (word, other) in self.0.iter_mut().zip(others.0) {
            // There are seldom more than a few, and not every processor counts bits itself.
            while other & !*word != 0 {
                *word |= 1 << (other & !*word).trailing_zeros();
                added += 1;
            }
        }
        added
    }

    pub fn iter(&self) -> impl Iterator<Item = Point> {
        let (mut nth, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                nth += 1;
                word = *self.0.get(nth)?;
            }
            let point = 64 * nth as Point + word.trailing_zeros() as Point;
            word &= word - 1;
            Some(point)
        })
    }
}
