use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use arena_agents::BuiltIn;
use arena_host::rules::Step;
use arena_results::event::{Conditions, Plan, RatingPlan};
use arena_results::failure::Code;
use arena_results::ids;
use arena_results::record::Record;
use arena_results::report::{Conclusion, Forfeits, count};
use arena_results::standings::EventResults;
use arena_results::stats::Ladder;
use clap::Args;

use super::args::StoreArgs;
use super::conditions::{ConditionArgs, agent_plan, parse_name};
use super::progress::Progress;
use super::run_args::RunArgs;
use super::sandbox_args::SandboxArgs;
use super::stdout::stdout;
use super::usage;
use crate::runner::rating::{self, Rating};
use crate::runner::tournament::sandboxed;
use crate::runner::{Ending, EventConfig};

/// Find out how strong an agent is, compared with the built-in levels
///
/// The agent plays pairs of games against the levels that are nearest to its strength. Only the agent has a time limit,
/// so each level is equally strong on every machine. In a solo game, or any other that is ranked by score, it gives the
/// agent's mean score and its worst games.
#[derive(Args)]
#[command(after_help = "Examples:
  arena rate \"python my_agent.py\"
  arena rate \"stdio:./bot\" --game connect4 -n 400 --move-time 1s")]
pub struct Rate {
    /// A folder with an arena.toml, a command, stdio:COMMAND, gtp:COMMAND or a built-in agent
    agent: String,
    /// How many games to play, rounded up to an even number unless the game is solo
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    #[command(flatten)]
    conditions: ConditionArgs,
    /// The agent's name [default: the name of its script or program]
    #[arg(long, value_parser = parse_name, allow_hyphen_values = true)]
    name: Option<String>,
    /// The folder to run the agent in [default: the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl Rate {
    pub fn run(self) -> Result<()> {
        let ((plan, start), event) = (self.plan()?, ids::event());
        let config = EventConfig::new(event.clone(), start, plan.conditions.seed, self.run.pace());
        let entrants = rating::entrants(&plan, &*config.start)?;
        let entrants = sandboxed(
            entrants,
            std::slice::from_ref(&plan.agent),
            plan.conditions.sandbox.as_ref(),
            &self.store.db,
        )?;
        let (name, company) = (&plan.agent.name, if entrants.len() > 1 { " against the ladder" } else { "" });
        note!("Rating {event}: {name}{company} at {}, with seed {}", config.start, config.seed);

        let mut results = EventResults::new(event.clone(), Plan::Rating(plan.clone().into()));
        let mut forfeits = Forfeits::new(self.store.flag());
        let mut progress = Progress::new(Some(plan.games()), self.run.jobs());
        let on_game = |record: &Record| {
            results.add(record);
            progress.note_forfeits(&mut forfeits, record);
            progress.show(results.games(), || results.conclusion.so_far());
        };
        let run = self.run.play(
            &config,
            &entrants,
            &Plan::Rating(Box::new(plan.clone())),
            &self.store.db,
            &mut Rating::new(&config, &entrants, &plan, on_game),
        )?;
        drop(progress);

        let printed = self.print(&results, &forfeits);
        let finished = count(results.games(), "finished game");
        ensure!(
            run.ending == Ending::Finished,
            Code::Interrupted
                .because(format!("interrupted; the result is based on {finished} of {}", plan.games()))
        );
        run.close().and(printed)
    }

    fn plan(&self) -> Result<(RatingPlan, Arc<dyn Step>)> {
        let (conditions, start) = self.conditions.afresh()?;
        let conditions = Conditions { sandbox: self.sandbox.plan()?, ..conditions };
        let mut agent = agent_plan(&self.agent, self.name.as_deref(), self.dir.as_deref(), &*start)?;
        if rating::opponents(&*start)?.contains(&agent.name.as_str()) {
            if self.name.is_some() {
                return Err(usage(format!("--name cannot be {}, which is one of its opponents", agent.name)));
            }
            agent.name += "-a";
        }
        let ladder = conditions.game.native().map(BuiltIn::ladder_elo).map(Ladder);
        let pairs = self.games.div_ceil(conditions.game.seats().len() as u32);
        Ok((RatingPlan { agent, conditions, pairs, ladder }, start))
    }

    fn print(&self, results: &EventResults, forfeits: &Forfeits) -> Result<()> {
        let (mut out, conclusion) = (stdout(), &results.conclusion);
        if self.json {
            return Ok(writeln!(out, "{}", results.json()?)?);
        }
        // The verdict comes last, where it stays on the screen.
        write!(out, "{}", forfeits.text(|name| results.plan().check_arguments(name)))?;
        if let Some(table) = conclusion.table().filter(|_| results.games() > 0) {
            if let Conclusion::ScoreRating(report) = conclusion {
                let (worst, db) = (report.worst_games(), self.store.flag());
                writeln!(
                    out,
                    "\nIts worst games. To see one, run `arena games ID{db}`, or open it in the viewer.\n{worst}"
                )?;
            }
            writeln!(out, "\n{table}\n")?;
        }
        Ok(conclusion.sentences().iter().rev().try_for_each(|sentence| writeln!(out, "{sentence}"))?)
    }
}
