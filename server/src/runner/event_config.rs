//! What is fixed for all the games of an event, and what follows from it for each.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use arena_games::{BySeat, Seat};
use arena_host::referee::{Heading, Limits};
use arena_host::rules::{BuiltInAgent, Seed, Step};

use arena_protocol::Seated;
use arena_results::ids;
use arena_results::record::{Cause, Record};
use arena_results::store::Store;
use jiff::Timestamp;

use super::entrant::{Agent, Entrant};

/// Too many to try them all, and each is exact in any JSON reader.
pub const SECRET_SEEDS: Range<u64> = 1_000_000_000_000..1 << 53;

/// Where entrants take turns, a worker gets this many of their games at once, so that it starts fewer programs.
pub const GAMES_IN_A_ROW: usize = 10;

#[derive(Clone)]
pub struct EventConfig {
    pub event: String,
    /// The game, with no opening.
    pub start: Arc<dyn Step>,
    pub seed: u64,
    pub pace: Duration,
    /// The ids of the games that were voided. Each is played again under another.
    pub voided: Arc<HashSet<String>>,
    /// It stands for the event in the games' ids, so that nobody can find the players by trying names.
    pub id_secret: Option<String>,
}

/// One game of the schedule.
#[derive(Clone)]
pub struct ScheduledGame {
    pub pair: u32,
    pub players: Seated<Arc<Entrant>>,
    pub opening: Arc<dyn Step>,
}

impl ScheduledGame {
    /// The two games of a pair, or the one game of an entrant that plays alone.
    pub fn pair(pair: u32, entrants: Seated<&Arc<Entrant>>, opening: &Arc<dyn Step>) -> Vec<Self> {
        let swapped = entrants.second.map(|second| Seated::two(second, entrants.first));
        let game = |players: Seated<&Arc<Entrant>>| Self {
            pair,
            players: players.map(|&player| Arc::clone(player)),
            opening: Arc::clone(opening),
        };
        std::iter::once(entrants).chain(swapped).map(game).collect()
    }
}

impl EventConfig {
    /// Those of the games that are not stored yet.
    pub fn missing(
        &self,
        games: impl IntoIterator<Item = ScheduledGame>,
        store: &Store,
    ) -> Result<Vec<ScheduledGame>> {
        let mut missing = Vec::new();
        for scheduled in games {
            if !store.has_game(&self.game_id(&scheduled))? {
                missing.push(scheduled);
            }
        }
        Ok(missing)
    }

    pub fn new(event: String, start: Arc<dyn Step>, seed: u64, pace: Duration) -> Self {
        Self { event, start, seed, pace, voided: Arc::default(), id_secret: None }
    }

    pub fn seed_warning(&self) -> Option<String> {
        let (game, seed, better) = (self.start.game(), self.seed, rand::random_range(SECRET_SEEDS));
        let (reason, known) = match (game.has_chance(), game.is_hidden()) {
            (true, _) => ("has chance", "all of it"),
            (false, true) => ("is a hidden game", "the moves of built-in agents"),
            (false, false) => return None,
        };
        (seed < SECRET_SEEDS.start).then(|| {
            format!("{game} {reason}, and an agent that guesses the seed {seed} can compute {known}. For grading, use a secret seed such as {better}.")
        })
    }

    /// It follows from what the game is, so that a game is stored once, whichever run or shard plays it. The pair
    /// comes last, so that the ids of one pairing sit together in the store's index.
    pub fn game_id(&self, scheduled: &ScheduledGame) -> String {
        self.attempt(scheduled).1
    }

    /// The number and the id of the first attempt at a game that has not been voided.
    fn attempt(&self, scheduled: &ScheduledGame) -> (u32, String) {
        let event = self.id_secret.as_ref().unwrap_or(&self.event);
        let pairing = (event, scheduled.players.map(|player| (&player.name, &player.digest)));
        let mut attempts = (0..).map(|attempt| {
            let hash = if attempt == 0 { ids::hash(pairing) } else { ids::hash((pairing, attempt)) };
            (attempt, ids::digits(hash, 10) + &ids::digits(scheduled.pair.into(), 6))
        });
        attempts.find(|(_, id)| !self.voided.contains(id)).unwrap_or_default()
    }

    pub fn heading(&self, scheduled: &ScheduledGame) -> Heading {
        let (game, players) = (self.start.game(), scheduled.players.map(|player| player.public_name()));
        let shared = |part| ids::hash((part, self.seed, scheduled.pair)) as u64;
        // The replays of an entry's earlier version, and of a voided attempt, are no secret.
        let (attempt, id) = self.attempt(scheduled);
        let versions = scheduled.players.map(|player| (&player.name, &player.digest));
        let own = |part| ids::hash((part, self.seed, scheduled.pair, &versions, attempt)) as u64;
        let seed = match (game.is_solo(), game.is_hidden()) {
            (true, _) => Seed { setup: shared("setup"), moves: shared("moves") },
            // An agent would remember the other seat's cards.
            (false, true) => Seed { setup: own("setup"), moves: own("moves") },
            (false, false) => Seed { setup: shared("setup"), moves: own("moves") },
        };
        Heading { id, event: Some(self.event.clone()), players, started_at: Timestamp::now(), seed }
    }

    /// The first bad answer forfeits: an agent that needs a second try is not finished.
    pub fn limits(&self, scheduled: &ScheduledGame) -> Limits {
        Limits {
            time: BySeat::from_fn(|seat| scheduled.players[seat].time),
            pace: BySeat(self.pace, self.pace),
            strikes: 1,
        }
    }

    /// The built-in agent in this seat, if it is one, seeded for this game alone.
    pub fn engine(&self, scheduled: &ScheduledGame, seat: Seat) -> Option<BuiltInAgent> {
        let players = &scheduled.players;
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
        Ok(Record {
            players: scheduled.players.map(|player| player.name.clone()),
            pair: Some(scheduled.pair),
            digests: scheduled.players.map(|player| player.digest.clone()).all(),
            ..record
        })
    }
}
