//! Takes the uploads from the queue, sets each up and checks it, and stores the verdict.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arena_host::platform::limits::{disk_of, open_files};
use arena_host::process::Output;
use arena_results::league::{Fact, Outcome, TeamFacts, Upload, Version};
use arena_results::record::printable;
use arena_results::report::{clipped, forfeit_in_brief};
use bytesize::ByteSize;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, sleep_until};
use tracing::info;

use super::folder::delete;
use super::state::State;
use super::{Change, League, preparing, retry_delay};
use crate::collect::Commands;
use crate::runner::Runner;
use crate::runner::check::{self, Findings, Positions, Trial};
use crate::runner::tournament::{Entry, Submission};

const PART: &str = "an upload cannot be checked, and will be tried again";

const MOST_PROBLEM_CHARS: usize = 300;

const NO_NETWORK: &str =
    "The setup has no network. It can install only the packages that are listed under \"What is installed\".";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    /// For a core.
    #[default]
    Waiting,
    Setup,
    Check,
}

#[derive(Default)]
pub struct Progress {
    pub stage: Stage,
    log: String,
    /// Of the setup, while it runs.
    output: Option<Output>,
}

impl Progress {
    pub fn log(&self) -> String {
        self.log.clone() + &self.output.as_ref().map(Output::so_far).unwrap_or_default()
    }

    fn write(&mut self, line: &str) {
        self.log = self.log();
        self.output = None;
        if !self.log.is_empty() && !self.log.ends_with('\n') {
            self.log.push('\n');
        }
        self.log += &printable(line);
        self.log.push('\n');
    }
}

/// An upload's commands and the bytes of its files, or what is wrong with it.
type Verdict = Result<(Commands, u64), String>;

/// An upload whose check has met a failure of the machine's. It keeps its place, since it may have been in time.
struct Postponed {
    failures: u32,
    until: Instant,
}

pub async fn check_uploads(league: &Arc<League>, runner: &Runner) {
    let (mut changes, mut running) = (league.changes.subscribe(), FuturesUnordered::new());
    let mut postponed = HashMap::<String, Postponed>::new();
    loop {
        let now = Instant::now();
        let is_due = |id: &str| postponed.get(id).is_none_or(|own| own.until <= now);
        // The games keep the other half of the cores.
        while running.len() < (league.cores.blocks / 2).max(1)
            && let Some((upload, team)) = { league.state().next_to_check(is_due) }
        {
            league.update(|state| state.checking.insert(upload.id.clone(), Progress::default()));
            running.push(
                async move { (Check { league, runner, upload: &upload, team }.run().await, upload.id) },
            );
        }
        let next_retry = postponed.values().map(|own| own.until).filter(|&until| until > now).min();
        tokio::select! {
            Some((outcome, id)) = running.next() => {
                let failures = postponed.remove(&id).map_or(1, |own| own.failures + 1);
                let until = Instant::now() + retry_delay(failures);
                postponed.extend(outcome.is_err().then(|| (id.clone(), Postponed { failures, until })));
                league.update(|state| {
                    state.checking.remove(&id);
                    // Another upload's success does not end the problem.
                    if outcome.is_err() || state.queue().all(|upload| !postponed.contains_key(&upload.id)) {
                        state.note(PART, outcome);
                    }
                });
            }
            _ = changes.changed() => {}
            () = sleep_until(next_retry.unwrap_or(now)), if next_retry.is_some() => {}
        }
    }
}

impl State {
    /// The uploads that are to be checked, or are being checked, in order.
    pub fn queue(&self) -> impl Iterator<Item = &Upload> {
        self.ledger
            .queue
            .iter()
            .filter(|upload| self.team(&upload.team).is_some_and(|(_, team)| !team.is_disabled))
    }

    /// A team's uploads are checked in their order, so that its last good one ends up active.
    fn next_to_check(&self, is_due: impl Fn(&str) -> bool) -> Option<(Upload, Entry)> {
        let mut teams = HashSet::new();
        let mut firsts = self.queue().filter(|upload| teams.insert(&upload.team));
        firsts.find_map(|upload| {
            let (entry, _) = self.team(&upload.team)?;
            (!self.checking.contains_key(&upload.id) && is_due(&upload.id))
                .then(|| (upload.clone(), entry.clone()))
        })
    }
}

struct Check<'a> {
    league: &'a Arc<League>,
    runner: &'a Runner,
    upload: &'a Upload,
    team: Entry,
}

