//! What the table has measured of a launched agent, and the time that it needs to wake one.

use std::fmt::Write;
use std::time::{Duration, Instant};

use arena_results::record::Cause;

use super::{Phase, Referee};
use crate::platform::Usage;

/// Longer than any agent is given to wake.
const HOLD: Duration = Duration::from_secs(3600);

impl Referee {
    /// Keeps the mover's clock from running until [`Self::start_clock`].
    pub fn hold_clock(&mut self, now: Instant) {
        self.turn.since = now + HOLD;
    }

    pub fn start_clock(&mut self, now: Instant) {
        self.turn.since = now;
    }

    /// The game ended before the mover was sent its turn.
    pub fn forget_unanswered(&mut self) {
        if let Phase::Over { unanswered, .. } = &mut self.phase {
            *unanswered = None;
        }
    }

    /// Takes what the mover used in the turn that has just ended, which began after `ply` moves.
    pub fn note_usage(&mut self, ply: usize, usage: Usage) {
        self.cpu_ms.resize(ply, None);
        self.cpu_ms.push(Some((usage.cpu.as_secs_f64() * 1000.0).round() as u32));
        if let (Phase::Over { result, .. }, Some(allowance)) = (&mut self.phase, self.timed_out_after) {
            let (text, cause) = explain_timeout(usage, allowance);
            result.verdict.detail.iter_mut().for_each(|detail| _ = write!(detail, "; {text}"));
            result.cause = cause;
        }
    }

    /// One for each move, or none at all if no move was measured.
    pub(super) fn cpu_times(&self) -> Vec<Option<u32>> {
        let times = (0..self.times_ms.len()).map(|ply| self.cpu_ms.get(ply).copied().flatten());
        if times.clone().any(|time| time.is_some()) { times.collect() } else { Vec::new() }
    }
}

/// Threads of one agent also wait for each other, so a wait counts only if the agent had clearly less than one CPU.
fn explain_timeout(Usage { cpu, waited, .. }: Usage, allowance: Duration) -> (String, Option<Cause>) {
    let (used, margin) = (cpu.as_millis(), allowance / 5);
    if cpu + margin >= allowance {
        (format!("it had the CPU, and used it for {used} ms"), None)
    } else if waited >= margin {
        let waited = waited.min(allowance - cpu).as_millis();
        let text = format!("it had the CPU for only {used} ms, and waited for it for {waited} ms");
        (text, Some(Cause::WaitedForCpu))
    } else {
        (format!("it used the CPU for {used} ms, and was asleep or waiting for input for the rest"), None)
    }
}
