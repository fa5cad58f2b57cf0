//! What is fixed for all the games of an event, and what follows from it for each.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use arena_games::{BySeat, Seat};
use arena_host::referee::{Heading, Limits};
use arena_host::rules::{BuiltInAgent, Seed, Step};

use arena_results::ids;
use arena_results::record::{Cause, Record};
use jiff::Timestamp;

use super::entrant::{Agent, Entrant};

/// Too many to try them all, and each is exact in any JSON reader.
pub const SECRET_SEEDS: Range<u64> = 1_000_000_000_000..1 << 53;

#[derive(Clone)]
pub struct EventConfig {
    pub event: String,
    /// The game, with no opening.
    pub start: Arc<dyn Step>,
    pub seed: u64,

    pub pace: Duration,
}

/// One game of the schedule.
#[derive(Clone)]
pub struct ScheduledGame {
    pub pair: u32,
    pub players: BySeat<Arc<Entrant>>,
    pub opening: Arc<dyn Step>,
}

impl ScheduledGame {
    /// The two games of a pair.
    pub fn pair(pair: u32, [a, b]: [&Arc<Entrant>; 2], opening: &Arc<dyn Step>) -> [Self; 2] {
        [BySeat(a, b), BySeat(b, a)].map(|players| Self {
            pair,
            players: players.map(Arc::clone),
            opening: Arc::clone(opening),
        })
    }

    pub fn entrants(&self) -> BySeat<&Arc<Entrant>> {
        BySeat(&self.players.0, &self.players.1)
    }
}

impl EventConfig {
    pub fn seed_warning(&self) -> Option<String> {
        (self.start.has_chance() && self.seed < SECRET_SEEDS.start).then(|| {
            let (game, seed, better) = (self.start.game(), self.seed, rand::random_range(SECRET_SEEDS));
            format!("{game} has chance, and an agent that guesses the seed {seed} can compute all of it. For grading, use a secret seed such as {better}.")
        })
    }

    /// It follows from what the game is, so that a game is stored once, whichever run or shard plays it. The pair
    /// comes last, so that the ids of one pairing sit together in the store's index.
    pub fn game_id(&self, scheduled: &ScheduledGame) -> String {
        let players = scheduled.entrants().map(|player| (&player.name, &player.digest));
        ids::digits(ids::hash((&self.event, players)), 10) + &ids::digits(scheduled.pair.into(), 6)
    }

    pub fn heading(&self, scheduled: &ScheduledGame) -> Heading {
        let players = scheduled.entrants().map(|player| player.name.clone());
        let seed = Seed {
            setup: ids::hash(("setup", self.seed, scheduled.pair)) as u64,
            moves: ids::hash(("moves", self.seed, scheduled.pair, &players)) as u64,
        };
        Heading {
            id: self.game_id(scheduled),
            event: Some(self.event.clone()),
            players,
            started_at: Timestamp::now(),
            seed,
        }
    }

    /// The first bad answer forfeits: an agent that needs a second try is not finished.
    pub fn limits(&self, scheduled: &ScheduledGame) -> Limits {
        Limits {
            time: scheduled.entrants().map(|player| player.time),
            pace: BySeat(self.pace, self.pace),
            strikes: 1,
        }
    }

    /// The built-in agent in this seat, if it is one, seeded for this game alone.
    pub fn engine(&self, scheduled: &ScheduledGame, seat: Seat) -> Option<BuiltInAgent> {
        let players = scheduled.entrants();
        let Agent::BuiltIn(name) = &players[seat].agent else { return None };
        let seed = ids::hash((self.seed, players.map(|player| &player.name), scheduled.pair, seat));
        BuiltInAgent::new(&*self.start, name, seed as u64).ok()
    }

    /// Adds the game's place in the event to its record. Rules that have failed stop the event, and their game is not
    /// stored, so that it is played again later.
    pub fn stamp(&self, scheduled: &ScheduledGame, record: Record) -> Result<Record> {
        if record.cause == Some(Cause::RulesFailed) {
            bail!("{}", record.detail.unwrap_or_default());
        }
        let BySeat(first, second) = scheduled.entrants().map(|player| player.digest.clone());
        Ok(Record {
            pair: Some(scheduled.pair),
            digests: first.zip(second).map(|(first, second)| BySeat(first, second)),
            ..record
        })
    }
}
