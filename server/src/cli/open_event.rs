//! What the commands share whose events are resumed by their id: `match` and `tune`.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arena_host::rules::Step;
use arena_results::event::{AgentPlan, Plan};
use arena_results::failure::{Code, with_advice};
use arena_results::record::Record;
use arena_results::report::{Forfeits, count};
use arena_results::standings::EventResults;
use arena_results::store::{EventLock, Store};

use super::args::StoreArgs;
use super::conditions::files_digest;
use super::progress::Progress;
use super::run_args::{Run, RunArgs};
use crate::runner::resumable::{Resumable, Schedule};
use crate::runner::{Ending, Entrant, EventConfig};

/// An event with the games that it has so far.
pub struct OpenEvent<'a> {
    pub config: EventConfig,
    pub results: EventResults,
    pub forfeits: Forfeits,
    /// The command that continues it.
    pub resume: String,
    pub store: Store,
    args: (&'a RunArgs, &'a StoreArgs),
    /// Two runs of one event would each count games of their own, of which the store keeps only one.
    lock: Option<EventLock>,
}

/// The id and the plan of the event that `--resume` names.
pub fn stored_event(store: &StoreArgs, name: &str) -> Result<(String, Plan)> {
    let store = store.open_existing()?;
    let event = store.find_event(name)?;
    let plan = store.plan(&event)?.with_context(|| {
        format!("{event} was imported, and it can be resumed only with the database in which it was played")
    })?;
    Ok((event, plan))
}

impl<'a> OpenEvent<'a> {
    /// `command` is the one that plays it, such as `match`.
    pub fn new(
        command: &str,
        event: String,
        plan: Plan,
        start: Arc<dyn Step>,
        args: (&'a RunArgs, &'a StoreArgs),
    ) -> Result<Self> {
        let (run, store_args) = args;
        let seed = plan.conditions().context("the event has a file")?.seed;
        let store = store_args.open()?;
        let lock = store.lock_event(&event)?;
        let (mut results, mut forfeits) =
            (EventResults::new(event.clone(), plan), Forfeits::new(store_args.flag()));
        store.games_of(&event, |record| {
            results.add(&record);
            forfeits.add(&record);
            Ok(())
        })?;
        let resume = format!("arena {command} --resume {event}{}", store_args.flag());
        Ok(Self {
            config: EventConfig::new(event, start, seed, run.pace()),
            results,
            forfeits,
            resume,
            store,
            args,
            lock,
        })
    }

    /// Warns of each agent whose files are not those that played the games so far, and returns their names.
    pub fn notice_changes(&self, agents: &mut [AgentPlan], entrants: &[Arc<Entrant>]) -> Vec<String> {
        let mut changed = Vec::new();
        for (who, entrant) in agents.iter_mut().zip(entrants).filter(|(who, _)| who.digest.is_some()) {
            let (digest, kind) = (files_digest(&entrant.agent), self.results.plan().kind());
            if self.results.games() == 0 {
                who.digest = digest;
            } else if who.digest != digest {
                note!(
                    "warning: the files of {} have changed since this {kind} began, so its result will mix two versions. Start a new {kind} to compare this one.",
                    who.name
                );
                changed.push(who.name.clone());
            }
        }
        changed
    }

    pub fn db(&self) -> &std::path::Path {
        &self.args.1.db
    }

    /// Stores the plan, and plays the games that are missing.
    pub fn play(&mut self, entrants: &[Arc<Entrant>], schedule: Schedule) -> Result<Run> {
        let Self { config, results, forfeits, store, args: (run, store_args), .. } = self;
        let plan = results.plan().clone();
        let mut progress = Progress::new(plan.scheduled(&results.crosstable), run.jobs());
        let on_game = |results: &EventResults, record: &Record| {
            progress.note_forfeits(forfeits, record);
            progress.show(results.games(), || results.so_far());
        };
        let schedule = Box::new(schedule);
        let outcome = run.play(
            config,
            entrants,
            &plan,
            &store_args.db,
            &mut Resumable::new(config, schedule, store, results, on_game),
        );
        drop(progress);
        match outcome {
            Err(error) if self.results.games() > 0 && self.store.ensure_in_place().is_ok() => {
                bail!(with_advice(
                    &error,
                    format!("The database has {}. To continue: {}", self.kept(), self.resume)
                ))
            }
            outcome => outcome,
        }
    }

    pub fn ensure_finished(&self, run: &Run) -> Result<()> {
        ensure!(
            run.ending == Ending::Finished,
            Code::Interrupted.because(format!(
                "interrupted; the database has {}. To continue: {}",
                self.kept(),
                self.resume
            ))
        );
        Ok(())
    }

    /// Ends the command, once it has `printed` the result.
    pub fn close(mut self, run: Run, printed: Result<()>) -> Result<()> {
        self.ensure_finished(&run)?;
        drop(self.lock.take());
        run.close().and(printed)
    }

    fn kept(&self) -> String {
        count(self.results.games(), "finished game")
    }
}
