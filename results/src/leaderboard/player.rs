//! Who played a game. A name does not tell: anybody may take it, and a team keeps it for every version of its agent.

use arena_agents::{BuiltIn, SearchPlan};
use arena_games::{GameKind, Seat};
use serde::Serialize;

use crate::event::{AgentPlan, Plan};
use crate::ids;
use crate::record::{GameName, Record};

const VERSION_CHARS: usize = 6;

#[derive(Clone, Debug, Serialize)]
pub struct Player {
    #[serde(rename = "player")]
    pub name: String,
    pub source: Source,
    /// What tells it from others of its name and source: a built-in agent's settings, or a digest of a program's.
    pub version: Option<String>,
}

/// Of players that share a name, the first in this order keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    BuiltIn,
    /// Of a tournament.
    Entry,
    /// By a match or a rating.
    Launched,
    /// It connected to `arena serve`, or played a game that was imported from elsewhere.
    Visitor,
}

impl Player {
    /// `None` for a person, an agent with no name, or one of a tuning, which differs in each pair.
    /// `plan` is that of the game's event, if the store has it.
    pub fn of(record: &Record, seat: Seat, plan: Option<&Plan>) -> Option<Self> {
        let name = &record.players[seat];
        let player = |source, version| Some(Self { name: name.clone(), source, version });
        let built_in = |settings: &str| player(Source::BuiltIn, Some(settings.trim().to_lowercase()));
        if record.humans[seat] || matches!(plan, Some(Plan::Tuning(_))) {
            return None;
        }
        if let Some(digests) = &record.digests {
            let entry = plan.and_then(Plan::as_tournament).and_then(|plan| plan.entry(name));
            return match entry
                .filter(|entry| entry.digest == digests[seat])
                .and_then(|entry| entry.built_in())
            {
                Some(settings) => built_in(settings),
                None => player(Source::Entry, Some(digests[seat].chars().take(VERSION_CHARS).collect())),
            };
        }
        match plan.and_then(|plan| plan.agents().iter().find(|agent| agent.name == *name)) {
            Some(agent) if names_built_in(&agent.agent, &record.game) => built_in(&agent.agent),
            Some(agent) => player(Source::Launched, Some(version_of(agent))),
            // Where the record does not say, only the name is left to go by.
            None if record
                .built_in
                .map_or_else(|| names_built_in(name, &record.game), |seats| seats[seat]) =>
            {
                built_in(name)
            }
            None if record.event.is_some() => player(Source::Launched, None),
            None if ids::is_made_up(name) => None,
            None if record.built_in.is_none() && ids::may_be_made_up_by_0_1(name) => None,
            None => player(Source::Visitor, None),
        }
    }

    /// Its known Elo above `random`, if it is a step of the ladder.
    pub fn ladder_elo(&self, game: GameKind) -> Option<f64> {
        let settings = self.version.as_deref().filter(|_| self.source == Source::BuiltIn)?;
        BuiltIn::known_elo(game, settings).map(f64::from)
    }

    /// What to call it where another has its name.
    pub fn longer_name(&self) -> String {
        match (self.source, &self.version) {
            (Source::BuiltIn, Some(settings)) => format!("{} (built-in {settings})", self.name),
            (_, Some(version)) => format!("{} (version {version})", self.name),
            (Source::Visitor, None) => format!("{} (visitor)", self.name),
            (_, None) => format!("{} (imported)", self.name),
        }
    }
}

fn names_built_in(text: &str, game: &GameName) -> bool {
    let head = text.split(':').next().unwrap_or_default().trim();
    let algorithms = game.native().map_or(SearchPlan::ALGORITHMS.into(), BuiltIn::algorithms);
    let mut names = BuiltIn::LEVELS.into_iter().chain(BuiltIn::LADDER).chain(algorithms);
    names.any(|name| name.eq_ignore_ascii_case(head))
}

fn version_of(agent: &AgentPlan) -> String {
    ids::digits(ids::hash((&agent.agent, &agent.dir, &agent.digest)), VERSION_CHARS)
}
