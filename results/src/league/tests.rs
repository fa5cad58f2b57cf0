//! Leagues of simulated agents, whose true strengths are known.

use arena_games::{GameKind, Seat};
use arena_protocol::{RankedBy, Reason, Seated};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::record::Record;
use crate::stats::ELO;

const TEAMS: usize = 40;
const SPREAD: f64 = 1200.0;
const GOAL: Goal = Goal { margin: Some(50.0), max_games: 400 };

struct Simulation {
    ratings: LeagueRatings,
    matchmaker: Matchmaker,
    active: Vec<usize>,
    /// By number: the true Elo, and the seconds that it thinks in a game.
    truths: Vec<(f64, f64)>,
    rng: Xoshiro256PlusPlus,
}

impl Simulation {
    fn new(seed: u64, staff: &[f64]) -> Self {
        let mut league = Self {
            ratings: LeagueRatings::new(RankedBy::Wins, GOAL),
            matchmaker: Matchmaker::new(false, 1),
            active: Vec::new(),
            truths: Vec::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        };
        for (index, &elo) in staff.iter().enumerate() {
            league.enter(&format!("staff-{index}"), "0123456789abcdef", (elo, 0.0));
        }
        league.refit();
        league
    }

    /// 40 teams over 1,200 Elo, after they have played until the league rests.
    fn of_a_class(seed: u64) -> Self {
        let mut league = Self::new(seed, &[-400.0, 0.0, 400.0]);
        for team in 0..TEAMS {
            league.enter(
                &format!("team-{team}"),
                "v1",
                (SPREAD * (team as f64 / (TEAMS - 1) as f64 - 0.5), 0.0),
            );
        }
        league.play_until_rest(20);
        league
    }

    fn enter(&mut self, name: &str, digest: &str, truth: (f64, f64)) -> usize {
        self.active.retain(|&own| self.ratings[own].name != name);
        self.active.push(self.ratings.enter(name, digest));
        self.truths.push(truth);
        self.truths.len() - 1
    }

    fn refit(&mut self) {
        let fitted = self.ratings.fit().run();
        self.ratings.take(fitted);
        self.ratings.to_fix(&self.active).iter().for_each(|fixed| self.ratings.fix(fixed));
    }

    fn play_pair(&mut self, a: usize, b: usize) {
        for players in [Seated::two(a, b), Seated::two(b, a)] {
            let [first, second] = Seat::BOTH.map(|seat| self.truths[players[seat]]);
            let first_wins = self.rng.random_bool(1.0 / (1.0 + ((second.0 - first.0) / ELO).exp()));
            let names = players.map(|&own| self.ratings[own].name.clone());
            let record = Record {
                digests: Some(players.map(|&own| self.ratings[own].digest.clone())),
                winner: Some(if first_wins { Seat::One } else { Seat::Two }),
                reason: Reason::Finished,
                movers: Seat::BOTH.map(|seat| crate::record::Mover { seat, was_forced: false }).into(),
                times_ms: [first, second].map(|(_, seconds)| (1000.0 * seconds) as u32).into(),
                ..Record::empty(String::new(), names, GameKind::default().into())
            };
            self.ratings.add(&record);
            self.matchmaker.note_times(&players, &record, first.1 + second.1);
        }
    }

    fn play_next(&mut self) -> Option<Seated<usize>> {
        let players = self.matchmaker.next(&self.ratings, &self.active)?;
        self.play_pair(players.first, players[Seat::Two]);
        self.matchmaker.end(&players);
        Some(players)
    }

    /// The real league fits after every pair, which would take too long for a whole class here.
    fn play_until_rest(&mut self, pairs_per_fit: usize) {
        while (0..pairs_per_fit).map_while(|_| self.play_next()).count() > 0 {
            self.refit();
        }
    }

    fn error(&self, player: usize) -> f64 {
        self.ratings[player].rating.elo - self.truths[player].0
    }
}

/// Brings in new versions of any strength one by one, and plays each until its interval is as narrow as the goal's.
/// Returns their mean number of games, and the root of their mean squared error.
fn cost_of_new_versions(is_random: bool, versions: u64) -> (f64, f64) {
    const VERSIONS_PER_CLASS: u64 = 20;
    let (mut games, mut squares) = (0, 0.0);
    for seed in 0..versions / VERSIONS_PER_CLASS {
        let mut league = Simulation::of_a_class(seed);
        league.ratings.goal.max_games = u64::MAX;
        let class = league.active.clone();
        // The scale's own error is the same for everybody, so it is no error of a new version's.
        let shift = class.iter().map(|&own| league.error(own)).sum::<f64>() / class.len() as f64;
        // Otherwise each fit would take in the whole class, which is slow and moves it very little.
        for &own in &class {
            let Player { name, digest, rating, .. } = &league.ratings[own];
            league.ratings.fix(&FixedRating {
                name: name.clone(),
                digest: digest.clone(),
                rating: Some(*rating),
            });
        }
        for version in 0..VERSIONS_PER_CLASS {
            let elo = SPREAD * ((version as f64 + 0.5) / VERSIONS_PER_CLASS as f64 - 0.5);
            let new = league.enter(&format!("new-{version}"), "v1", (elo, 0.0));
            while !league.ratings.is_settled(new) {
                if is_random {
                    let opponent = *class.choose(&mut league.rng).unwrap();
                    league.play_pair(new, opponent);
                } else {
                    league.play_next().unwrap();
                }
                let fitted = league.ratings.fit().run();
                league.ratings.take(fitted);
            }
            league.active.pop();
            games += league.ratings[new].games;
            squares += (league.error(new) - shift).powi(2);
        }
    }
    (games as f64 / versions as f64, (squares / versions as f64).sqrt())
}

