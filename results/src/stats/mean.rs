//! The mean of scores, with an interval that also holds where they are all or nothing.

/// An outcome that has not come in `n` games may still come once in `n / 3.69`, with 95% confidence.
const UNSEEN_OUTCOMES: f64 = 3.69;

/// A mean, and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Mean {
    /// `None` with no scores. Their order does not matter, even to the last digit.
    pub fn of(scores: &[f64]) -> Option<Self> {
        Self::of_samples(scores, scores)
    }

    /// Of samples that were made from these scores, such as their differences.
    ///
    /// Student's interval knows only the outcomes that it has seen: after 20 deaths in a row, it would be sure that an
    /// agent never wins. So this adds the error that one rare outcome, a jump away from the others, could cause.
    pub fn of_samples(samples: &[f64], scores: &[f64]) -> Option<Self> {
        let (samples, count) = (sorted(samples), samples.len() as f64);
        let mean = (!samples.is_empty()).then(|| samples.iter().sum::<f64>() / count + 0.0)?;
        let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        let freedom = (samples.len() - 1).max(1);
        let seen = student(freedom) * (squares / freedom as f64 / count).sqrt();
        let margin = seen.hypot(UNSEEN_OUTCOMES * largest_jump(scores) / count);
        Some(Self { mean, low: mean - margin, high: mean + margin })
    }

    #[must_use]
    pub fn negated(self) -> Self {
        Self { mean: 0.0 - self.mean, low: -self.high, high: -self.low }
    }

    pub fn figures(self) -> [f64; 3] {
        [self.mean, self.low, self.high]
    }
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The widest gap between neighbouring scores. Scores that are all far from 0 may be the wins or the losses of a game
/// in which the other outcome has the other sign, so that gap counts too. Scores that are all 0 tell no unit but 1.
fn largest_jump(scores: &[f64]) -> f64 {
    let across_zero = 2.0 * scores.iter().map(|score| score.abs()).fold(f64::INFINITY, f64::min);
    let jump = sorted(scores).windows(2).map(|two| two[1] - two[0]).fold(across_zero, f64::max);
    if jump > 0.0 { jump } else { 1.0 }
}

/// The 97.5% point of Student's t. From 4 degrees of freedom on, the series is within 0.1%.
fn student(freedom: usize) -> f64 {
    const FIRST: [f64; 3] = [12.706, 4.303, 3.182];
    const SERIES: [f64; 5] = [1.959_964, 2.372_272, 2.822_499, 2.555_850, 1.589_534];
    let series = || SERIES.iter().rev().fold(0.0, |sum, term| term + sum / freedom as f64);
    FIRST.get(freedom - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    type Rng = Xoshiro256PlusPlus;

    const RUNS: u32 = 2000;

    /// A kind of score: its name, its true mean, and how it follows from two numbers between 0 and 1. The first is the
    /// luck of the seed, which two agents may share.
    type Kind = (String, f64, Box<dyn Fn(f64, f64) -> f64>);

    fn kinds() -> Vec<Kind> {
        let mut kinds: Vec<Kind> = vec![
            ("uniform".into(), 50.0, Box::new(|luck, _| 100.0 * luck)),
            ("steps".into(), 940.0, Box::new(|luck, _| 1000.0 + 60.0 * (1.0 - luck).ln())),
            ("exponential".into(), 1.0, Box::new(|luck, _| -(1.0 - luck).ln())),
            (
                "stakes".into(),
                0.0,
                Box::new(|luck, side| (2.0 * (7.0 * luck).floor() + 1.0).copysign(side - 0.5)),
            ),
        ];
        for wins in [0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8, 0.9, 0.97] {
            let end = move |luck| if luck < wins { 1000.0 } else { -1000.0 };
            let mean = 1000.0 * (2.0 * wins - 1.0);
            kinds.push((format!("wins {wins}"), mean, Box::new(move |luck, _| end(luck))));
            let with_moves = move |luck, moves| end(luck) - 60.0 * moves;
            kinds.push((format!("wins {wins}, less its moves"), mean - 30.0, Box::new(with_moves)));
            let with_limit = move |luck, limit| if limit < 0.4 { -200.0 } else { end(luck) };
            kinds.push((
                format!("wins {wins}, or runs out of moves"),
                0.6 * mean - 80.0,
                Box::new(with_limit),
            ));
        }
        kinds
    }

    fn coverage(truth: f64, runs: u32, mut interval: impl FnMut(&mut Rng) -> Option<Mean>) -> f64 {
        let mut rng = Rng::seed_from_u64(1);
        let covers = |_: &u32| interval(&mut rng).is_some_and(|mean| (mean.low..=mean.high).contains(&truth));
        (0..runs).filter(covers).count() as f64 / f64::from(runs)
    }

    fn assert_covers(what: &str, mut cases: Vec<(f64, String)>) {
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        println!("{what}: from {:?} to {:?}", cases[0], cases[cases.len() - 1]);
        assert!(cases[0].0 >= 0.93, "{what}: {:?}", &cases[..5]);
    }

    #[test]
    fn the_interval_of_a_mean_covers_the_truth() {
        for games in [20, 50, 200] {
            let of_kind = |(name, truth, score): Kind| {
                let scores =
                    |rng: &mut Rng| (0..games).map(|_| score(rng.random(), rng.random())).collect::<Vec<_>>();
                (coverage(truth, RUNS, |rng| Mean::of(&scores(rng))), name)
            };
            assert_covers(&format!("{games} games"), kinds().into_iter().map(of_kind).collect());
        }
    }

    #[test]
    fn the_interval_of_a_difference_covers_the_truth_whether_or_not_the_agents_share_their_luck() {
        let kinds = kinds();
        for seeds in [10, 20] {
            let mut cases = Vec::new();
            for (a, b) in kinds.iter().zip(&kinds).chain(kinds[4..].iter().zip(&kinds[7..])) {
                for is_shared in [true, false] {
                    let interval = |rng: &mut Rng| {
                        let play = |_| {
                            let luck = rng.random();
                            let other = if is_shared { luck } else { rng.random() };
                            [a.2(luck, rng.random()), b.2(other, rng.random())]
                        };
                        let pairs: Vec<_> = (0..seeds).map(play).collect();
                        let differences: Vec<_> = pairs.iter().map(|[a, b]| a - b).collect();
                        Mean::of_samples(&differences, pairs.as_flattened())
                    };
                    cases.push((coverage(a.1 - b.1, RUNS / 2, interval), format!("{} against {}", a.0, b.0)));
                }
            }
            assert_covers(&format!("{seeds} seeds"), cases);
        }
    }

    #[test]
    fn equal_scores_have_an_interval_that_narrows_with_more_games() {
        for score in [-1000.0, 0.0, 0.25] {
            let width = |games| Mean::of(&vec![score; games]).map(|mean| mean.high - mean.low).unwrap();
            assert!(width(1) > width(20) && width(20) > width(2000) && width(2000) > 0.0, "{score}");
        }
        assert_eq!(Mean::of(&[]), None);
    }

    #[test]
    fn students_points_are_those_of_the_tables() {
        for (freedom, point) in [(1, 12.706), (4, 2.776), (9, 2.262), (19, 2.093), (1000, 1.962)] {
            assert!((student(freedom) / point - 1.0).abs() < 0.001, "{freedom}: {}", student(freedom));
        }
    }
}
