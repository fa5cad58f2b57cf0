use std::collections::BTreeMap;

use arena_agents::BuiltIn;
use arena_games::{AnyGame, BySeat, GameKind, Options, Seat};
use arena_protocol::Reason;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::pentanomial::Pair;
use super::sprt::Sprt;
use super::*;
use crate::record::Record;

#[test]
fn intervals_match_their_reference_values() {
    for (counts, expected) in [
        ([34, 54, 63, 64, 75], [Some(55.6), Some(27.8), Some(83.5)]),
        ([332, 433, 498, 333, 334], [Some(-8.6), Some(-19.0), Some(1.7)]),
        ([30, 6, 18, 0, 6], [Some(-168.4), Some(-244.6), Some(-94.7)]),
        ([3, 0, 5, 0, 1], [Some(-78.5), Some(-285.7), Some(113.8)]),
        ([0, 0, 0, 0, 50], [None, Some(546.9), None]),
        ([50, 0, 0, 0, 0], [None, None, Some(-546.9)]),
        ([0, 0, 1, 0, 0], [Some(0.0), Some(-1202.7), Some(1202.7)]),
        ([0, 0, 50, 0, 0], [Some(0.0), Some(-14.3), Some(14.3)]),
    ] {
        let elo = Pentanomial(counts).estimate().unwrap().elo();
        assert_eq!(elo.map(|elo| elo.map(|elo| rounded(elo, 1))), expected, "{counts:?}");
    }
    assert_eq!(Pentanomial::default().estimate(), None);
}

#[test]
fn likelihood_ratios_match_their_reference_values() {
    for (counts, [elo0, elo1], decimals, expected) in [
        ([223, 9863, 21279, 10037, 246], [0.5, 2.5], 2, -3.07),
        ([871, 26175, 55983, 26678, 821], [0.0, 2.0], 2, -4.98),
        ([0, 0, 500, 0, 0], [0.0, 5.0], 2, -7.24),
        ([0, 0, 0, 0, 3], [0.0, 5.0], 3, 0.043),
        ([0; 5], [0.0, 5.0], 3, 0.0),
    ] {
        assert_eq!(rounded(Pentanomial(counts).llr(elo0, elo1), decimals), expected, "{counts:?}");
    }
}

#[test]
fn an_interval_surrounds_its_estimate_however_lopsided_the_counts() {
    let sizes = [0, 1, 500_000_000];
    for number in 1..3_usize.pow(5) {
        let counts = Pentanomial(std::array::from_fn(|cell| sizes[number / 3_usize.pow(cell as u32) % 3]));
        let Estimate { share, low, high } = counts.estimate().unwrap();
        assert!(low <= share && share <= high && low < high, "{counts:?}: {low} {share} {high}");
        assert!(counts.llr(-1000.0, 1000.0).is_finite(), "{counts:?}");
    }
}

/// Pairs between two agents whose true difference is known. Each opening favours one seat or the other.
struct Simulation {
    share: f64,
    /// Of 0, ½ and 1 point, in the game with the good seat and in that with the bad.
    chances: [[f64; 3]; 2],
    rng: StdRng,
}

impl Simulation {
    /// `draws` and `bias` are fractions of the most that the difference leaves room for.
    fn new(elo: f64, draws: f64, bias: f64) -> Self {
        let share = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
        let room = |share: f64| share.min(1.0 - share);
        let chances = [bias, -bias].map(|bias| {
            let share = share + bias * room(share);
            let half_draws = draws * room(share);
            [1.0 - share - half_draws, 2.0 * half_draws, share - half_draws]
        });
        Self { share, chances, rng: StdRng::seed_from_u64(1) }
    }

    fn pair(&mut self) -> Pair {
        let game = |chances: [f64; 3]| {
            *[0, 1, 2].choose_weighted(&mut self.rng, |&halves| chances[usize::from(halves)]).unwrap()
        };
        Pair { half_points: self.chances.map(game).iter().sum(), moves: None }
    }

    /// How often the interval over this many pairs holds the truth.
    fn coverage(&mut self, pairs: u64, runs: u32) -> f64 {
        let holds_truth = |_: &u32| {
            let mut counts = Pentanomial::default();
            (0..pairs).for_each(|_| counts.0[usize::from(self.pair().half_points)] += 1);
            let estimate = counts.estimate().unwrap();
            (estimate.low..=estimate.high).contains(&self.share)
        };
        (0..runs).filter(holds_truth).count() as f64 / f64::from(runs)
    }

