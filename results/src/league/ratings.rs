//! The results and the rating of every version that has played in a league.

use std::collections::{BTreeMap, HashMap};

use arena_games::Seat;
use arena_protocol::{RankedBy, Seated};

use super::{FixedRating, Version};
use crate::record::Record;
use crate::stats::{Mean, Measure, Meeting, Rating, Tally, fit_beside_fixed};

/// A staff's agent becomes an anchor once its interval is this narrow, in Elo on each side.
const ANCHOR_MARGIN: f64 = 35.0;

/// A fit takes the cube of the free ratings' number, so versions that were replaced longer ago are fixed.
const FREE_OLD_VERSIONS: usize = 100;

/// An interval from fewer games is not trusted to be narrow.
const FEWEST_GAMES: u64 = 20;

const FORFEITS_KEPT: usize = 5;
const DEFEATS_KEPT: usize = 10;

/// When a version has played enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// Half the width of its interval, in Elo or in the game's score.
    pub margin: Option<f64>,
    pub max_games: u64,
}

/// One version of a team's agent, or of one of the staff's.
pub struct Player {
    pub name: String,
    pub digest: String,
    pub games: u64,
    pub forfeits: u64,
    /// The ids of the last few.
    pub forfeited: Vec<String>,
    /// The ids of the first few games that it lost at the board.
    pub defeats: Vec<String>,
    pub(super) rating: Rating,
    /// The player that had its name before.
    pub(super) predecessor: Option<usize>,
    /// By the opponent's number.
    pub(super) meetings: BTreeMap<usize, Tally>,
    /// Alone or against the staff, so that a mean does not depend on the classmates.
    scores: Vec<f64>,
    is_fixed: bool,
}

impl Player {
    /// `None` for the staff.
    pub fn version(&self) -> Option<u32> {
        Version::number_in(&self.digest)
    }

    pub fn is_staff(&self) -> bool {
        self.version().is_none()
    }
}

/// A player's number is its place in the order of coming.
pub struct LeagueRatings {
    pub goal: Goal,
    /// Whether a game is not in the ratings yet.
    pub is_stale: bool,
    pub(super) ranked_by: RankedBy,
    players: Vec<Player>,
    /// By name, and then by digest.
    numbers: HashMap<String, HashMap<String, usize>>,
}

/// The slow part of rating, which can be done on another thread.
pub struct Fit {
    free: Vec<usize>,
    fixed_elos: Vec<f64>,
    meetings: Vec<Meeting>,
}

impl Fit {
    pub fn run(self) -> Vec<(usize, Rating)> {
        let ratings = fit_beside_fixed(self.free.len(), &self.fixed_elos, &self.meetings);
        self.free.into_iter().zip(ratings).collect()
    }
}

impl std::ops::Index<usize> for LeagueRatings {
    type Output = Player;

    fn index(&self, number: usize) -> &Player {
        &self.players[number]
    }
}

impl LeagueRatings {
    pub fn new(ranked_by: RankedBy, goal: Goal) -> Self {
        Self { goal, is_stale: false, ranked_by, players: Vec::new(), numbers: HashMap::new() }
    }

    pub fn find(&self, name: &str, digest: &str) -> Option<usize> {
        self.numbers.get(name)?.get(digest).copied()
    }

    /// The number of a player, who is added if need be.
    pub fn enter(&mut self, name: &str, digest: &str) -> usize {
        self.find(name, digest).unwrap_or_else(|| {
            let (number, versions) = (self.players.len(), self.numbers.entry(name.to_owned()).or_default());
            self.players.push(Player {
                name: name.to_owned(),
                digest: digest.to_owned(),
                games: 0,
                forfeits: 0,
                forfeited: Vec::new(),
                defeats: Vec::new(),
                rating: Rating::unknown(),
                predecessor: versions.values().max().copied(),
                meetings: BTreeMap::new(),
                scores: Vec::new(),
                is_fixed: false,
            });
            versions.insert(digest.to_owned(), number);
            number
        })
    }

    /// Counts a game, and returns the numbers of its players.
    pub fn add(&mut self, record: &Record) -> Seated<usize> {
        let numbers = Seated::from_fn(record.players.seats(), |seat| {
            self.enter(&record.players[seat], record.digest(seat))
        });
        for seat in record.seats().filter(|_| record.has_result()) {
            let opponent = numbers.second.map(|_| numbers[!seat]);
            let is_scored = opponent.is_none_or(|opponent| self[opponent].is_staff());
            let player = &mut self.players[numbers[seat]];
            player.add(record, seat);
            player.scores.extend(record.score_of(seat).filter(|_| is_scored));
            if let Some(opponent) = opponent {
                player.meetings.entry(opponent).or_default().add(record, seat);
            }
        }
        self.is_stale |= self.ranked_by == RankedBy::Wins;
        numbers
    }

