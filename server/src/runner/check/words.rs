//! What a check found, in words.

use std::time::Duration;

use arena_results::report::describe_forfeit;
use arena_results::time_control::written;

use super::{Findings, Trial};

pub fn trial_line(trial: &Trial) -> String {
    let moves: Vec<_> = trial.answers().map(|own| format!("{} in {} ms", own.played, own.time_ms)).collect();
    match (trial.has_passed(), moves.is_empty()) {
        (false, _) => format!("FAIL  plays {}", trial.title),
        (true, true) => format!("ok    plays {}", trial.title),
        (true, false) => format!("ok    plays {}: {}", trial.title, moves.join(", ")),
    }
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