    /// The same with no sampling error: the sum over all results, but for those too rare to matter.
    fn exact_coverage(&self, pairs: u64) -> f64 {
        let mut chances = [0.0; 5];
        for (one, other) in (0..9).map(|both| (both / 3, both % 3)) {
            chances[one + other] += self.chances[0][one] * self.chances[1][other];
        }
        let mut results = BTreeMap::from([([0; 5], 1.0)]);
        for (cell, chance) in chances.into_iter().enumerate() {
            // Of the pairs that are in no earlier cell, a binomial number are in this one.
            let chance = if chance > 0.0 { chance / chances[cell..].iter().sum::<f64>() } else { 0.0 };
            for (mut counts, so_far) in std::mem::take(&mut results) {
                let (left, mut ways) = (pairs - counts.iter().sum::<u64>(), 1.0);
                for count in 0..=left {
                    counts[cell] = count;
                    let odds = ways * chance.powi(count as i32) * (1.0 - chance).powi((left - count) as i32);
                    results.extend(Some((counts, so_far * odds)).filter(|&(_, chance)| chance > 1e-7));
                    ways *= (left - count) as f64 / (count + 1) as f64;
                }
            }
        }
        results.into_iter().filter(|&(counts, _)| Pentanomial(counts).fits(self.share)).map(|(_, p)| p).sum()
    }

    /// How often the test ends in this decision, and its mean number of games.
    fn sprt(&mut self, bounds: SprtBounds, decision: Decision, runs: u32) -> (f64, u32) {
        let (mut times, mut games) = (0, 0);
        for _ in 0..runs {
            let mut sprt = Sprt::new(bounds);
            while !sprt.has_stopped() {
                sprt.add(sprt.pairs, self.pair());
            }
            times += u32::from(sprt.decision == Some(decision));
            games += 2 * sprt.pairs;
        }
        (f64::from(times) / f64::from(runs), games / runs)
    }
}

/// The rate of each wrong decision, with the mean number of games.
fn error_rates(bounds: SprtBounds, runs: u32) -> [(f64, u32); 2] {
    [(bounds.elo0, Decision::H1), (bounds.elo1, Decision::H0)]
        .map(|(elo, wrong)| Simulation::new(elo, 0.1, 0.3).sprt(bounds, wrong, runs))
}

/// Leads from none to large, with few and many draws, and even and uneven openings.
fn twelve_cases() -> impl Iterator<Item = Simulation> {
    let ways_to_play = [(0.0, 0.0), (0.1, 0.3), (0.6, 0.8)];
    [0.0, 50.0, 150.0, 400.0]
        .into_iter()
        .flat_map(move |elo| ways_to_play.map(|(draws, bias)| Simulation::new(elo, draws, bias)))
}

#[test]
fn the_interval_covers_at_least_94_percent_from_five_pairs_up() {
    for pairs in (FEWEST_PAIRS..=12).chain([15, 20, 50, 58]) {
        for case in twelve_cases() {
            let coverage = case.exact_coverage(pairs);
            assert!((0.94..1.0001).contains(&coverage), "{coverage} of {:?}, {pairs} pairs", case.chances);
        }
    }
}

#[test]
fn over_100_games_the_correction_widens_the_interval_by_under_a_tenth() {
    for (counts, uncorrected) in [
        ([12, 0, 26, 0, 12], 0.1921),
        ([10, 4, 20, 6, 10], 0.1859),
        ([25, 0, 0, 0, 25], 0.2719),
        ([1, 3, 16, 10, 20], 0.1478),
        ([0, 0, 8, 0, 42], 0.1005),
        ([0, 1, 47, 2, 0], 0.0460),
        ([0, 0, 50, 0, 0], 0.0378),
        ([0, 0, 0, 0, 50], 0.0379),
    ] {
        let Estimate { low, high, .. } = Pentanomial(counts).estimate().unwrap();
        assert!((1.0..1.1).contains(&((high - low) / uncorrected)), "{counts:?}: {low} to {high}");
    }
}

