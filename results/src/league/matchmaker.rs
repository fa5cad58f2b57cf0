//! Chooses a league's next pair of games: first the player, by a fair queue, and then its most telling opponent.

use std::collections::HashMap;

use arena_games::Seat;
use arena_protocol::{RankedBy, Reason, Seated};

use super::LeagueRatings;
use crate::record::Record;
use crate::stats::{ELO, Z_95};

/// A version goes before the queue until it has had this many games.
const FIRST_GAMES: u64 = 10;

/// Its first pairs are against this many of the staff's agents.
const FIRST_STAFF: usize = 2;

/// What starting and storing a game takes, beside the thinking.
const OVERHEAD_SECONDS: f64 = 0.5;

/// The least sure rating gets up to this many times the time of the surest.
const MOST_WEIGHT: f64 = 8.0;

/// A slow opponent counts as at most this many times as costly, so that a quick and useless one does not win.
const MOST_COST: f64 = 4.0;

/// In Elo: how far a new version is expected to be from the one before it.
const VERSION_STEP: f64 = 200.0;

/// In Elo: how much one opponent may suit an agent or not. It spreads the games over several.
const STYLE: f64 = 50.0;

pub struct Matchmaker {
    /// Whether each game has one player.
    is_solo: bool,
    /// The most pairs that one team may be in at once.
    most_at_once: usize,
    under_way: Vec<Seated<usize>>,
    /// By name: the queue's time at which a team's next turn comes.
    next_turns: HashMap<String, f64>,
    /// The queue's time, which is that of the last turn.
    clock: f64,
    /// By number: the seconds that a player has thought, and in how many games.
    thinking: HashMap<usize, (f64, u32)>,
}

impl Matchmaker {
    /// `jobs` games are played at once. No team may fill them all, so that a slow one holds nobody up.
    pub fn new(is_solo: bool, jobs: usize) -> Self {
        let (under_way, next_turns, thinking) = Default::default();
        Self {
            is_solo,
            most_at_once: jobs.saturating_sub(1).max(1),
            under_way,
            next_turns,
            clock: 0.0,
            thinking,
        }
    }

    pub fn under_way(&self) -> &[Seated<usize>] {
        &self.under_way
    }

    /// The players of a pair of games, or the player of one solo game. They are under way until [`Self::end`].
    pub fn next(&mut self, ratings: &LeagueRatings, active: &[usize]) -> Option<Seated<usize>> {
        let has_room = |&own: &usize| ratings[own].is_staff() || self.pairs_of(own) < self.most_at_once;
        let free: Vec<_> = active.iter().copied().filter(has_room).collect();
        let games =
            |own: usize| ratings[own].games + self.pairs_of(own) as u64 * if self.is_solo { 1 } else { 2 };
        let wants_games = |&own: &usize| games(own) < ratings.goal.max_games && !ratings.is_settled(own);
        let is_new = |own: usize| !ratings[own].is_staff() && games(own) < FIRST_GAMES;
        let turn = |own: usize| {
            self.next_turns.get(&ratings[own].name).map_or(self.clock, |turn| turn.max(self.clock))
        };
        let mut queue: Vec<_> = free.iter().copied().filter(wants_games).collect();
        queue.retain(|&own| self.pairs_of(own) < self.most_at_once);
        queue.sort_by(|&a, &b| {
            let place = |own| (self.pairs_of(own), if is_new(own) { games(own) } else { u64::MAX });
            place(a).cmp(&place(b)).then(turn(a).total_cmp(&turn(b)))
        });
        let with_opponent = |&own: &usize| match self.is_solo {
            true => Some(Seated::solo(own)),
            false => Some(Seated::two(own, self.opponent(ratings, own, &free)?)),
        };
        let players = queue.iter().find_map(with_opponent)?;

        let own = players.first;
        let narrowest = queue.iter().map(|&other| ratings.margin(other)).fold(f64::INFINITY, f64::min);
        let weight = (ratings.margin(own) / narrowest).powi(2).min(MOST_WEIGHT);
        let (turn, is_in_turn) = (turn(own), !is_new(own));
        self.next_turns.insert(ratings[own].name.clone(), turn + self.seconds(own) / weight);
        if is_in_turn {
            self.clock = turn;
        }
        self.under_way.push(players);
        Some(players)
    }

