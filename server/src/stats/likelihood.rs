//! One likelihood over pairs of games, which gives the intervals and the sequential test.

/// Half the 95% point of the chi-squared distribution with one degree of freedom.
pub const LOSS_AT_BOUND: f64 = 3.841_459 / 2.0;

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