#[test]
fn the_interval_holds_the_truth_about_as_often_as_it_says() {
    for (elo, draws, bias, pairs, expected) in [
        (0.0, 0.1, 0.3, 50, 0.92..=0.98),
        (150.0, 0.6, 0.8, 50, 0.92..=0.98),
        (100.0, 0.1, 0.0, FEWEST_PAIRS, 0.94..=1.0),
    ] {
        let coverage = Simulation::new(elo, draws, bias).coverage(pairs, 400);
        assert!(expected.contains(&coverage), "{coverage} at {elo} Elo over {pairs} pairs");
    }
}

#[test]
fn the_sprt_errs_about_one_time_in_twenty_either_way() {
    for (rate, _) in error_rates(SprtBounds { elo0: 0.0, elo1: 100.0 }, 400) {
        assert!((0.015..0.08).contains(&rate), "{rate}");
    }
}

#[test]
#[ignore = "slow without --release; prints the figures of docs/statistics.md"]
fn large_simulation() {
    for pairs in [FEWEST_PAIRS, 10, 50, 500] {
        let mut coverages: Vec<_> =
            twelve_cases().map(|mut case| rounded(case.coverage(pairs, 2000), 3)).collect();
        coverages.sort_by(f64::total_cmp);
        println!("coverage over {pairs} pairs: {coverages:?}");
        assert!(coverages[0] >= 0.94);
    }
    for elo1 in [20.0, 50.0, 100.0] {
        let rates = error_rates(SprtBounds { elo0: 0.0, elo1 }, 2000);
        println!("SPRT 0,{elo1}: wrong H1 and wrong H0, each with the mean games: {rates:?}");
        assert!(rates.iter().all(|&(rate, _)| rate < 0.07));
    }
}

#[test]
fn the_sprt_takes_pairs_in_scheduled_order_and_keeps_its_decision() {
    let [win, loss] = [4, 0].map(|half_points| Pair { half_points, moves: None });
    let mut sprt = Sprt::new(SprtBounds { elo0: 0.0, elo1: 100.0 });
    (50..200).for_each(|number| sprt.add(number, loss));
    assert_eq!((sprt.pairs, sprt.llr), (0, 0.0));
    (0..50).rev().for_each(|number| sprt.add(number, win));
    assert_eq!((sprt.decision, sprt.pairs), (Some(Decision::H1), 12));
}

/// A duel of pairs that A wins twice, each given by its moves and the way that its games ended.
fn sweep(pairs: impl IntoIterator<Item = (u32, Reason)>) -> Duel {
    let start = AnyGame::new(GameKind::default(), &Options::new()).unwrap();
    let mut duel = Duel::new(["a", "b"].map(str::to_owned), Some(SprtBounds { elo0: 0.0, elo1: 5.0 }));
    for ((moves, reason), pair) in pairs.into_iter().zip(0..) {
        for (players, winner) in [(BySeat("a", "b"), Seat::One), (BySeat("b", "a"), Seat::Two)] {
            let record = Record::new(String::new(), players.map(str::to_owned).into(), &start);
            duel.add(&Record {
                pair: Some(pair),
                moves: moves.to_string(),
                winner: Some(winner),
                reason,
                ..record
            });
        }
    }
    duel
}

#[test]
fn repeated_pairs_count_once_and_stop_the_sprt_undecided() {
    let duel = sweep([(0, Reason::Finished); 150]);
    assert_eq!((duel.tally.wins, duel.distinct_games), (300, 2));
    assert_eq!((duel.pairs.total(), duel.counted().total()), (150, 1));
    assert_eq!(duel.stronger(), Stronger::Undecided);
    let sprt = duel.sprt.unwrap();
    assert_eq!((sprt.is_stuck(), sprt.decision, sprt.pairs), (true, None, 1 + MOST_REPEATS));
}

#[test]
fn forfeits_are_never_merged() {
    let duel = sweep([(0, Reason::Crash); 5]);
    assert_eq!((duel.counted().total(), duel.stronger()), (5, Stronger::A));
    assert_eq!(duel.sides[1].forfeits["crash"], 10);
}

#[test]
fn a_verdict_needs_five_different_pairs() {
    let [four, five] = [4, 5].map(|pairs| sweep((0..pairs).map(|moves| (moves, Reason::Finished))));
    assert_eq!((four.stronger(), four.games_needed()), (Stronger::Undecided, Some(2)));
    assert_eq!((five.stronger(), five.games_needed()), (Stronger::A, None));
}