#[test]
fn a_new_version_needs_far_fewer_games_than_against_random_opponents() {
    let versions = std::env::var("ARENA_VERSIONS").map_or(20, |number| number.parse().unwrap());
    let [(chosen, error), (random, random_error)] =
        [false, true].map(|is_random| cost_of_new_versions(is_random, versions));
    // An error falls with the root of the games.
    let at_same_error = chosen / random * (error / random_error).powi(2);
    println!(
        "games: {chosen:.0} and {random:.0}; error: {error:.1} and {random_error:.1} Elo; ratio {at_same_error:.2}"
    );
    assert!(chosen / random <= 0.65, "{chosen} and {random}");
    assert!(error < 45.0, "{error}");
}

#[test]
fn a_class_comes_to_rest_with_intervals_that_hold_the_truth() {
    let league = Simulation::of_a_class(7);
    assert!(league.active.iter().all(|&own| league.ratings.is_settled(own)));
    let covered =
        league.active.iter().filter(|&&own| league.error(own).abs() <= league.ratings[own].rating.margin);
    assert!(covered.count() >= 38);
    assert_eq!(league.ratings[1].rating.elo, 0.0);
}

#[test]
fn a_new_version_plays_first_and_begins_with_the_staff() {
    let mut league = Simulation::new(1, &[-200.0, 0.0, 200.0]);
    (0..5).for_each(|team| _ = league.enter(&format!("team-{team}"), "v1", (50.0 * f64::from(team), 0.0)));
    (0..60).for_each(|_| _ = league.play_next());
    league.refit();
    let new = league.enter("team-2", "v2", (0.0, 0.0));
    let pairs: Vec<_> = (0..5).map(|_| league.play_next().unwrap()).collect();
    assert!(pairs.iter().all(|players| players.first == new));
    let opponents = [0, 1].map(|pair| pairs[pair][Seat::Two]);
    assert!(opponents[0] != opponents[1] && opponents.iter().all(|&own| league.ratings[own].is_staff()));
}

#[test]
fn a_slow_agent_gets_no_more_than_its_share_of_the_time() {
    let mut league = Simulation::new(2, &[0.0]);
    let slow = league.enter("slow", "v1", (0.0, 100.0));
    (0..9).for_each(|team| _ = league.enter(&format!("team-{team}"), "v1", (20.0 * f64::from(team), 2.0)));
    let mut seconds = [0.0; 2];
    for pair in 0..500 {
        let players = league.play_next().unwrap();
        if pair % 5 == 0 {
            league.refit();
        }
        players.iter().for_each(|&own| seconds[usize::from(own == slow)] += league.truths[own].1);
    }
    // An equal number of games would give it 85% of the time.
    assert!(seconds[1] / (seconds[0] + seconds[1]) < 0.45, "{seconds:?}");
    assert!(league.ratings[slow].games >= 10);
}

#[test]
fn no_team_fills_every_place() {
    let mut league = Simulation::new(3, &[0.0]);
    league.matchmaker = Matchmaker::new(false, 3);
    league.enter("only", "v1", (0.0, 0.0));
    let started = std::iter::from_fn(|| league.matchmaker.next(&league.ratings, &league.active)).count();
    assert_eq!(started, 2);
}

#[test]
fn a_rating_means_the_same_after_the_whole_class_has_improved() {
    let mut league = Simulation::new(4, &[-200.0, 0.0, 300.0]);
    for version in 1..=16 {
        for team in 0..8 {
            let elo = 40.0 * f64::from(version) + 30.0 * f64::from(team) - 300.0;
            league.enter(&format!("team-{team}"), &Version::digest(version), (elo, 0.0));
        }
        league.play_until_rest(100);
    }
    let drift = league.active[3..].iter().map(|&own| league.error(own)).sum::<f64>() / 8.0;
    assert!(drift.abs() < 50.0, "{drift}");
    assert!(league.ratings.fit().run().len() <= 110, "old versions are fixed");
}

#[test]
fn pseudonyms_do_not_repeat() {
    assert_eq!(pseudonyms().take(3000).collect::<std::collections::HashSet<_>>().len(), 3000);
}