    pub fn end(&mut self, players: &Seated<usize>) {
        if let Some(index) = self.under_way.iter().position(|own| own == players) {
            self.under_way.remove(index);
        }
    }

    /// After a run has stopped.
    pub fn end_all(&mut self) {
        self.under_way.clear();
    }

    /// Learns how slow the players are from a game that took this long.
    pub fn note_times(&mut self, players: &Seated<usize>, record: &Record, seconds: f64) {
        let thought = |seat: Seat| {
            let own = record.chosen_moves().filter(|&(_, mover)| mover == seat);
            own.filter_map(|(ply, _)| record.times_ms.get(ply))
                .map(|&time| f64::from(time) / 1000.0)
                .sum::<f64>()
        };
        for seat in record.seats() {
            // The move that came too late has no time in the record.
            let was_late = record.reason == Reason::Timeout && record.winner != Some(seat);
            let (total, games) = self.thinking.entry(players[seat]).or_default();
            *total += if was_late { (seconds - thought(!seat)).max(0.0) } else { thought(seat) };
            *games += 1;
        }
    }

    fn pairs_of(&self, player: usize) -> usize {
        self.under_way.iter().filter(|players| players.iter().any(|&own| own == player)).count()
    }

    /// What a game costs on this player's account.
    fn seconds(&self, player: usize) -> f64 {
        OVERHEAD_SECONDS + self.thinking.get(&player).map_or(0.0, |&(total, games)| total / f64::from(games))
    }

    fn opponent(&self, ratings: &LeagueRatings, own: usize, free: &[usize]) -> Option<usize> {
        let met = |other: usize| {
            let is_theirs = |players: &&Seated<usize>| players.iter().all(|&one| one == own || one == other);
            let under_way = self.under_way.iter().filter(is_theirs).count() as u64;
            ratings[own].meetings.get(&other).map_or(0, |tally| tally.games()) + 2 * under_way
        };
        let others = free.iter().copied().filter(|&other| other != own);
        let staff = others.clone().filter(|&other| ratings[other].is_staff());
        if ratings.ranked_by == RankedBy::Score {
            return staff.min_by_key(|&other| met(other));
        }
        let aim = expected_elo(ratings, own);
        let worth = |&other: &usize| {
            let cost = (1.0 + self.seconds(other) / self.seconds(own)).min(MOST_COST);
            information(ratings, aim, other, met(other)) / cost
        };
        let best = |candidates: &mut dyn Iterator<Item = usize>| {
            candidates.max_by(|a, b| worth(a).total_cmp(&worth(b)))
        };
        let needs_staff = ratings[own].games < FIRST_GAMES
            && staff.clone().filter(|&other| met(other) > 0).count() < FIRST_STAFF;
        best(&mut staff.filter(|&other| needs_staff && met(other) == 0)).or_else(|| best(&mut others.clone()))
    }
}

/// Where to look for a player's equals. Its last version only guides this, and has no part in its rating.
fn expected_elo(ratings: &LeagueRatings, player: usize) -> f64 {
    let own = ratings[player].rating;
    let Some(last) = ratings[player].predecessor.map(|last| ratings[last].rating) else { return own.elo };
    let share =
        own.margin.powi(2) / (own.margin.powi(2) + last.margin.powi(2) + (Z_95 * VERSION_STEP).powi(2));
    own.elo + share * (last.elo - own.elo)
}

/// What one more pair against this opponent tells of an agent with this Elo, after so many games between them. It is
/// most for an equal, and it falls as the games come to say more than is known of the opponent.
fn information(ratings: &LeagueRatings, elo: f64, opponent: usize, games: u64) -> f64 {
    let rating = ratings[opponent].rating;
    let expected = 1.0 / (1.0 + ((rating.elo - elo) / ELO).exp());
    let doubt = ((rating.margin / Z_95).powi(2) + STYLE.powi(2)) / ELO.powi(2);
    let after = |games: u64| {
        let if_known = games as f64 * expected * (1.0 - expected);
        if_known / (1.0 + if_known * doubt)
    };
    after(games + 2) - after(games)
}
