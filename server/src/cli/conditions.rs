//! The flags that `match`, `rate` and `tune` share, and how they read an agent.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use arena_host::rules::Step;

use arena_results::event::{AgentPlan, Conditions};
use arena_results::ids;
use arena_results::record::checked_name;
use arena_results::time_control::{GameClock, parse_limit};
use clap::Args;

use super::args::{self, GameArgs};
use super::usage;
use crate::runner::tournament::EntryFiles;
use crate::runner::{Agent, DEFAULT_START_TIME, SECRET_SEEDS, time_control};

/// Each is optional, so that a match which is resumed can tell what was given from what was not.
#[derive(Args)]
pub struct ConditionArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The random seed for the openings, the game's chance and the built-in agents' moves [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// The time limit for each move [default: 60s, or none with --clock]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    move_time: Option<Duration>,
    /// An agent's time for a game, and its increment, such as 1m+1s
    #[arg(long, value_name = "TIME+TIME")]
    clock: Option<GameClock>,
    /// How long an agent may take to start [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    start_time: Option<Duration>,
    /// Start a new process for every game
    #[arg(long)]
    restart: bool,
}

impl ConditionArgs {
    /// With the start of their game.
    pub fn afresh(&self) -> Result<(Conditions, Arc<dyn Step>)> {
        let start = self.game.start()?;
        // Short enough to type, unless it must stay secret.
        let seeds = if start.game().has_chance() || start.game().is_hidden() {
            SECRET_SEEDS
        } else {
            0..1_000_000_000
        };
        let conditions = Conditions {
            game: start.game(),
            rules: start.rules_plan().cloned(),
            options: start.options().clone(),

            seed: self.seed.unwrap_or_else(|| rand::random_range(seeds)),
            time: time_control(self.move_time, self.clock),
            start_time: self.start_time.unwrap_or(DEFAULT_START_TIME),
            restart: self.restart,
            sandbox: None,
        };
        Ok((conditions, start))
    }

    /// Each flag that must stay as it was when an event goes on, and whether it has changed.
    pub fn changes(&self, stored: &Conditions, start: &dyn Step) -> Result<[(&'static str, bool); 5]> {
        let (named, options) = match &stored.rules {
            Some(rules) => (rules.as_from_here(), &rules.options),
            None => (stored.game.to_string(), &stored.options),
        };
        let options: Vec<_> = options.clone().into_iter().chain(self.game.options.clone()).collect();
        let is_same_game = |given: Arc<dyn Step>| {
            given.game() == stored.game && given.game().label() == start.game().label()
        };
        let has_other_game = self
            .game
            .named
            .as_ref()
            .is_some_and(|given| !args::start(given, &options).is_ok_and(is_same_game));
        let has_other_options =
            !self.game.options.is_empty() && args::start(&named, &options)?.options() != start.options();
        Ok([
            ("--game", has_other_game),
            ("--option", has_other_options),
            ("--seed", differs(self.seed, stored.seed)),
            ("--move-time", differs(self.move_time.map(Some), stored.time.move_time)),
            ("--clock", differs(self.clock.map(Some), stored.time.clock)),
        ])
    }

    /// The stored conditions with the flags that may change.
    pub fn resumed(&self, stored: Conditions) -> Conditions {
        Conditions {
            start_time: self.start_time.unwrap_or(stored.start_time),
            restart: self.restart || stored.restart,
            ..stored
        }
    }
}

/// `changes` says of each thing that must stay as it was in a resumed `event` whether it has changed.
pub fn refuse_changes<'a>(event: &str, mut changes: impl Iterator<Item = (&'a str, bool)>) -> Result<()> {
    changes.find(|&(_, has_changed)| has_changed).map_or(Ok(()), |(what, _)| {
        Err(usage(format!(
            "{what} cannot change when {event} is resumed; leave out --resume to start another"
        )))
    })
}

pub fn differs<T: PartialEq>(given: Option<T>, stored: T) -> bool {
    given.is_some_and(|given| given != stored)
}

pub fn parse_name(name: &str) -> Result<String, String> {
    Some(checked_name(name)?).filter(|name| !name.is_empty()).ok_or("it is empty".to_owned())
}

/// An agent's folder as an absolute path.
pub fn agent_dir(given: Option<&Path>) -> Result<PathBuf> {
    let dir = given.unwrap_or(".".as_ref());
    if !dir.is_dir() {
        return Err(usage(format!("there is no folder {}", dir.display())));
    }
    std::path::absolute(dir).context("cannot tell which folder this is")
}

/// Reads an agent as the command line names it, and warns if the user may have meant a folder.
pub fn parse_agent(text: &str, game: &dyn Step, dir: &Path) -> Result<Agent> {
    let agent = Agent::parse(text, game, dir.to_owned()).map_err(usage)?;
    agent.hidden_folder_warning(text, dir).inspect(|warning| note!("warning: {warning}"));
    Ok(agent)
}

pub fn agent_plan(agent: &str, name: Option<&str>, dir: Option<&Path>, game: &dyn Step) -> Result<AgentPlan> {
    let (dir_as_given, dir) = (dir.map(Path::to_owned), agent_dir(dir)?);
    let parsed = parse_agent(agent, game, &dir)?;
    Ok(AgentPlan {
        name: name.map_or_else(|| parsed.name(), str::to_owned),
        agent: agent.to_owned(),
        dir: dir.into(),
        dir_as_given: dir_as_given.map(Into::into),
        digest: files_digest(&parsed),
    })
}

/// Of an agent's files; `None` where it has no command, or they cannot be read.
pub fn files_digest(agent: &Agent) -> Option<String> {
    let Agent::Program(program) = agent else { return None };
    Some(ids::digits(EntryFiles::of(program).ok()?.digest().ok()?, 16))
}
