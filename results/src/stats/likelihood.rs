//! One likelihood over pairs of games, which gives the intervals and the sequential test.

/// Half the 95% point of the chi-squared distribution with one degree of freedom, which holds for many pairs.
const LOSS_AT_BOUND_OF_MANY: f64 = 3.841_459 / 2.0;

/// The `a` of a Bartlett correction, 1 + a / (n + 1), since a few pairs often show less spread than they truly have.
/// Its ideal value depends on the unknown distribution. This one keeps the exact coverage above 94%, and 10-0 a verdict.
const SMALL_SAMPLE: f64 = 4.5;

/// The [`loss`] at each end of the 95% interval over this many pairs.
pub fn loss_at_bound(pairs: u64) -> f64 {
    LOSS_AT_BOUND_OF_MANY * (1.0 + SMALL_SAMPLE / (pairs + 1) as f64)
}

/// The number of pairs at which a loss that grows by this much with each of them reaches [`loss_at_bound`].
pub fn pairs_to_reach_bound(loss_per_pair: f64) -> f64 {
    // The positive root of n = uncorrected × (1 + a / (n + 1)).
    let uncorrected = LOSS_AT_BOUND_OF_MANY / loss_per_pair;
    let half = (uncorrected - 1.0) / 2.0;
    half + (half * half + uncorrected * (1.0 + SMALL_SAMPLE)).sqrt()
}

/// The share of the points that an agent takes where it leads by this much.
pub fn share_at(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// How much less likely than the observed distribution is the likeliest one under a supposed strength. Each cell is
/// a count of pairs, with how far their share of the points is above the one that this strength expects.
pub fn loss(cells: &[(f64, f64)]) -> f64 {
    let offsets = || cells.iter().map(|&(_, offset)| offset);
    let slope = |t: f64| cells.iter().map(|(count, offset)| count * offset / (1.0 + t * offset)).sum::<f64>();
    let (most, least) = (offsets().fold(0.0, f64::max), offsets().fold(0.0, f64::min));
    let t = bisect(-1.0 / most, -1.0 / least, |t| slope(t) > 0.0);
    cells.iter().map(|(count, offset)| count * (t * offset).ln_1p()).sum()
}

/// The point between `low` and `high` at which `is_below` turns false.
pub fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..50 {
        let middle = low.midpoint(high);
        if is_below(middle) { low = middle } else { high = middle }
    }
    low.midpoint(high)
}
