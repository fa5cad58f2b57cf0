//! From `match`'s flags to the plan that is stored with it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use arena_host::rules::Step;

use arena_results::event::{AgentPlan, MAX_GAMES, MatchPlan, Openings};
use arena_results::stats::SprtBounds;
use clap::Args;

use super::conditions::{ConditionArgs, agent_plan, differs, parse_name};
use super::usage;
use crate::runner::named_openings;

const DEFAULT_GAMES: u32 = 100;

/// Each is optional, so that a match which is resumed can tell what was given from what was not.
#[derive(Args)]
pub struct PlanArgs {
    /// The first agent: a built-in such as hard or minimax:depth=3, a command, stdio:COMMAND or gtp:COMMAND
    #[arg(required_unless_present = "resume", requires = "b")]
    a: Option<String>,
    /// The second agent
    b: Option<String>,
    /// How many games to play, rounded up to an even number [default: 100, or no limit with --sprt]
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
}

impl PlanArgs {
    /// With the start of its game.
    pub fn new_plan(&self) -> Result<(MatchPlan, Arc<dyn Step>)> {
        let (conditions, start) = self.conditions.afresh()?;
        if self.sprt.is_some() && conditions.game.is_ranked_by_score() {
            return Err(usage(format!(
                "--sprt compares wins, but {} is ranked by score. Use -n",
                conditions.game
            )));
        }
        let games = self.games.or(self.sprt.is_none().then_some(DEFAULT_GAMES));
        let plan = MatchPlan {
            agents: self.agents(&*start)?,
            pairs: games.map(|games| games.div_ceil(2)),
            sprt: self.sprt,
            openings: self.openings(&*start)?.unwrap_or(Openings::Auto),
            conditions,
            extensions: 0,
            changed: BTreeSet::new(),
        };
        Ok((plan, start))
    }

    /// The stored plan with what may change in it. Whatever else is given must be as it was.
    pub fn resumed_plan(&self, plan: MatchPlan, start: &dyn Step) -> Result<MatchPlan> {
        let [a, b] = &plan.agents;
        let dir = |given: &Option<PathBuf>| given.as_deref().and_then(|dir| std::path::absolute(dir).ok());
        let changes = [
            ("the agents", differs(self.a.as_ref().zip(self.b.as_ref()), (&a.agent, &b.agent))),
            ("--openings", differs(self.openings(start)?.as_ref(), &plan.openings)),
            ("--sprt", differs(self.sprt.map(Some), plan.sprt)),
            ("the names", differs(self.name_a.as_ref(), &a.name) || differs(self.name_b.as_ref(), &b.name)),
            (
                "the folders",
                differs(dir(&self.dir_a).as_deref(), &a.dir) || differs(dir(&self.dir_b).as_deref(), &b.dir),
            ),
        ];
        let mut changes = changes.into_iter().chain(self.conditions.changes(&plan.conditions, start)?);
        if let Some((what, _)) = changes.find(|&(_, has_changed)| has_changed) {
            return Err(usage(format!(
                "{what} cannot change when a match is resumed; leave out --resume to start another"
            )));
        }
        Ok(MatchPlan {
            pairs: self.games.map(|games| games.div_ceil(2)).or(plan.pairs),
            conditions: self.conditions.resumed(plan.conditions),
            ..plan
        })
    }

    fn agents(&self, game: &dyn Step) -> Result<[AgentPlan; 2]> {
        let plan = |agent: &Option<String>, name: &Option<String>, dir: &Option<PathBuf>| {
            agent_plan(agent.as_deref().unwrap_or_default(), name.as_deref(), dir.as_deref(), game)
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

    fn openings(&self, start: &dyn Step) -> Result<Option<Openings>> {
        self.openings.as_ref().map(|name| named_openings(name, "".as_ref(), start)).transpose()
    }
}
