//! Tunes numbers by SPSA. Each pair of games is between two agents whose numbers are all moved a little, in opposite
//! directions, and the numbers then take a step towards the winner's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::rounded;
use crate::ids;

/// A pair's numbers follow from the pairs that are at least this far before it. So this many can be played at once,
/// and the games are the same however many are.
const LAG: usize = 8;

/// As parts of a parameter's range: how far the first trials are from the estimate, and the size of the first steps.
/// They shrink with each pair. Neither depends on how many pairs there will be, so a run can be made longer.
const FIRST_REACH: f64 = 0.25;
const FIRST_STEP: f64 = 0.04;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub start: f64,
    pub is_whole: bool,
}

impl Parameter {
    /// The nearest value that an agent is given. One that is not whole has about a thousand steps in its range.
    pub fn nearest(&self, value: f64) -> f64 {
        let decimals = if self.is_whole { 0.0 } else { (3.0 - self.range().log10().floor()).max(0.0) };
        rounded(value, decimals as i32).clamp(self.low, self.high)
    }

    /// The command with each value in the place of its parameter's `{NAME}`.
    pub fn fill<'a>(command: &str, values: impl Iterator<Item = (&'a Self, f64)>) -> String {
        values.fold(command.to_owned(), |command, (own, value)| {
            command.replace(&format!("{{{}}}", own.name), &value.to_string())
        })
    }

    fn range(&self) -> f64 {
        self.high - self.low
    }
}

pub struct Spsa {
    pub parameters: Vec<Parameter>,
    seed: u64,
    /// The estimate at the start, and after each pair that is counted.
    pub path: Vec<Vec<f64>>,
    /// By pair: the leads that wait for an earlier one.
    waiting: BTreeMap<usize, f64>,
    sum_of_squares: f64,
}

impl Spsa {
    pub fn new(parameters: Vec<Parameter>, seed: u64) -> Self {
        let path = vec![parameters.iter().map(|parameter| parameter.start).collect()];
        Self { parameters, seed, path, waiting: BTreeMap::new(), sum_of_squares: 0.0 }
    }

    /// The values of the two agents of a pair; `None` while they depend on a result that is missing.
    pub fn trial(&self, pair: usize) -> Option<[Vec<f64>; 2]> {
        let estimate = self.path.get((pair + 1).saturating_sub(LAG))?;
        let reach = FIRST_REACH / (1.0 + pair as f64 / 25.0).powf(0.3);
        Some([1.0, -1.0].map(|side| {
            let value = |(index, parameter): (usize, &Parameter)| {
                let (direction, jitter) = self.draw(pair, index);
                // Whole numbers must differ, and are rounded at random so that their mean is the estimate.
                let (least, jitter) = if parameter.is_whole { (0.5, jitter) } else { (0.0, 0.0) };
                parameter.nearest(
                    estimate[index] + side * direction * (reach * parameter.range()).max(least) + jitter,
                )
            };
            self.parameters.iter().enumerate().map(value).collect()
        }))
    }

    /// `lead` is how much better a pair went for its first agent than for its second, in any unit.
    pub fn add(&mut self, pair: usize, lead: f64) {
        self.waiting.insert(pair, lead);
        while let Some(lead) = self.waiting.remove(&self.pairs()) {
            let pair = self.pairs();
            self.sum_of_squares += lead * lead;
            // One win among many draws is no reason for a leap.
            let usual_lead = (self.sum_of_squares / (pair + 1) as f64).sqrt().max(lead.abs() / 2.0);
            let step = if lead == 0.0 {
                0.0
            } else {
                lead / usual_lead * FIRST_STEP / (1.0 + pair as f64 / 50.0).powf(0.6)
            };
            let moved = |(index, parameter): (usize, &Parameter)| {
                let value = self.path[pair][index] + step * self.draw(pair, index).0 * parameter.range();
                value.clamp(parameter.low, parameter.high)
            };
            self.path.push(self.parameters.iter().enumerate().map(moved).collect());
        }
    }

    /// How many are counted.
    pub fn pairs(&self) -> usize {
        self.path.len() - 1
    }

    /// The mean of the second half of the path, which has less of the games' luck in it than its end.
    pub fn tuned(&self) -> Vec<f64> {
        let later = &self.path[self.path.len() / 2..];
        let mean =
            |index: usize| later.iter().map(|estimate| estimate[index]).sum::<f64>() / later.len() as f64;
        self.parameters.iter().enumerate().map(|(index, parameter)| parameter.nearest(mean(index))).collect()
    }

    /// For one parameter in one pair: 1 or -1, and a number between -0.5 and 0.5.
    fn draw(&self, pair: usize, index: usize) -> (f64, f64) {
        let bits = ids::hash(("tuning", self.seed, pair, index));
        (if bits & 1 == 1 { 1.0 } else { -1.0 }, (f64::from((bits >> 1) as u16) + 0.5) / 65536.0 - 0.5)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn parameters() -> Vec<Parameter> {
        let parameter = |high: f64, is_whole| Parameter {
            name: String::new(),
            low: 0.0,
            high,
            start: high / 2.0,
            is_whole,
        };
        vec![parameter(20.0, true), parameter(1.0, false), parameter(3.0, true)]
    }

    /// The agent is 500 Elo weaker for each parameter that is half its range from the best value.
    #[test]
    fn it_finds_the_best_values_from_noisy_games() {
        const BEST: [f64; 3] = [4.0, 0.85, 3.0];
        let elo = |values: &[f64]| {
            let misses = parameters()
                .into_iter()
                .zip(BEST)
                .zip(values)
                .map(|((own, best), value)| (value - best) / own.high);
            -2000.0 * misses.map(|miss| miss * miss).sum::<f64>()
        };
        let lost: Vec<_> = (0..20)
            .map(|seed| {
                let (mut spsa, mut rng) =
                    (Spsa::new(parameters(), seed), Xoshiro256PlusPlus::seed_from_u64(seed));
                for pair in 0..500 {
                    let [first, second] = spsa.trial(pair).unwrap();
                    let share = 1.0 / (1.0 + 10_f64.powf((elo(&second) - elo(&first)) / 400.0));
                    spsa.add(pair, (0..2).map(|_| if rng.random_bool(share) { 1.0 } else { -1.0 }).sum());
                }
                -elo(&spsa.tuned())
            })
            .collect();
        let mean = lost.iter().sum::<f64>() / lost.len() as f64;
        println!("it starts {:.0} Elo below the best, and ends {mean:.0} below", -elo(&[10.0, 0.5, 1.5]));
        assert!(mean < 25.0, "{lost:?}");
    }

    #[test]
    fn the_order_of_the_results_does_not_matter_and_trials_differ_within_their_ranges() {
        let (mut in_order, mut reversed) = (Spsa::new(parameters(), 1), Spsa::new(parameters(), 1));
        for first in (0..200).step_by(LAG) {
            assert!(in_order.trial(first + LAG).is_none());
            let trials: Vec<_> =
                (first..first + LAG).map(|pair| (pair, in_order.trial(pair).unwrap())).collect();
            for (pair, [one, other]) in &trials {
                for ((parameter, &one), &other) in parameters().iter().zip(one).zip(other) {
                    assert!([one, other].iter().all(|&value| parameter.nearest(value) == value));
                    assert!(one != other || [parameter.low, parameter.high].contains(&one));
                }
                in_order.add(*pair, one[0] - other[0]);
            }
            trials.iter().rev().for_each(|(pair, [one, other])| reversed.add(*pair, one[0] - other[0]));
        }
        assert_eq!(in_order.path, reversed.path);
        assert!(in_order.tuned()[0] >= 19.0);
    }
}
