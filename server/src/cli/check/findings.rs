//! What a check found, in words and as JSON.

use std::time::Duration;

use arena_results::report::{describe_forfeit, output_of};
use arena_results::time_control::written;
use serde_json::{Value, json};

use crate::runner::check::{Findings, Trial};

/// Somebody who checks one agent is debugging it, and needs all of its output that was kept.
pub const ALL_LINES: usize = usize::MAX;

pub fn trial_line(trial: &Trial) -> String {
    let moves: Vec<_> = trial.answers().map(|own| format!("{} in {} ms", own.played, own.time_ms)).collect();
    match (trial.has_passed(), moves.is_empty()) {
        (false, _) => format!("FAIL  plays {}", trial.title),
        (true, true) => format!("ok    plays {}", trial.title),
        (true, false) => format!("ok    plays {}: {}", trial.title, moves.join(", ")),
    }
}

pub fn report_and_output(trial: &Trial) -> String {
    let reports = trial.answers().filter_map(|own| Some(format!("  Its report: {}\n", own.report?)));
    reports.collect::<String>() + &output_of(&trial.record, trial.seat, ALL_LINES)
}

/// What is wrong and how to fix it, if anything is. `arguments` name the agent to `arena check`, and `lines` of its
/// output are shown.
pub fn problem(findings: &Findings, arguments: Option<&str>, lines: usize) -> Option<String> {
    if let Some(failure) = &findings.start_failure {
        return Some(format!("FAIL  starts: {failure}"));
    }
    let trial = findings.trials.iter().find(|trial| !trial.has_passed())?;
    let lateness = match trial.late_by {
        Some(late) => format!(
            "  It is too slow: its answer came {} after the deadline.\n",
            written(Duration::from_millis(late.as_millis() as u64))
        ),
        None => String::new(),
    };
    Some(lateness + &describe_forfeit(&trial.record, trial.seat, arguments, lines))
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
