use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, bail};
use arena_host::rules::{Step, start_of_event};
use arena_results::event::{Conditions, MatchPlan, Plan, RoundRobinPlan, TournamentPlan};
use arena_results::ids;
use arena_results::report::{self, Conclusion};
use arena_results::stats::{Duel, FEWEST_PAIRS, SprtBounds};
use clap::Args;

use super::args::StoreArgs;
use super::match_plan::{PlanArgs, Planned};
use super::open_event::{OpenEvent, stored_event};
use super::run_args::{Run, RunArgs};
use super::stdout::stdout;
use super::tournament::print_standings;
use super::usage;
use crate::runner::tournament::sandboxed;
use crate::runner::{Entrant, EventConfig, schedules};

/// The lead that the suggested test looks for, which takes it a few hundred games.
const SPRT_ELO: f64 = 50.0;

/// Find out whether agent A is stronger than agent B, or rank more agents
///
/// The two play each opening twice, with the seats swapped. In a solo game, each plays the same seeds. Several games run at once. A command runs without a shell.
/// It finds the arena's address in the variable SERVER_URI, or in the place of {uri} in the command.
#[derive(Args)]
#[command(after_help = "Examples:
  arena match \"python agents/v2.py\" \"python agents/v1.py\"
  arena match \"stdio:./bot\" medium --game connect4 -n 400 --move-time 1s
  arena match \"python bot.py --depth 1\" \"python bot.py --depth 2\" \"python bot.py --depth 3\" -n 20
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
        let Some(name) = &self.resume else {
            // A mistake in the command line leaves no new store behind.
            return match self.plan.new_plan()? {
                (Planned::Match(plan), start) => self.play_match(ids::event(), *plan, start, None),
                (Planned::RoundRobin(plan), start) => self.play_round_robin(ids::event(), *plan, start),
            };
        };
        match stored_event(&self.store, name)? {
            (event, Plan::Match(plan)) => {
                let (start, earlier_pairs) = (start_of_event(&plan.conditions)?, plan.pairs);
                self.play_match(event, self.plan.resumed_match(*plan, &*start)?, start, earlier_pairs)
            }
            (event, Plan::Tournament(TournamentPlan { from_command_line: Some(plan), .. })) => {
                let start = start_of_event(&plan.conditions)?;
                self.play_round_robin(event, self.plan.resumed_round_robin(*plan, &*start)?, start)
            }
            (event, Plan::Tuning(_)) => {
                bail!("{event} is a tuning; continue it with arena tune --resume {event}")
            }
            (event, other) => bail!("{event} is the {} {:?}, and not a match", other.kind(), other.title()),
        }
    }

    fn play_match(
        &self,
        event: String,
        plan: MatchPlan,
        start: Arc<dyn Step>,
        earlier_pairs: Option<u32>,
    ) -> Result<()> {
        let mut open = OpenEvent::new(
            "match",
            event,
            Plan::Match(plan.clone().into()),
            start,
            (&self.run, &self.store),
        )?;
        let (plan, run) = play(&mut open, plan, earlier_pairs)?;
        let printed = self.print(&open, &plan);
        open.close(run, printed)
    }

    fn play_round_robin(&self, event: String, mut plan: RoundRobinPlan, start: Arc<dyn Step>) -> Result<()> {
        let entrants = Entrant::named(&plan.agents, &plan.conditions, &*start)?;
        let tournament = plan.clone().into_tournament();
        let pairings = tournament.pairings();
        let mut open =
            OpenEvent::new("match", event, Plan::Tournament(tournament), start, (&self.run, &self.store))?;
        open.notice_changes(&mut plan.agents, &entrants);
        let entrants = sandboxed(entrants, &plan.agents, plan.conditions.sandbox.as_ref(), open.db())?;
        let EventConfig { event, start, seed, .. } = &open.config;
        note!(
            "Round-robin {event}: {} at {start}, with seed {seed}",
            report::count(entrants.len() as u64, "agent")
        );
        let run = open.play(
            &entrants,
            schedules::of_pairings(&open.config, &entrants, pairings, plan.pairs, &plan.openings),
        )?;
        let forfeits = if self.json {
            String::new()
        } else {
            open.forfeits.text(|name| open.results.plan().check_arguments(name))
        };
        let printed = write!(stdout(), "{forfeits}").map_err(Into::into);
        let printed = printed.and_then(|()| print_standings(&open.results.summary(), self.json, &self.store));
        open.close(run, printed)
    }

    fn print(&self, open: &OpenEvent, plan: &MatchPlan) -> Result<()> {
        let (mut out, event, conclusion) = (stdout(), &open.config.event, &open.results.conclusion);
        if self.json {
            return Ok(writeln!(out, "{}", open.results.json()?)?);
        }
        write!(out, "{}", result_text(open))?;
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

/// Plays what is missing of a match, and returns its plan with what this run has added. `earlier_pairs` are those that it
/// was to have before.
pub fn play(
    open: &mut OpenEvent,
    mut plan: MatchPlan,
    earlier_pairs: Option<u32>,
) -> Result<(MatchPlan, Run)> {
    let entrants = Entrant::named(&plan.agents, &plan.conditions, &*open.config.start)?;
    let (played, has_stopped) = (open.results.games(), open.results.conclusion.ends_early());
    if plan.pairs.is_some_and(|pairs| 2 * u64::from(pairs) < played) {
        return Err(usage(format!("-n is the match's total number of games, and it already has {played}")));
    }
    if !has_stopped && plan.pairs.is_none_or(|pairs| 2 * u64::from(pairs) > played) {
        plan.extensions += u32::from(plan.pairs > earlier_pairs && open.results.conclusion.has_verdict());
        plan.changed.extend(open.notice_changes(&mut plan.agents, &entrants));
        open.results.follow(Plan::Match(plan.clone().into()));
    }
    let entrants = sandboxed(entrants, &plan.agents, plan.conditions.sandbox.as_ref(), open.db())?;
    let ([a, b], EventConfig { event, start, seed, .. }) = (&plan.agents, &open.config);
    note!("Match {event}: {} against {} at {start}, with seed {seed}", a.name, b.name);
    if has_stopped {
        note!("Its SPRT has stopped, so there are no more games to play.");
    }
    let run = open.play(&entrants, schedules::of_match(&open.config, &entrants, &plan))?;
    Ok((plan, run))
}

/// A match's forfeits, its table and its verdict. That comes last, where it stays on the screen.
pub fn result_text(OpenEvent { results, forfeits, .. }: &OpenEvent) -> String {
    let table = match &results.conclusion {
        Conclusion::Match(duel, game) => Some(report::results_table(duel, game)),
        other => other.table(),
    };
    let table = table.map(|table| format!("\n{table}\n\n")).unwrap_or_default();
    forfeits.text(|name| results.plan().check_arguments(name))
        + &table
        + &results.conclusion.sentences().join("\n")
        + "\n"
}

/// A new match that tests whether the agent which leads in this one is stronger. Adding games until there is a verdict
/// would find false ones.
fn sequential(plan: &MatchPlan, duel: &Duel) -> MatchPlan {
    let (elo0, elo1) = if duel.tally.wins < duel.tally.losses { (-SPRT_ELO, 0.0) } else { (0.0, SPRT_ELO) };
    let conditions = Conditions { seed: plan.conditions.seed.wrapping_add(1), ..plan.conditions.clone() };
    MatchPlan { pairs: None, sprt: Some(SprtBounds { elo0, elo1 }), conditions, ..plan.clone() }
}
