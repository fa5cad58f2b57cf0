//! From `match`'s flags to the plan that is stored with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use arena_host::rules::Step;

use arena_results::event::{AgentPlan, Conditions, MAX_GAMES, MatchPlan, Openings, RoundRobinPlan};
use arena_results::stats::SprtBounds;
use clap::Args;

use super::conditions::{ConditionArgs, agent_plan, differs, parse_name, refuse_changes};
use super::sandbox_args::SandboxArgs;
use super::{default_names, usage};
use crate::runner::named_openings;

const DEFAULT_GAMES: u32 = 100;
const MAX_AGENTS: usize = 100;

/// Such a word is no agent by itself, but the start of a command that has lost its quotes.
const INTERPRETERS: [&str; 8] = ["python", "python3", "py", "node", "java", "cargo", "sh", "bash"];

pub enum Planned {
    Match(Box<MatchPlan>),
    RoundRobin(Box<RoundRobinPlan>),
}

/// Each is optional, so that a match which is resumed can tell what was given from what was not.
#[derive(Args)]
pub struct PlanArgs {
    /// The first agent: a built-in such as hard or minimax:depth=3, a folder with an arena.toml, a command,
    /// stdio:COMMAND or gtp:COMMAND
    #[arg(required_unless_present = "resume", requires = "b")]
    a: Option<String>,
    /// The second agent
    b: Option<String>,
    /// More agents. Each then plays each of the others
    #[arg(value_name = "C")]
    more: Vec<String>,
    /// How many games each two agents play, rounded up to an even number [default: 100, or no limit with --sprt]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    games: Option<u32>,
    #[command(flatten)]
    conditions: ConditionArgs,
    /// How the games begin: auto, none, or a file with one opening on each line [default: auto]
    #[arg(long, value_name = "auto|none|FILE")]
    openings: Option<PathBuf>,
    /// Stop as soon as it is clear whether A leads by ELO0 or by ELO1, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<SprtBounds>,
    /// A's name [default: the name of its script or program]
    #[arg(long, value_name = "NAME", value_parser = parse_name, allow_hyphen_values = true)]
    name_a: Option<String>,
    /// B's name
    #[arg(long, value_name = "NAME", value_parser = parse_name, allow_hyphen_values = true)]
    name_b: Option<String>,
    /// The folder to run A in [default: the current folder]
    #[arg(long, value_name = "DIR")]
    dir_a: Option<PathBuf>,
    /// The folder to run B in
    #[arg(long, value_name = "DIR")]
    dir_b: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl PlanArgs {
    /// With the start of its game.
    pub fn new_plan(&self) -> Result<(Planned, Arc<dyn Step>)> {
        let (conditions, start) = self.conditions.afresh()?;
        let conditions = Conditions { sandbox: self.sandbox.plan()?, ..conditions };
        let game = &conditions.game;
        if self.sprt.is_some() && game.is_ranked_by_score() {
            return Err(usage(format!("--sprt compares wins, but {game} is ranked by score. Use -n")));
        }
        let (agents, openings) = (self.agents(&*start)?, self.openings(&*start)?.unwrap_or(Openings::Auto));
        let planned = match agents.try_into() {
            Ok(two) => {
                let pairs = self
                    .games
                    .or(self.sprt.is_none().then_some(DEFAULT_GAMES))
                    .map(|games| games.div_ceil(2));
                Planned::Match(
                    MatchPlan { sprt: self.sprt, ..MatchPlan::new(two, conditions, pairs, openings) }.into(),
                )
            }
            Err(agents) => {
                let pairs = self.games.unwrap_or(DEFAULT_GAMES).div_ceil(game.seats().len() as u32);
                Planned::RoundRobin(RoundRobinPlan { agents, conditions, pairs, openings }.into())
            }
        };
        Ok((planned, start))
    }

    /// The stored plan with what may change in it.
    pub fn resumed_match(&self, plan: MatchPlan, start: &dyn Step) -> Result<MatchPlan> {
        self.ensure_unchanged(&plan.agents, &plan.openings, plan.sprt, &plan.conditions, start)?;
        let pairs = self.games.map(|games| games.div_ceil(2)).or(plan.pairs);
        Ok(MatchPlan { pairs, conditions: self.conditions.resumed(plan.conditions), ..plan })
    }

    pub fn resumed_round_robin(&self, plan: RoundRobinPlan, start: &dyn Step) -> Result<RoundRobinPlan> {
        self.ensure_unchanged(&plan.agents, &plan.openings, None, &plan.conditions, start)?;
        let seats = start.game().seats().len() as u32;
        let pairs = self.games.map_or(plan.pairs, |games| games.div_ceil(seats));
        if pairs < plan.pairs {
            return Err(usage(format!(
                "-n counts the games that are already planned too, so it must be {} or more",
                seats * plan.pairs
            )));
        }
        let conditions = Conditions { game: start.game(), ..self.conditions.resumed(plan.conditions) };
        Ok(RoundRobinPlan { pairs, conditions, ..plan })
    }

    /// Whatever else is given must be as it was.
    fn ensure_unchanged(
        &self,
        agents: &[AgentPlan],
        openings: &Openings,
        sprt: Option<SprtBounds>,
        conditions: &Conditions,
        start: &dyn Step,
    ) -> Result<()> {
        let (a, b) = (&agents[0], &agents[1]);
        let dir = |given: &Option<PathBuf>| given.as_deref().and_then(|dir| std::path::absolute(dir).ok());
        let changes = [
            ("the agents", self.a.is_some() && self.named().ne(agents.iter().map(|who| &who.agent))),
            ("--openings", differs(self.openings(start)?.as_ref(), openings)),
            (
                "--sandbox and the limits",
                differs(self.sandbox.plan()?.as_ref().map(Some), conditions.sandbox.as_ref()),
            ),
            ("--sprt", differs(self.sprt.map(Some), sprt)),
            ("the names", differs(self.name_a.as_ref(), &a.name) || differs(self.name_b.as_ref(), &b.name)),
            (
                "the folders",
                differs(dir(&self.dir_a).as_deref(), &a.dir) || differs(dir(&self.dir_b).as_deref(), &b.dir),
            ),
        ];
        refuse_changes("a match", changes.into_iter().chain(self.conditions.changes(conditions, start)?))
    }

    fn named(&self) -> impl Iterator<Item = &String> {
        self.a.iter().chain(&self.b).chain(&self.more)
    }

    fn agents(&self, game: &dyn Step) -> Result<Vec<AgentPlan>> {
        let is_interpreter = |agent: &&String| {
            INTERPRETERS.contains(&agent.rsplit([':', '/']).next().unwrap_or_default())
                && !Path::new(agent).is_dir()
        };
        if let Some(word) = self.named().find(is_interpreter).filter(|_| !self.more.is_empty()) {
            return Err(usage(format!(
                r#"{word} is no agent; put an agent's command in quotes, as in "python my_agent.py""#
            )));
        } else if self.sprt.is_some() && !self.more.is_empty() {
            return Err(usage("--sprt is for two agents only"));
        } else if self.named().count() > MAX_AGENTS {
            return Err(usage(format!(
                "a match may have up to {MAX_AGENTS} agents. For more, use `arena tournament`"
            )));
        } else if self.name_a.is_some() && self.name_a == self.name_b {
            return Err(usage("the two agents need different names"));
        }
        let own_flags = [(&self.name_a, &self.dir_a), (&self.name_b, &self.dir_b)];
        let own_flags = || own_flags.into_iter().chain(std::iter::repeat((&None, &None)));
        let plans = self
            .named()
            .zip(own_flags())
            .map(|(agent, (name, dir))| agent_plan(agent, name.as_deref(), dir.as_deref(), game));
        let mut agents = plans.collect::<Result<Vec<_>>>()?;
        default_names::tell_apart(
            agents.iter_mut().zip(own_flags()).map(|(who, (name, _))| (who, name.is_some())).collect(),
        );
        Ok(agents)
    }

    fn openings(&self, start: &dyn Step) -> Result<Option<Openings>> {
        self.openings.as_ref().map(|name| named_openings(name, "".as_ref(), start)).transpose()
    }
}
