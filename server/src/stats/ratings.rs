//! Bradley-Terry ratings, fitted to all games at once.

use nalgebra::{DMatrix, DVector};

use super::Tally;

/// Elo points in one unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// The precision, in log-odds, of a Gaussian prior with σ = 1000 Elo. It keeps a perfect score finite.
const PRIOR: f64 = (ELO / 1000.0) * (ELO / 1000.0);

const Z_95: f64 = 1.959_964;

/// In log-odds: a five-thousandth of an Elo point.
const TOLERANCE: f64 = 1e-6;
const MOST_STEPS: usize = 100;

/// Relative to the field's mean.
#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

/// Two agents' indices, and the first one's results against the second.
pub type Meeting = (usize, usize, Tally);

/// Finds the likeliest strengths by Newton's method. A draw is half a win.
pub fn fit(agents: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let mut strengths = DVector::zeros(agents);
    for steps in 0.. {
        let (gradient, hessian) = derivatives(&strengths, meetings);
        let factor = hessian.cholesky().expect("the prior makes the Hessian positive definite");
        let mut step = factor.solve(&gradient);
        if step.iter().all(|change| change.abs() < TOLERANCE) || steps == MOST_STEPS {
            // H⁻¹ = L⁻ᵀL⁻¹, whose diagonal is the squared lengths of L⁻¹'s columns.
            let mut inverse = DMatrix::identity(agents, agents);
            factor.l().solve_lower_triangular_mut(&mut inverse);
            // Games say nothing of a shift that all share, so P H⁻¹ P takes just that, the prior's own variance, out.
            let variances =
                inverse.column_iter().map(|column| column.norm_squared() - 1.0 / (PRIOR * agents as f64));
            let rating = |(strength, variance): (&f64, f64)| Rating {
                elo: ELO * strength,
                margin: ELO * Z_95 * variance.max(0.0).sqrt(),
            };
            return strengths.iter().zip(variances).map(rating).collect();
        }
        // A whole step can overshoot where results are lopsided.
        let before = log_posterior(&strengths, meetings);
        while step.amax() > 0.1 && log_posterior(&(&strengths + &step), meetings) < before {
            step /= 2.0;
        }
        strengths += step;
    }
    unreachable!("the last step returns")
}

fn log_posterior(strengths: &DVector<f64>, meetings: &[Meeting]) -> f64 {
    let of_meeting = |&(a, b, tally): &Meeting| {
        let lead = strengths[a] - strengths[b];
        tally.points() * lead - tally.games() as f64 * (lead.max(0.0) + (-lead.abs()).exp().ln_1p())
    };
    meetings.iter().map(of_meeting).sum::<f64>() - PRIOR * strengths.norm_squared() / 2.0
}

/// The log posterior's gradient, and its Hessian negated.
fn derivatives(strengths: &DVector<f64>, meetings: &[Meeting]) -> (DVector<f64>, DMatrix<f64>) {
    let mut gradient = strengths * -PRIOR;
    let mut hessian = DMatrix::from_diagonal_element(strengths.len(), strengths.len(), PRIOR);
    for &(a, b, tally) in meetings {
        let (expected, games) = (1.0 / (1.0 + (strengths[b] - strengths[a]).exp()), tally.games() as f64);
        let (surprise, information) =
            (tally.points() - games * expected, games * expected * (1.0 - expected));
        gradient[a] += surprise;
        gradient[b] -= surprise;
        hessian[(a, a)] += information;
        hessian[(b, b)] += information;
        // The factorisation reads only the lower triangle.
        hessian[(a.max(b), a.min(b))] -= information;
    }
    (gradient, hessian)
}
