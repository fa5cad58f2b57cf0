//! Bradley-Terry ratings, fitted to all games at once.

mod cholesky;

use std::iter::zip;

use serde::{Deserialize, Serialize};

use self::cholesky::{Cholesky, LowerTriangle};
use super::{Tally, rounded};

/// Elo points in one unit of log-odds.
pub const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// The precision, in log-odds, of a Gaussian prior with σ = 1000 Elo. It keeps a perfect score finite.
const PRIOR: f64 = (ELO / 1000.0) * (ELO / 1000.0);

/// The same for a strength that is known, which no number of games moves.
const KNOWN: f64 = 1e12;

pub const Z_95: f64 = 1.959_964;

/// In log-odds: a five-thousandth of an Elo point.
const TOLERANCE: f64 = 1e-6;
const MOST_STEPS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

/// Two agents' indices, and the first one's results against the second.
pub type Meeting = (usize, usize, Tally);

/// A Gaussian for each agent's strength, in log-odds.
struct Prior {
    /// The last agents may have a mean and no precision. They are not fitted, and cost only their meetings.
    means: Vec<f64>,
    precisions: Vec<f64>,
}

impl Rating {
    /// Of an agent that has not played.
    pub fn unknown() -> Self {
        Self::new(0.0, 1.0 / PRIOR)
    }

    fn new(strength: f64, variance: f64) -> Self {
        Self { elo: ELO * strength, margin: ELO * Z_95 * variance.max(0.0).sqrt() }
    }

    /// The rating and the ends of its interval, as they are shown.
    pub fn figures(self) -> [f64; 3] {
        [self.elo, self.elo - self.margin, self.elo + self.margin].map(|elo| rounded(elo, 1))
    }
}

/// Relative to the field's mean.
pub fn fit(agents: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let prior = Prior { means: vec![0.0; agents], precisions: vec![PRIOR; agents] };
    // Games say nothing of a shift that all share, so P H⁻¹ P takes just that, the prior's own variance, out.
    let rating = |(strength, variance)| Rating::new(strength, variance - 1.0 / (PRIOR * agents as f64));
    likeliest(&prior, meetings).into_iter().map(rating).collect()
}

/// On the scale of the agents whose Elo is known; `None` where nobody's is. The others' prior is centred on those.
pub fn fit_to_known(known_elos: &[Option<f64>], meetings: &[Meeting]) -> Option<Vec<Rating>> {
    let known = || known_elos.iter().flatten();
    let middle = Some(known().sum::<f64>() / known().count() as f64).filter(|middle| middle.is_finite())?;
    let each = |of: &dyn Fn(Option<f64>) -> f64| known_elos.iter().map(|&elo| of(elo)).collect();
    let prior = Prior {
        means: each(&|elo| elo.unwrap_or(middle) / ELO),
        precisions: each(&|elo| elo.map_or(PRIOR, |_| KNOWN)),
    };
    Some(
        likeliest(&prior, meetings)
            .into_iter()
            .map(|(strength, variance)| Rating::new(strength, variance))
            .collect(),
    )
}

/// The ratings of the first `agents`, on the scale of those that follow them, which have the `fixed_elos`.
pub fn fit_beside_fixed(agents: usize, fixed_elos: &[f64], meetings: &[Meeting]) -> Vec<Rating> {
    let means = std::iter::repeat_n(0.0, agents).chain(fixed_elos.iter().map(|elo| elo / ELO)).collect();
    let fitted = likeliest(&Prior { means, precisions: vec![PRIOR; agents] }, meetings);
    fitted.into_iter().map(|(strength, variance)| Rating::new(strength, variance)).collect()
}

/// Finds each strength, with its variance, by Newton's method. A draw is half a win.
fn likeliest(prior: &Prior, meetings: &[Meeting]) -> Vec<(f64, f64)> {
    let mut strengths = prior.means.clone();
    for steps in 0.. {
        let (gradient, hessian) = derivatives(&strengths, prior, meetings);
        // The prior makes the Hessian positive definite.
        let factor = Cholesky::new(hessian);
        let step = factor.solve(gradient);
        let largest_change = step.iter().fold(0.0, |largest, change| change.abs().max(largest));
        if largest_change < TOLERANCE || steps == MOST_STEPS {
            return zip(strengths, factor.inverse_diagonal()).collect();
        }
        // A whole step can overshoot where results are lopsided.
        let after = |share: f64| -> Vec<f64> {
            let changes = step.iter().chain(std::iter::repeat(&0.0));
            zip(&strengths, changes).map(|(strength, change)| strength + share * change).collect()
        };
        let (before, mut share) = (log_posterior(&strengths, prior, meetings), 1.0);
        while share * largest_change > 0.1 && log_posterior(&after(share), prior, meetings) < before {
            share /= 2.0;
        }
        strengths = after(share);
    }
    unreachable!("the last step returns")
}

fn log_posterior(strengths: &[f64], prior: &Prior, meetings: &[Meeting]) -> f64 {
    let of_meeting = |&(a, b, tally): &Meeting| {
        let lead = strengths[a] - strengths[b];
        tally.points() * lead - tally.games() as f64 * (lead.max(0.0) + (-lead.abs()).exp().ln_1p())
    };
    let of_prior = |agent: usize| prior.precisions[agent] * (strengths[agent] - prior.means[agent]).powi(2);
    meetings.iter().map(of_meeting).sum::<f64>()
        - (0..prior.precisions.len()).map(of_prior).sum::<f64>() / 2.0
}

/// The log posterior's gradient, and its Hessian negated.
fn derivatives(strengths: &[f64], prior: &Prior, meetings: &[Meeting]) -> (Vec<f64>, LowerTriangle) {
    let of_prior = |agent: usize| prior.precisions[agent] * (prior.means[agent] - strengths[agent]);
    let fitted = prior.precisions.len();
    let mut gradient: Vec<f64> = (0..fitted).map(of_prior).collect();
    let mut hessian = LowerTriangle::from_diagonal(&prior.precisions);
    for &(a, b, tally) in meetings {
        let (expected, games) = (1.0 / (1.0 + (strengths[b] - strengths[a]).exp()), tally.games() as f64);
        let (surprise, information) =
            (tally.points() - games * expected, games * expected * (1.0 - expected));
        for (agent, surprise) in [(a, surprise), (b, -surprise)] {
            if agent < fitted {
                gradient[agent] += surprise;
                hessian.add(agent, agent, information);
            }
        }
        if a.max(b) < fitted {
            hessian.add(a.max(b), a.min(b), -information);
        }
    }
    (gradient, hessian)
}
