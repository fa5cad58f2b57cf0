//! The built-in agents of any game.

use anyhow::{Context, Result};
use arena_agents::{BuiltIn, Choice, Clock, Info};

use super::loaded::LoadedAgent;
use super::{Action, Step};

pub enum BuiltInAgent {
    Native(BuiltIn),
    Loaded(LoadedAgent),
}

pub enum Decision {
    Play(Action<'static>, Info),
    Resign,
    /// The rules went wrong during the search.
    RulesFailed(String),
}

impl BuiltInAgent {
    /// `name` is a level, or an algorithm with its settings.
    pub fn new(game: &dyn Step, name: &str, seed: u64) -> Result<Self> {
        if let Some(position) = game.loaded() {
            return LoadedAgent::new(&position.rules, name, seed).map(Self::Loaded);
        }
        let native = game.native().with_context(|| format!("{} has no built-in agents", game.game()))?;
        Ok(Self::Native(BuiltIn::new(native.kind(), name, seed)?))
    }

    /// Whether it needs a process of its own.
    pub fn searches_elsewhere(&self) -> bool {
        matches!(self, Self::Loaded(agent) if agent.searches())
    }

    /// A native agent blocks while it thinks. `None` where the game is over, or is not its own.
    pub async fn choose(&mut self, step: &dyn Step, clock: &Clock) -> Option<Decision> {
        match self {
            Self::Native(agent) => Some(match agent.choose(step.native()?, clock)? {
                Choice::Play(mv, info) => Decision::Play(Action::Chosen(mv), info),
                _ => Decision::Resign,
            }),
            Self::Loaded(agent) => agent.choose(step.loaded()?, clock).await,
        }
    }
}
