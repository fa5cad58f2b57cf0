//! `arena tournament --check`: a row for each entry, and then what to fix.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use arena_host::table::RoomKind;
use arena_results::failure::Code;

use arena_results::report::{LINES_SHOWN, Table, count, forfeit_in_brief};

use serde_json::json;

use super::check::summary;
use super::listen::ListenArgs;
use super::run_args::RunArgs;
use super::stdout::stdout;
use crate::runner::check::{Findings, Trial, problem};
use crate::runner::tournament::{self, Submission, TournamentFile};
use crate::runner::{Entrant, EventConfig, Runner};

pub fn run(file: &TournamentFile, submissions: &[Submission], run: &RunArgs, json: bool) -> Result<()> {
    // The seed is that of `arena check`, since the tournament's own would show each entry the games to come.
    let config = EventConfig { seed: 0, ..file.config(Duration::ZERO) };
    Entrant::warnings(&Submission::entrants(submissions))
        .iter()
        .for_each(|warning| note!("warning: {warning}"));
    let cores = run.cores(&Submission::entrants(submissions), &*config.start)?;
    note!("Checking {}", count(submissions.len() as u64, "agent"));
    let findings: Vec<Findings> =
        run.with_server(&config.start, None, (&ListenArgs::default(), 0), async |server, interruptions| {
            let runner = Runner::new(config.clone(), RoomKind::Tournament, server, run.jobs(), false)
                .with_cores(cores);
            tokio::select! {
                findings = tournament::check(&runner, submissions) => findings,
                () = interruptions.next() => bail!(Code::Interrupted.because("interrupted")),
            }
        })?;

    let printed = print(submissions, &findings, json);
    let failed = findings.iter().filter(|found| !found.has_passed()).count();
    ensure!(
        failed == 0,
        Code::CheckFailed.because(format!("{} failed the check", count(failed as u64, "agent")))
    );
    printed
}

fn print(submissions: &[Submission], findings: &[Findings], json: bool) -> Result<()> {
    let mut out = stdout();
    let named = || submissions.iter().map(|own| own.entrant.name.as_str()).zip(findings);
    if json {
        let entries: Vec<_> = named()
            .map(|(name, found)| summary(name, found, problem(found, None, LINES_SHOWN).as_deref()))
            .collect();
        writeln!(out, "{}", json!({ "ok": findings.iter().all(Findings::has_passed), "entries": entries }))?;
    } else {
        let mut table = Table::new(["agent", "check", "longest move", "problem"]);
        for (entrant, (name, found)) in named().enumerate() {
            if let Some(problem) = problem(found, None, LINES_SHOWN) {
                writeln!(out, "{name}:\n{problem}\n")?;
            }
            let verdict = if submissions[entrant].entrant.agent.is_remote() {
                "remote"
            } else if found.has_passed() {
                "ok"
            } else {
                "FAIL"
            };
            let longest = found.trials.iter().flat_map(Trial::answers).map(|own| own.time_ms).max();
            table.push([
                name.to_owned(),
                verdict.to_owned(),
                longest.map(|time_ms| format!("{time_ms} ms")).unwrap_or_default(),
                brief(found),
            ]);
        }
        writeln!(out, "{table}")?;
    }
    Ok(())
}

fn brief(findings: &Findings) -> String {
    if let Some(failure) = &findings.start_failure {
        return failure.problem().in_brief;
    }
    let Some(Trial { record, seat, .. }) = findings.trials.iter().find(|trial| !trial.has_passed()) else {
        return String::new();
    };
    format!("{}: {}", record.reason, forfeit_in_brief(record, *seat, 100))
}