impl Check<'_> {
    async fn run(self) -> Result<()> {
        let outcome = match self.judge().await {
            Ok(verdict) => self.store(verdict).await,
            Err(error) => Err(error),
        };
        let (id, team) = (self.upload.id.clone(), self.upload.team.clone());
        let clean_up = move |league: &League| {
            let upload = league.state().ledger.uploads(&team).iter().rfind(|upload| upload.id == id).cloned();
            if upload.as_ref().and_then(Upload::version).is_none() {
                delete(&league.folder.version(&id))?;
            }
            if upload.is_some_and(|upload| !upload.is_waiting()) {
                delete(&league.folder.archive(&id))
            } else {
                Ok(())
            }
        };
        let cleaned = self.league.blocking(clean_up).await?;
        outcome.and(cleaned.map_err(Into::into)).with_context(|| format!("that of {}", self.upload.team))
    }

    async fn judge(&self) -> Result<Verdict> {
        let cores = self.league.cores.take().await;
        self.progress(|progress| progress.stage = Stage::Setup);
        let (team, id, keys) =
            (self.team.clone(), self.upload.id.clone(), self.league.state().file.league.clone());
        let unpack = move |league: &League| preparing::unpack(league, &team, &id, keys.team_disk);
        let (submission, commands) = match self.league.blocking(unpack).await?? {
            Ok(unpacked) => unpacked,
            Err(problem) => return Ok(Err(self.fail("unpacks", &problem, ""))),
        };
        self.write(&format!("command: {}", commands.command));
        if !commands.setup.is_empty() {
            self.write(&format!("setup:   {}", commands.setup));
        }
        let watch = |output| self.progress(|progress| progress.output = Some(output));
        let set_up = submission.prepare_on(Some(&cores.cores), watch).await?;
        drop(cores);
        // A setup that has failed for that reason is not the team's fault.
        ensure!(self.league.folder.has_room_for(0), "the disk is full");
        if let Err(failure) = set_up {
            let advice =
                if keys.setup_network || !commands.setup.contains("install") { "" } else { NO_NETWORK };
            return Ok(Err(self.fail("sets up", &failure.problem().cause, advice)));
        }
        let folder = self.league.folder.version(&self.upload.id);
        let measure = move |_: &League| {
            open_files(&folder);
            disk_of(&folder)
        };
        let disk = self.league.blocking(measure).await?;
        if disk > keys.team_disk {
            let problem = format!(
                "after its setup it takes {}, and the limit is {}",
                ByteSize(disk),
                ByteSize(keys.team_disk)
            );
            return Ok(Err(self.fail("sets up", &problem, "")));
        }
        Ok(self.try_positions(&submission).await?.map(|()| (commands, disk)))
    }

    async fn try_positions(&self, submission: &Submission) -> Result<Result<(), String>> {
        self.progress(|progress| progress.stage = Stage::Check);
        let start = Arc::clone(&self.league.config.start);
        let positions = self.league.blocking(move |_| Positions::usual(&start)).await??;
        let on_trial = async |trial: &Trial| {
            self.write(&check::trial_line(trial));
            Ok(())
        };
        let Findings { trials, start_failure } =
            check::check(self.runner, &submission.entrant, &positions, on_trial).await?;
        if let Some(failure) = start_failure {
            self.write(&format!("FAIL  starts: {}", failure.for_its_author()));
            return Ok(Err(failure.problem().in_brief));
        }
        let Some(Trial { record, seat, .. }) = trials.iter().find(|trial| !trial.has_passed()) else {
            return Ok(Ok(()));
        };
        let brief = format!(
            "it forfeited a game of the check ({}): {}",
            record.reason,
            forfeit_in_brief(record, *seat, MOST_PROBLEM_CHARS)
        );
        let arguments = self.league.check_arguments(&self.team.name);
        let findings = Findings { trials, start_failure: None };
        self.write(&check::problem(&findings, Some(&arguments), usize::MAX).unwrap_or_default());
        Ok(Err(brief))
    }

    async fn store(&self, verdict: Verdict) -> Result<()> {
        let mut upload = self.upload.clone();
        let decide = move |state: &State| {
            let team = state.ledger.team(&upload.team).context("its team is not stored")?;
            let mut facts = Vec::new();
            upload.outcome = match verdict {
                Ok((Commands { command, setup }, disk)) => {
                    let number = state.ledger.versions(&team.name).count() as u32 + 1;
                    facts.push(Fact::Team(TeamFacts { active: Some(number), ..team.clone() }));
                    Outcome::Accepted(Version { number, command, setup, disk: Some(disk) })
                }
                Err(problem) => Outcome::Rejected(clipped(
                    &printable(&problem).replace('\n', " "),
                    2 * MOST_PROBLEM_CHARS,
                )),
            };
            let log = state.checking.get(&upload.id).map(|progress| (upload.id.clone(), progress.log()));
            facts.push(Fact::Upload(upload));
            anyhow::Ok(Change { facts, log })
        };
        self.league.change(decide).await?;
        let state = self.league.state();
        let stored = state.ledger.uploads(&self.team.name).iter().rfind(|upload| upload.id == self.upload.id);
        match stored.and_then(Upload::version) {
            Some(version) => info!("version {} of {} is accepted", version.number, self.team.name),
            None => info!("an upload of {} is rejected", self.team.name),
        }
        Ok(())
    }

    /// Writes a problem in the log, and gives it back.
    fn fail(&self, step: &str, problem: &str, advice: &str) -> String {
        self.write(format!("FAIL  {step}: {problem}\n{advice}").trim_end());
        problem.to_owned()
    }

    fn write(&self, line: &str) {
        self.progress(|progress| progress.write(line));
    }

    fn progress(&self, change: impl FnOnce(&mut Progress)) {
        self.league.state().checking.get_mut(&self.upload.id).map(change);
    }
}
