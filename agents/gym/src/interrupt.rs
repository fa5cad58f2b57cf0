//! Long work that lets other Python threads run, and that Ctrl-C stops.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use arena_agents::Clock;
use pyo3::prelude::*;

const SIGNALS_CHECKED_EVERY: Duration = Duration::from_millis(20);

/// Runs `work`, which must obey `clock`, on a thread of its own. Python handles signals only on the thread that
/// called, so that one waits and looks for them. If a handler raises, the clock is stopped.
pub fn run<T: Send>(py: Python, clock: &Clock, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    thread::scope(|scope| {
        let (working, mut ended) = mpsc::channel::<()>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _working = working;
            work()
        })?;
        let mut signals = Ok(());
        let mut goes_on = || {
            let ended = &mut ended;
            py.detach(move || ended.recv_timeout(SIGNALS_CHECKED_EVERY)) == Err(RecvTimeoutError::Timeout)
        };
        while goes_on() {
            signals = signals.and_then(|()| py.check_signals()).inspect_err(|_| clock.stop());
        }
        let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        signals.map(|()| result)
    })
}
