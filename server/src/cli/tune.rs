use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use arena_host::platform::quote;
use arena_host::rules::{Step, start_of_event};
use arena_results::event::{Plan, TuningPlan};
use arena_results::failure::{Code, with_advice};
use arena_results::ids;
use arena_results::stats::Stronger;
use clap::Args;

use super::args::StoreArgs;
use super::open_event::{OpenEvent, stored_event};
use super::run_args::{Run, RunArgs};
use super::stdout::stdout;
use super::tuning_plan::PlanArgs;
use super::{matches, report};
use crate::runner::{Entrant, EventConfig, schedules};

const DEFAULT_OUT: &str = "tuning";

/// Find good values for the numbers in an agent's command
///
/// It plays pairs of games between agents whose numbers differ a little, and moves the numbers towards the winners' (SPSA).
/// Then it tests the tuned values against the starting ones, on other openings.
#[derive(Args)]
#[command(after_help = "Examples:
  arena tune \"python bot.py --mobility {mobility} --corner {corner}\" --param mobility=0..20 --param corner=0..100
  arena tune --resume last -n 4000")]
pub struct Tune {
    #[command(flatten)]
    plan: PlanArgs,
    /// Continue this tuning, or `last`. Use -n to raise its number of games
    #[arg(long, value_name = "EVENT")]
    resume: Option<String>,
    /// The folder for the report, which has a plot of each parameter
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
    #[command(flatten)]
    run: RunArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Tune {
    pub fn run(self) -> Result<()> {
        let (event, mut plan, start) = self.event()?;
        let entrants = Entrant::named(
            &[plan.agent_with(plan.agent.name.clone(), &plan.starts())],
            &plan.conditions,
            &*start,
        )?;
        let mut tuning = OpenEvent::new(
            "tune",
            event,
            Plan::Tuning(plan.clone().into()),
            start,
            (&self.run, &self.store),
        )?;
        if self.out.as_os_str() != DEFAULT_OUT {
            tuning.resume += &format!(" --out {}", quote(&self.out.to_string_lossy()));
        }
        tuning.notice_changes(std::slice::from_mut(&mut plan.agent), &entrants);
        let config @ EventConfig { event, start, seed, .. } = &tuning.config.clone();
        note!("Tuning {event}: {} at {start}, with seed {seed}", plan.agent.name);
        let run = tuning.play(&entrants, schedules::of_tuning(config, &plan)).map_err(|error| {
            let advice =
                "If the agent cannot use some values, fix it, or start a new tuning with a narrower --param.";
            if Code::of(&error) == Code::StartFailed { with_advice(&error, advice).into() } else { error }
        })?;
        tuning.ensure_finished(&run)?;

        let tuned = tuning.results.conclusion.of_tuning()?.spsa.tuned();
        let (test, run) = match tuned == plan.starts() {
            true => (None, run),
            false => run
                .close_at_once()
                .and_then(|()| self.test(&tuning, &plan, &tuned))
                .map(|(test, run)| (Some(test), run))?,
        };
        // The tuning is the `last` event, and not its test.
        tuning.store.put_plan(event, tuning.results.plan())?;
        let printed = self.print(&tuning, test.as_ref());
        drop(test);
        tuning.close(run, printed)
    }

    fn event(&self) -> Result<(String, TuningPlan, Arc<dyn Step>)> {
        let Some(name) = &self.resume else {
            return self.plan.new_plan().map(|(plan, start)| (ids::event(), plan, start));
        };
        let (event, plan) = stored_event(&self.store, name)?;
        // While a tuning's test is played, that is the `last` event.
        let of_test = event.rsplit_once('-').and_then(|(tuning, _)| stored_event(&self.store, tuning).ok());
        match of_test.unwrap_or((event, plan)) {
            (event, Plan::Tuning(plan)) => {
                let start = start_of_event(&plan.conditions)?;
                Ok((event, self.plan.resumed_plan(*plan, &*start)?, start))
            }
            (event, other) => bail!("{event} is the {} {:?}, and not a tuning", other.kind(), other.title()),
        }
    }

    /// Plays the match of the tuned values against the starting ones, or what is missing of it.
    fn test(&self, tuning: &OpenEvent, plan: &TuningPlan, tuned: &[f64]) -> Result<(OpenEvent<'_>, Run)> {
        let (id, start) = (plan.test_id(&tuning.config.event), Arc::clone(&tuning.config.start));
        let plan = match tuning.store.plan(&id)? {
            Some(Plan::Match(begun)) => *begun,
            _ => plan.test_of(tuned),
        };
        let mut test =
            OpenEvent::new("tune", id, Plan::Match(plan.clone().into()), start, (&self.run, &self.store))?;
        test.resume.clone_from(&tuning.resume);
        let pairs = plan.pairs;
        let (_, run) = matches::play(&mut test, plan, pairs)?;
        test.ensure_finished(&run).map(|()| (test, run))
    }

    fn print(&self, tuning: &OpenEvent, test: Option<&OpenEvent>) -> Result<()> {
        let (mut out, event, report) =
            (stdout(), &tuning.config.event, tuning.results.conclusion.of_tuning()?);
        let written = report::write_one(&self.store, event, &self.out);
        if self.json {
            return Ok(writeln!(out, "{}", written?)?);
        }
        write!(out, "{}", report.forfeits.text(|_| None))?;
        writeln!(out, "\n{}\n\n{}", report.table(), report.sentences().join("\n"))?;
        write!(out, "{}", test.map(matches::result_text).unwrap_or_default())?;
        writeln!(out, "\n{}\n", report.verdict(test.map(|test| &test.results.conclusion)))?;
        writeln!(out, "The tuned agent:   {}", report.plan.command_with(&report.spsa.tuned()))?;
        writeln!(out, "More games:        {} -n {}", tuning.resume, 4 * u64::from(report.plan.pairs))?;
        if test.and_then(|test| test.results.conclusion.stronger()) == Some(Stronger::Undecided) {
            let longer = report.plan.longer_test_of(&report.spsa.tuned());
            writeln!(out, "A longer test:     {}{}", longer.command(), self.store.flag())?;
        }
        written?;
        Ok(writeln!(out, "Plots and tables:  {}", self.out.join("report.md").display())?)
    }
}
