use std::io::{Write, stdout};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use arena_host::rules::{Step, start_of_event};
use arena_results::event::{Conditions, MatchPlan, Plan};
use arena_results::ids;
use arena_results::record::Record;
use arena_results::report::{self, Conclusion, Forfeits, MatchSummary};
use arena_results::standings::EventResults;
use arena_results::stats::{Duel, FEWEST_PAIRS, SprtBounds};
use arena_results::store::{EventLock, Store};
use clap::Args;

use super::args::StoreArgs;
use super::conditions::files_digest;
use super::match_plan::PlanArgs;
use super::progress::Progress;
use super::run_args::RunArgs;
use super::usage;
use crate::runner::{Ending, Entrant, EventConfig, matches};

/// The lead that the suggested test looks for, which takes it a few hundred games.
const SPRT_ELO: f64 = 50.0;

/// Find out whether agent A is stronger than agent B
///
/// The two play each opening twice, with the seats swapped. In a solo game, each plays the same seeds. Several games run at once. A command runs without a shell.
/// It finds the arena's address in the variable SERVER_URI, or in the place of {uri} in the command.
#[derive(Args)]
#[command(after_help = "Examples:
  arena match \"python agents/v2.py\" \"python agents/v1.py\"
  arena match \"stdio:./bot\" medium --game connect4 -n 400 --move-time 1s
  arena match --resume last -n 1000")]