    /// Takes all that a fit of the games so far needs.
    pub fn fit(&mut self) -> Fit {
        self.is_stale = false;
        let is_free = |&number: &usize| !self[number].is_fixed && self[number].games > 0;
        let free: Vec<_> = (0..self.players.len()).filter(is_free).collect();
        let mut places: HashMap<_, _> = free.iter().copied().zip(0..).collect();
        let (mut fixed_elos, mut meetings) = (Vec::new(), Vec::new());
        for (own, &number) in free.iter().enumerate() {
            for (&opponent, &tally) in &self[number].meetings {
                let other = *places.entry(opponent).or_insert_with(|| {
                    fixed_elos.push(self[opponent].rating.elo);
                    free.len() + fixed_elos.len() - 1
                });
                meetings.extend((own < other).then_some((own, other, tally)));
            }
        }
        Fit { free, fixed_elos, meetings }
    }

    pub fn take(&mut self, fitted: Vec<(usize, Rating)>) {
        for (number, rating) in fitted {
            if !self[number].is_fixed {
                self.players[number].rating = rating;
            }
        }
    }

    /// The ratings that should now be fixed or freed. `active` are the players that can be given games.
    pub fn to_fix(&self, active: &[usize]) -> Vec<FixedRating> {
        if self.ranked_by == RankedBy::Score {
            return Vec::new();
        }
        let change = |number: usize, rating| {
            let Player { name, digest, .. } = &self[number];
            FixedRating { name: name.clone(), digest: digest.clone(), rating }
        };
        let (staff, teams): (Vec<_>, Vec<_>) = active.iter().partition(|&&number| self[number].is_staff());
        let has_scale = staff.iter().any(|&number| self[number].is_fixed)
            || self.players.iter().any(|player| !player.is_staff() && player.games > 0);
        // The middle one, since games say little of an agent that is far from all others.
        if let Some(&zero) = staff.get(staff.len() / 2).filter(|_| !has_scale) {
            return vec![change(zero, Some(Rating { elo: 0.0, margin: 0.0 }))];
        }
        let is_free = |&number: &usize| !self[number].is_fixed;
        let anchors =
            staff.into_iter().filter(is_free).filter(|&own| self[own].rating.margin <= ANCHOR_MARGIN);
        let old = (0..self.players.len()).rev().filter(is_free).filter(|number| !active.contains(number));
        let fixed = anchors.chain(old.skip(FREE_OLD_VERSIONS));
        let freed = teams.into_iter().filter(|number| !is_free(number));
        fixed
            .map(|own| change(own, Some(self[own].rating)))
            .chain(freed.map(|own| change(own, None)))
            .collect()
    }

    pub fn fix(&mut self, FixedRating { name, digest, rating }: &FixedRating) {
        let number = self.enter(name, digest);
        let player = &mut self.players[number];
        (player.is_fixed, player.rating) = (rating.is_some(), rating.unwrap_or(player.rating));
        self.is_stale = true;
    }

    /// `None` until a score counts.
    pub fn measure(&self, number: usize) -> Option<Measure> {
        match self.ranked_by {
            RankedBy::Wins => Some(Measure::elo(self[number].rating.figures())),
            RankedBy::Score => Mean::of(&self[number].scores)
                .map(|Mean { mean, low, high }| Measure::Score { mean, mean_low: low, mean_high: high }),
        }
    }

    pub(super) fn margin(&self, number: usize) -> f64 {
        self.measure(number).map(Measure::figures).map_or(f64::INFINITY, |[_, low, high]| (high - low) / 2.0)
    }

    /// Whether it needs no more games of its own. It may still be another's opponent.
    pub fn is_settled(&self, number: usize) -> bool {
        let player = &self[number];
        let is_narrow = || self.goal.margin.is_some_and(|margin| self.margin(number) <= margin);
        player.is_fixed || player.games >= self.goal.max_games || player.games >= FEWEST_GAMES && is_narrow()
    }
}

impl Player {
    fn add(&mut self, record: &Record, seat: Seat) {
        self.games += 1;
        if record.forfeiters().any(|loser| loser == seat) {
            self.forfeits += 1;
            self.forfeited.push(record.id.clone());
            self.forfeited.drain(..self.forfeited.len().saturating_sub(FORFEITS_KEPT));
        } else if record.winner == Some(!seat) && self.defeats.len() < DEFEATS_KEPT {
            self.defeats.push(record.id.clone());
        }
    }
}
