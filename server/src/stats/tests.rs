use arena_games::{AnyGame, BySeat, GameKind, Options, Seat};
use arena_protocol::Reason;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::pentanomial::Pair;
use super::sprt::Sprt;
use super::*;
use crate::record::Record;

#[test]
fn intervals_match_their_reference_values() {
    for (counts, expected) in [
        ([34, 54, 63, 64, 75], [Some(55.6), Some(28.0), Some(83.3)]),
        ([332, 433, 498, 333, 334], [Some(-8.6), Some(-19.0), Some(1.7)]),
        ([30, 6, 18, 0, 6], [Some(-168.4), Some(-241.9), Some(-97.2)]),
        ([3, 0, 5, 0, 1], [Some(-78.5), Some(-245.7), Some(77.9)]),
        ([0, 0, 0, 0, 50], [None, Some(561.9), None]),
        ([50, 0, 0, 0, 0], [None, None, Some(-561.9)]),
        ([0, 0, 1, 0, 0], [Some(0.0), Some(-441.2), Some(441.2)]),
        ([0, 0, 50, 0, 0], [Some(0.0), Some(-13.2), Some(13.2)]),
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

#[test]
fn the_interval_holds_the_truth_about_as_often_as_it_says() {
    for (elo, draws, bias, pairs, expected) in [
        (0.0, 0.1, 0.3, 50, 0.92..0.98),
        (150.0, 0.6, 0.8, 50, 0.92..0.98),
        (100.0, 0.1, 0.0, FEWEST_PAIRS, 0.87..1.0),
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
#[ignore = "slow without --release; prints the figures of docs/comparing-agents.md"]
fn large_simulation() {
    for pairs in [FEWEST_PAIRS, 10, 50, 500] {
        let mut coverages = Vec::new();
        for elo in [0.0, 50.0, 150.0, 400.0] {
            for (draws, bias) in [(0.0, 0.0), (0.1, 0.3), (0.6, 0.8)] {
                coverages.push(rounded(Simulation::new(elo, draws, bias).coverage(pairs, 2000), 3));
            }
        }
        coverages.sort_by(f64::total_cmp);
        println!("coverage over {pairs} pairs: {coverages:?}");
        assert!(coverages[0] > 0.8);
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
            let record = Record::new(String::new(), players.map(str::to_owned), &start);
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
    let counts = [10, 0, 20, 0, 11];
    let factor = Pentanomial(counts).pairs_to_decide().unwrap() / 41.0;
    let low = |factor: f64| Pentanomial(counts.map(|count| count * factor as u64)).estimate().unwrap().low;
    assert!(low(factor.floor()) < 0.5 && 0.5 < low(factor.ceil()));
}