pub struct Match {
    #[command(flatten)]
    plan: PlanArgs,
    /// Continue this match, or `last`. Use -n to raise its number of games
    #[arg(long, value_name = "EVENT")]
    resume: Option<String>,
    #[command(flatten)]
    run: RunArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Match {
    pub fn run(self) -> Result<()> {
        // A mistake in the command line leaves no new store behind.
        let new_plan = self.resume.is_none().then(|| self.plan.new_plan()).transpose()?;
        let (store, event, lock) = self.event()?;
        let (mut plan, start, earlier_pairs) = match new_plan {
            Some((plan, start)) => (plan, start, None),
            None => self.resumed_plan(&store, &event)?,
        };
        let config =
            EventConfig { event: event.clone(), start, seed: plan.conditions.seed, pace: self.run.pace() };
        let entrants = Entrant::named(&plan.agents, &plan.conditions, &*config.start)?;
        let mut results = EventResults::new(event.clone(), Plan::Match(plan.clone().into()));
        let mut forfeits = Forfeits::new(self.store.flag());
        store.games_of(&event, |record| {
            results.add(&record);
            forfeits.add(&record);
            Ok(())
        })?;

        let played = results.games();
        if plan.pairs.is_some_and(|pairs| 2 * u64::from(pairs) < played) {
            return Err(usage(format!(
                "-n is the match's total number of games, and it already has {played}"
            )));
        }

        let has_stopped = results.conclusion.ends_early();
        if !has_stopped && plan.pairs.is_none_or(|pairs| 2 * u64::from(pairs) > played) {
            let had_verdict = results.conclusion.has_verdict();
            plan.extensions += u32::from(plan.pairs > earlier_pairs && had_verdict);
            notice_changes(&mut plan, &entrants, played);
            results.follow(Plan::Match(plan.clone().into()));
        }
        let [a, b] = &plan.agents;
        note!("Match {event}: {} against {} at {}, with seed {}", a.name, b.name, config.start, config.seed);
        if has_stopped {
            note!("Its SPRT has stopped, so there are no more games to play.");
        }
        let mut progress = Progress::new(plan.pairs.map(|pairs| 2 * u64::from(pairs)), self.run.jobs());
        let on_game = |results: &EventResults, record: &Record| {
            progress.note_forfeits(&mut forfeits, record);
            progress.show(results.games(), || results.conclusion.so_far());
        };
        let run = self.run.play(
            &config,
            &entrants,
            &Plan::Match(Box::new(plan.clone())),
            &self.store.db,
            &mut matches::Match::new(&config, &entrants, &plan, &store, &mut results, on_game),
        );
        drop(progress);

        let resume = format!("arena match --resume {event}{}", self.store.flag());
        let kept = report::count(results.games(), "finished game");
        let run = match run {
            Err(error) if results.games() > 0 && store.ensure_in_place().is_ok() => {
                bail!("{error:#}\nThe database has {kept}. To continue: {resume}")
            }
            run => run?,
        };
        let printed = self.print(&event, &plan, &results.conclusion, &forfeits);
        ensure!(
            run.ending == Ending::Finished,
            "interrupted; the database has {kept}. To continue: {resume}"
        );
        drop(lock);
        run.close().and(printed)
    }

    /// Two runs of one match would each count games of their own, of which the store keeps only one.
    fn event(&self) -> Result<(Store, String, Option<EventLock>)> {
        let (store, event) = match &self.resume {
            Some(name) => {
                let store = self.store.open_existing()?;
                let event = store.find_event(name)?;
                (store, event)
            }
            None => (self.store.open()?, ids::event()),
        };
        let lock = store.lock_event(&event)?;
        Ok((store, event, lock))
    }

    fn resumed_plan(&self, store: &Store, event: &str) -> Result<(MatchPlan, Arc<dyn Step>, Option<u32>)> {
        match store.plan(event)? {
            Some(Plan::Match(plan)) => {
                let (start, earlier_pairs) = (start_of_event(&plan.conditions)?, plan.pairs);
                Ok((self.plan.resumed_plan(*plan, &*start)?, start, earlier_pairs))
            }
            Some(other) => bail!("{event} is the {} {:?}, and not a match", other.kind(), other.title()),
            None => bail!(
                "{event} was imported, and it can be resumed only with the database in which it was played"
            ),
        }
    }

    fn print(
        &self,
        event: &str,
        plan: &MatchPlan,
        conclusion: &Conclusion,
        forfeits: &Forfeits,
    ) -> Result<()> {
        let (mut out, Conditions { game, seed, .. }) = (stdout().lock(), &plan.conditions);
        let (summary, table) = match conclusion {
            Conclusion::ScoreMatch(report) => (report.summary(event).to_string(), report.table()),
            _ => {
                let duel = conclusion.of_match()?;
                (
                    serde_json::to_string(&MatchSummary::new(event, game, Some(*seed), duel))?,
                    report::results_table(duel, game),
                )
            }
        };
        if self.json {
            return Ok(writeln!(out, "{summary}")?);
        }
        // The verdict comes last, where it stays on the screen.
        write!(out, "{}", forfeits.text(|name| plan.check_arguments(name)))?;
        writeln!(out, "\n{table}\n")?;
        conclusion.sentences().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        let db = self.store.flag();
        writeln!(out, "\nPlots and tables:  arena report {event} --out report{db}")?;
        if let Conclusion::Match(duel, _) = conclusion
            && let Some(more) =
                duel.games_needed().filter(|_| plan.sprt.is_none() && duel.pairs == duel.counted())
        {
            let total = (duel.tally.games() + more).min(10 * duel.tally.games()).max(2 * FEWEST_PAIRS);
            writeln!(out, "To settle it:      {}{db}", sequential(plan, duel).command())?;
            writeln!(out, "More games:        arena match --resume {event} -n {total}{db}")?;
        }
        Ok(())
    }
}

/// Warns of each agent whose files are not those that played the match's games so far.
fn notice_changes(plan: &mut MatchPlan, entrants: &[Arc<Entrant>], played: u64) {
    for (who, entrant) in plan.agents.iter_mut().zip(entrants).filter(|(who, _)| who.digest.is_some()) {
        let digest = files_digest(&entrant.agent);
        if played == 0 {
            who.digest = digest;
        } else if who.digest != digest {
            note!(
                "warning: the files of {} have changed since this match began, so its result will mix two versions. Start a new match to compare this one.",
                who.name
            );
            plan.changed.insert(who.name.clone());
        }
    }
}

/// A new match that tests whether the agent which leads in this one is stronger. Adding games until there is a verdict
/// would find false ones.
fn sequential(plan: &MatchPlan, duel: &Duel) -> MatchPlan {
    let (elo0, elo1) = if duel.tally.wins < duel.tally.losses { (-SPRT_ELO, 0.0) } else { (0.0, SPRT_ELO) };
    let conditions = Conditions { seed: plan.conditions.seed.wrapping_add(1), ..plan.conditions.clone() };
    MatchPlan { pairs: None, sprt: Some(SprtBounds { elo0, elo1 }), conditions, ..plan.clone() }
}
