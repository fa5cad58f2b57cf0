//! From `match`'s flags to the plan that is stored with it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use arena_agents::parse_option;
use arena_games::{AnyGame, GameKind};
use clap::Args;
use serde_json::Value;

use super::usage;
use crate::event::{AgentPlan, MatchPlan, Openings};
use crate::record::checked_name;
use crate::referee::{GameClock, TimeControl, parse_limit};
use crate::runner::{Agent, DEFAULT_MOVE_TIME, DEFAULT_START_TIME, read_openings};
use crate::stats::SprtBounds;

const DEFAULT_GAMES: u32 = 100;

/// Each is optional, so that a match which is resumed can tell what was given from what was not.
#[derive(Args)]
pub struct PlanArgs {
    /// The first agent: a built-in such as hard or minimax:depth=3, a command, stdio:COMMAND or gtp:COMMAND
    #[arg(required_unless_present = "resume", requires = "b")]
    a: Option<String>,
    /// The second agent
    b: Option<String>,
    /// How many games, rounded up to pairs [default: 100, or no limit with --sprt]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    games: Option<u32>,
    /// The game, such as othello, connect4, ttt, uttt or go [default: othello]
    #[arg(long)]
    game: Option<GameKind>,
    /// An option of the game, such as size=13 for Go
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<(String, Value)>,
    /// Decides the openings and the built-in agents' moves [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// The limit for each move [default: 60s, or none with --clock]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    move_time: Option<Duration>,
    /// Each agent's time for a game, and its increment, such as 1m+1s
    #[arg(long, value_name = "TIME+TIME")]
    clock: Option<GameClock>,
    /// How long an agent may take to start [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    start_time: Option<Duration>,
    /// Where pairs of games begin: auto, none, or a file with the moves of one on each line [default: auto]
    #[arg(long, value_name = "auto|none|FILE")]
    openings: Option<PathBuf>,
    /// Stop as soon as it is clear whether A leads by ELO0 or by ELO1, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<SprtBounds>,
    /// What to call A [default: its script's or program's name]
    #[arg(long, value_name = "NAME", value_parser = parse_name, allow_hyphen_values = true)]
    name_a: Option<String>,
    /// What to call B
    #[arg(long, value_name = "NAME", value_parser = parse_name, allow_hyphen_values = true)]
    name_b: Option<String>,
    /// The folder to run A in [default: this one]
    #[arg(long, value_name = "DIR")]
    dir_a: Option<PathBuf>,
    /// The folder to run B in
    #[arg(long, value_name = "DIR")]
    dir_b: Option<PathBuf>,
    /// Start a fresh process for every game
    #[arg(long)]
    restart: bool,
}

fn parse_name(name: &str) -> Result<String, String> {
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

impl PlanArgs {
    pub fn new_plan(&self) -> Result<MatchPlan> {
        let start = AnyGame::new(self.game.unwrap_or_default(), &self.options.iter().cloned().collect())
            .map_err(usage)?;
        let games = self.games.or(self.sprt.is_none().then_some(DEFAULT_GAMES));
        Ok(MatchPlan {
            agents: self.agents(start.kind())?,
            game: start.kind(),
            options: start.options().clone(),
            // Short enough to type, and to be exact in any JSON reader.
            seed: self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000)),
            pairs: games.map(|games| games.div_ceil(2)),
            sprt: self.sprt,
            openings: self.openings(&start)?.unwrap_or(Openings::Auto),
            time: TimeControl {
                move_time: self.move_time.or(self.clock.is_none().then_some(DEFAULT_MOVE_TIME)),
                clock: self.clock,
            },
            start_time: self.start_time.unwrap_or(DEFAULT_START_TIME),
            restart: self.restart,
        })
    }

    /// The stored plan with what may change in it. Whatever else is given must be as it was.
    pub fn resumed_plan(&self, plan: MatchPlan) -> Result<MatchPlan> {
        fn differs<T: PartialEq>(given: Option<T>, stored: T) -> bool {
            given.is_some_and(|given| given != stored)
        }

        let [a, b] = &plan.agents;
        let start = AnyGame::new(plan.game, &plan.options)?;
        let options = plan.options.clone().into_iter().chain(self.options.clone()).collect();
        let dir = |given: &Option<PathBuf>| given.as_deref().and_then(|dir| std::path::absolute(dir).ok());
        let changes = [
            ("the agents", differs(self.a.as_ref().zip(self.b.as_ref()), (&a.agent, &b.agent))),
            ("--game", differs(self.game, plan.game)),
            ("--option", AnyGame::new(plan.game, &options).map_err(usage)? != start),
            ("--seed", differs(self.seed, plan.seed)),
            ("--move-time", differs(self.move_time.map(Some), plan.time.move_time)),
            ("--clock", differs(self.clock.map(Some), plan.time.clock)),
            ("--openings", differs(self.openings(&start)?.as_ref(), &plan.openings)),
            ("--sprt", differs(self.sprt.map(Some), plan.sprt)),
            ("the names", differs(self.name_a.as_ref(), &a.name) || differs(self.name_b.as_ref(), &b.name)),
            (
                "the folders",
                differs(dir(&self.dir_a).as_ref(), &a.dir) || differs(dir(&self.dir_b).as_ref(), &b.dir),
            ),
        ];
        if let Some((what, _)) = changes.iter().find(|(_, has_changed)| *has_changed) {
            return Err(usage(format!(
                "{what} cannot change when a match is resumed; leave out --resume to start another"
            )));
        }
        Ok(MatchPlan {
            pairs: self.games.map(|games| games.div_ceil(2)).or(plan.pairs),
            start_time: self.start_time.unwrap_or(plan.start_time),
            restart: self.restart || plan.restart,
            ..plan
        })
    }

    fn agents(&self, game: GameKind) -> Result<[AgentPlan; 2]> {
        let plan = |agent: &Option<String>, name: &Option<String>, dir_as_given: &Option<PathBuf>| {
            let (agent, dir) = (agent.clone().unwrap_or_default(), agent_dir(dir_as_given.as_deref())?);
            let own_name = Agent::parse(&agent, game, dir.clone()).map_err(usage)?.name();
            anyhow::Ok(AgentPlan {
                name: name.clone().unwrap_or(own_name),
                agent,
                dir,
                dir_as_given: dir_as_given.clone(),
            })
        };
        let mut agents =
            [plan(&self.a, &self.name_a, &self.dir_a)?, plan(&self.b, &self.name_b, &self.dir_b)?];
        if agents[0].name == agents[1].name {
            if self.name_a.is_some() && self.name_b.is_some() {
                return Err(usage("the two agents need different names"));
            }
            for (agent, suffix) in agents
                .iter_mut()
                .zip([self.name_a.is_none().then_some("-a"), self.name_b.is_none().then_some("-b")])
            {
                agent.name += suffix.unwrap_or_default();
            }
        }
        Ok(agents)
    }

    fn openings(&self, start: &AnyGame) -> Result<Option<Openings>> {
        let read = |given: &PathBuf| match given.to_str() {
            Some("auto") => Ok(Openings::Auto),
            Some("none") => Ok(Openings::None),
            _ => read_openings(given, start),
        };
        self.openings.as_ref().map(read).transpose()
    }
}
