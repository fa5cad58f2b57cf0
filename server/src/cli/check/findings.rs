//! What a check found, as only the command line shows it.

use arena_results::report::output_of;
use serde_json::{Value, json};

use crate::runner::check::{Findings, Trial};

/// Somebody who checks one agent is debugging it, and needs all of its output that was kept.
pub const ALL_LINES: usize = usize::MAX;

pub fn report_and_output(trial: &Trial) -> String {
    let reports = trial.answers().filter_map(|own| Some(format!("  Its report: {}\n", own.report?)));
    reports.collect::<String>() + &output_of(&trial.record, trial.seat, ALL_LINES)
}

pub fn summary(name: &str, findings: &Findings, problem: Option<&str>) -> Value {
    let trials = findings.trials.iter().map(|trial| {
        let (record, fault) = (&trial.record, !trial.has_passed());
        json!({
            "title": trial.title,
            "ok": !fault,
            "position": trial.position(),
            "moves": trial.answers().map(|own| own.played).collect::<Vec<_>>(),
            "times_ms": trial.answers().map(|own| own.time_ms).collect::<Vec<_>>(),
            "reports": trial.answers().map(|own| own.report).collect::<Vec<_>>(),
            "output": record.output_of(trial.seat),
            "reason": fault.then_some(record.reason),
        })
    });
    json!({
        "agent": name,
        "ok": findings.has_passed(),
        "starts": findings.start_failure.is_none(),
        "checks": trials.collect::<Vec<_>>(),
        "problem": problem,
    })
}
