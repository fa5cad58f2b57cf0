//! Where an agent stands among levels whose strengths are not known.

use super::{FEWEST_PAIRS, LEVELS, Pentanomial};

/// Each level is judged by the pairs against it alone, with their 95% interval. Levels count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bracket {
    /// The highest level that the agent is shown to be stronger than.
    pub stronger_than: Option<usize>,
    /// The lowest level that it is shown to be weaker than.
    pub weaker_than: Option<usize>,
}

impl Bracket {
    pub fn of(pairs: &[Pentanomial; LEVELS]) -> Self {
        let estimate =
            |level: usize| Some(pairs[level - 1]).filter(|pairs| pairs.total() >= FEWEST_PAIRS)?.estimate();
        Self {
            stronger_than: (1..=LEVELS).rfind(|&level| estimate(level).is_some_and(|share| share.low > 0.5)),
            weaker_than: (1..=LEVELS).find(|&level| estimate(level).is_some_and(|share| share.high < 0.5)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clear_results_place_an_agent() {
        let (won, even, lost, few) = ([0, 0, 0, 1, 9], [2, 3, 5, 3, 3], [9, 1, 0, 0, 0], [0, 0, 0, 0, 4]);
        let pairs = [won, won, few, even, lost, lost, [0; 5], [0; 5]].map(Pentanomial);
        assert_eq!(Bracket::of(&pairs), Bracket { stronger_than: Some(2), weaker_than: Some(5) });
        assert_eq!(
            Bracket::of(&[Pentanomial(even); LEVELS]),
            Bracket { stronger_than: None, weaker_than: None }
        );
    }
}