#[test]
fn the_pairs_said_to_be_needed_are_just_enough() {
    for counts in [[10, 0, 20, 0, 11], [0, 0, 1, 0, 2], [0, 0, 0, 0, 1]] {
        let factor = Pentanomial(counts).pairs_to_decide().unwrap() / Pentanomial(counts).total() as f64;
        let low =
            |factor: f64| Pentanomial(counts.map(|count| count * factor as u64)).estimate().unwrap().low;
        assert!(low(factor.floor()) < 0.5 && 0.5 < low(factor.ceil()), "{counts:?}: {factor}");
    }
}

const EVEN: Ladder = Ladder([220, 440, 660, 880, 1100, 1320, 1540, 1760]);
const UNEVEN: Ladder = Ladder([100, 450, 550, 900, 1000, 1350, 1450, 1800]);

/// Its top is perfect play, as in tic-tac-toe.
const SHORT: Ladder = Ladder([100, 200, 300, 300, 400, 400, 450, 450]);

/// Counts of pairs against levels, which are numbered from 1.
fn against(results: &[(usize, [u64; 5])]) -> [Pentanomial; LEVELS] {
    let mut pairs = [Pentanomial::default(); LEVELS];
    results.iter().for_each(|&(level, counts)| pairs[level - 1] = Pentanomial(counts));
    pairs
}

/// The pairs of one rating of an agent whose true Elo is known.
fn picker(
    ladder: Ladder,
    elo: f64,
    (draws, bias): (f64, f64),
    pairs: u32,
    seed: u32,
) -> [Pentanomial; LEVELS] {
    let mut levels = ladder.0.map(|level| {
        let rng = StdRng::seed_from_u64(u64::from(seed) << 16 | u64::from(level));
        Simulation { rng, ..Simulation::new(elo - f64::from(level), draws, bias) }
    });
    let (mut picker, mut results) = (LevelPicker::new(Some(ladder)), against(&[]));
    for pair in 0..pairs {
        let level = picker.choose().unwrap();
        let half_points = levels[level].pair().half_points;
        [half_points / 2, half_points.div_ceil(2)].into_iter().for_each(|game| picker.add(pair, game));
        results[level].0[usize::from(half_points)] += 1;
    }
    results
}

/// How often a rating's interval holds the truth, and its median width in Elo.
fn rating_coverage(ladder: Ladder, elo: f64, play: (f64, f64), pairs: u32, runs: u32) -> (f64, f64) {
    let ratings: Vec<_> =
        (0..runs).map(|seed| ladder.rating(&picker(ladder, elo, play, pairs, seed)).unwrap()).collect();
    let held = ratings.iter().filter(|rating| (rating.low..=rating.high).contains(&elo)).count();
    let mut widths: Vec<_> = ratings.iter().map(|rating| rating.high - rating.low).collect();
    widths.sort_by(f64::total_cmp);
    (held as f64 / f64::from(runs), widths[widths.len() / 2])
}

#[test]
fn a_ratings_interval_holds_the_truth_about_as_often_as_it_says() {
    for (ladder, elo, play, pairs, expected) in [
        (EVEN, 500.0, (0.1, 0.3), 50, 0.9..=0.99),
        (UNEVEN, 1400.0, (0.6, 0.8), 50, 0.9..=0.99),
        (EVEN, 1000.0, (0.1, 0.0), 10, 0.94..=1.0),
    ] {
        let (coverage, _) = rating_coverage(ladder, elo, play, pairs, 150);
        assert!(expected.contains(&coverage), "{coverage} at {elo} Elo over {pairs} pairs");
    }
}

#[test]
#[ignore = "slow; prints the figures of docs/statistics.md"]
fn large_simulation_of_ratings() {
    for pairs in [FEWEST_PAIRS as u32, 10, 50, 500] {
        let mut cases = Vec::new();
        for (ladder, elo) in [(EVEN, 150.0), (UNEVEN, 700.0), (EVEN, 1100.0), (UNEVEN, 1600.0)] {
            for play in [(0.0, 0.0), (0.1, 0.3), (0.6, 0.8)] {
                let (coverage, width) = rating_coverage(ladder, elo, play, pairs, 1000);
                cases.push((coverage, width.round()));
            }
        }
        println!("coverage and median width over {pairs} pairs: {cases:?}");
        assert!(cases.iter().all(|&(coverage, _)| coverage > 0.92));
    }
}

