//! What is fixed for all the games of an event, and what follows from it for each.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use arena_agents::BuiltIn;
use arena_games::{BySeat, Seat};
use arena_results::event::{AgentPlan, Conditions};
use arena_results::ids;
use arena_results::record::Record;
use jiff::Timestamp;

use super::StartFailure;
use super::entrant::{Agent, Entrant};
use crate::referee::{Heading, Limits};
use crate::rules::{Step, native};

#[derive(Clone)]
pub struct EventConfig {
    pub event: String,
    /// The game, with no opening.
    pub start: Arc<dyn Step>,
    pub seed: u64,
    pub entrants: Vec<Entrant>,
    pub pace: Duration,
}

/// One game of the schedule.
#[derive(Clone)]
pub struct ScheduledGame {
    pub pair: u32,
    /// Indices into the entrants.
    pub seats: BySeat<usize>,
    pub opening: Arc<dyn Step>,
}

impl ScheduledGame {
    /// The two games of a pair.
    pub fn pair(pair: u32, [a, b]: [usize; 2], opening: &Arc<dyn Step>) -> [Self; 2] {
        [BySeat(a, b), BySeat(b, a)].map(|seats| Self { pair, seats, opening: opening.clone() })
    }
}

impl EventConfig {
    /// Of agents that the command line named.
    pub fn new(event: String, conditions: &Conditions, agents: &[AgentPlan], pace: Duration) -> Result<Self> {
        let game = conditions.start()?.kind();
        let Conditions { seed, time, start_time, restart, .. } = *conditions;
        let entrant = |who: &AgentPlan| {
            let agent = Agent::parse(&who.agent, game, who.dir.to_path_buf()).map_err(Error::msg)?;
            Ok(Entrant { name: who.name.clone(), agent, time, start_time, restart, digest: None })
        };
        let entrants = agents.iter().map(entrant).collect::<Result<_>>()?;
        Ok(Self { event, start: native(conditions.start()?), seed, entrants, pace })
    }

    /// What the user should know before any game is played. Each begins with the agents that it is about.
    pub fn warnings(&self) -> Vec<String> {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for entrant in &self.entrants {
            entrant
                .warnings()
                .into_iter()
                .for_each(|text| names.entry(text).or_default().push(&*entrant.name));
        }
        let line = |(text, names): (String, Vec<&str>)| match names[..] {
            [first, _, _, _, ..] => format!("{first} and {} other agents: {text}", names.len() - 1),
            _ => format!("{}: {text}", names.join(", ")),
        };
        names.into_iter().map(line).collect()
    }

    /// The error that ends an event which cannot go on without this agent.
    pub fn start_failure(&self, failure: &StartFailure) -> Error {
        anyhow!("{} cannot start: {failure}", self.entrants[failure.entrant].name)
    }

    pub fn players(&self, scheduled: &ScheduledGame) -> BySeat<&Entrant> {
        scheduled.seats.map(|index| &self.entrants[index])
    }

    /// It follows from what the game is, so that a game is stored once, whichever run or shard plays it. The pair
    /// comes last, so that the ids of one pairing sit together in the store's index.
    pub fn game_id(&self, scheduled: &ScheduledGame) -> String {
        let players = self.players(scheduled).map(|player| (&player.name, &player.digest));
        ids::digits(ids::hash((&self.event, players)), 10) + &ids::digits(scheduled.pair.into(), 6)
    }

    pub fn heading(&self, scheduled: &ScheduledGame) -> Heading {
        let players = self.players(scheduled).map(|player| player.name.clone());
        Heading {
            id: self.game_id(scheduled),
            event: Some(self.event.clone()),
            players,
            started_at: Timestamp::now(),
        }
    }

    /// The first bad answer forfeits: an agent that needs a second try is not finished.
    pub fn limits(&self, scheduled: &ScheduledGame) -> Limits {
        Limits {
            time: self.players(scheduled).map(|player| player.time),
            pace: BySeat(self.pace, self.pace),
            strikes: 1,
        }
    }

    /// The built-in agent in this seat, if it is one, seeded for this game alone.
    pub fn engine(&self, scheduled: &ScheduledGame, seat: Seat) -> Option<BuiltIn> {
        let players = self.players(scheduled);
        let Agent::BuiltIn(name) = &players[seat].agent else { return None };
        let seed = ids::hash((self.seed, players.map(|player| &player.name), scheduled.pair, seat));
        self.start.built_in(name, seed as u64).ok()
    }

    /// Adds the game's place in the event to its record.
    pub fn stamp(&self, scheduled: &ScheduledGame, record: Record) -> Record {
        let BySeat(first, second) = self.players(scheduled).map(|player| player.digest.clone());
        Record {
            pair: Some(scheduled.pair),
            digests: first.zip(second).map(|(first, second)| BySeat(first, second)),
            ..record
        }
    }
}