#[test]
fn a_rating_spends_most_pairs_on_the_two_nearest_levels() {
    for (elo, nearest) in
        [(-500.0, [0, 1]), (330.0, [0, 1]), (1210.0, [4, 5]), (1650.0, [6, 7]), (3000.0, [6, 7])]
    {
        let near = |seed| {
            let pairs = picker(EVEN, elo, (0.1, 0.3), 50, seed);
            nearest.iter().map(|&level| pairs[level].total()).sum::<u64>()
        };
        let mean = (0..20).map(near).sum::<u64>() / 20;
        assert!(mean >= 38, "{mean} of 50 at {elo} Elo");
    }
}

#[test]
fn the_order_in_which_games_end_does_not_change_a_ratings_levels() {
    let levels = |jobs: usize| {
        let (mut picker, mut levels, mut playing) = (LevelPicker::new(Some(EVEN)), Vec::new(), Vec::new());
        let mut rng = StdRng::seed_from_u64(1);
        while levels.len() < 60 {
            if playing.len() < jobs
                && let Some(level) = picker.choose()
            {
                let pair = levels.len() as u32;
                playing.extend([3, 5].map(|odds| (pair, 2 * u8::from(pair * 7 % odds + 1 > level as u32))));
                levels.push(level);
            } else {
                playing.shuffle(&mut rng);
                let (pair, half_points) = playing.pop().unwrap();
                picker.add(pair, half_points);
            }
        }
        levels
    };
    assert_eq!([levels(4), levels(100)], [levels(1), levels(1)]);
}

#[test]
fn a_rating_against_one_level_is_that_of_a_match() {
    let Strength { elo, low, high } = EVEN.rating(&against(&[(4, [30, 6, 18, 0, 6])])).unwrap();
    assert_eq!([elo, low, high].map(|elo| rounded(elo - 880.0, 1)), [-168.4, -244.6, -94.7]);
    assert_eq!(EVEN.rating(&against(&[(4, [1, 0, 0, 0, 1]), (5, [2, 0, 0, 0, 0])])), None);
}

#[test]
fn a_sweep_leaves_a_rating_one_bound() {
    let [won, lost] =
        [(8, [0, 0, 0, 0, 50]), (1, [50, 0, 0, 0, 0])].map(|all| EVEN.rating(&against(&[all])).unwrap());
    assert_eq!([won.elo, rounded(won.low, 1), won.high], [f64::INFINITY, 2306.9, f64::INFINITY]);
    assert_eq!([lost.elo, lost.low, rounded(lost.high, 1)], [f64::NEG_INFINITY, f64::NEG_INFINITY, -326.9]);
    assert_eq!([EVEN.place(won.elo), EVEN.place(lost.elo)], [Place::Above, Place::Below]);
}

#[test]
fn equal_levels_are_stepped_over() {
    let places = [99.0, 250.0, 300.0, 425.0, 450.0, 451.0].map(|elo| SHORT.place(elo));
    let [a, b, c, d] = [2.5, 4.0, 6.5, 8.0].map(Place::Level);
    assert_eq!(places, [Place::Below, a, b, c, d, Place::Above]);
}

#[test]
fn a_perfect_player_is_as_strong_as_a_perfect_top_level_however_it_fares_below() {
    for below in [[0, 0, 9, 0, 0], [0, 0, 0, 0, 9]] {
        let rating =
            SHORT.rating(&against(&[(6, below), (7, [0, 0, 3, 0, 0]), (8, [0, 0, 3, 0, 0])])).unwrap();
        assert!(rating.elo == 450.0 && rating.low <= 450.0 && rating.high >= 450.0, "{rating:?}");
    }
    assert_eq!(SHORT.rating(&against(&[(6, [0, 0, 0, 0, 9]), (8, [0, 1, 9, 0, 0])])).unwrap().elo, 450.0);
}

#[test]
fn no_games_ladder_ever_falls() {
    GameKind::ALL.iter().for_each(|&game| assert!(BuiltIn::ladder_elo(game).is_sorted(), "{game}"));
}
