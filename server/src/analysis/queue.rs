//! Analyses that are asked for over the network: few, small, one at a time, and behind all other work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use arena_agents::Clock;
use thread_priority::{ThreadPriority, set_current_thread_priority};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tracing::warn;

use super::Analysis;
use crate::record::Record;

/// A game with more positions than this shares their effort out.
const FULL_POSITIONS: usize = 120;

/// The effort that the server gives a game, so that a long one costs no more than a short one.
pub fn affordable_effort(record: &Record) -> f64 {
    (100 * FULL_POSITIONS / (record.plies() + 1)).clamp(1, 100) as f64 / 100.0
}

pub struct Queue {
    places: Arc<Semaphore>,
    turn: Arc<Semaphore>,
}

/// A place in the queue. Dropping it leaves the queue.
pub struct Place {
    _held: OwnedSemaphorePermit,
    turn: Arc<Semaphore>,
}

/// The right to analyse a game now.
pub struct Turn {
    _held: OwnedSemaphorePermit,
    _place: Place,
}

#[derive(Default)]
pub struct Progress {
    pub has_begun: AtomicBool,
    pub positions: AtomicUsize,
}

impl Default for Queue {
    fn default() -> Self {
        Self { places: Arc::new(Semaphore::new(Self::PLACES)), turn: Arc::new(Semaphore::new(1)) }
    }
}

impl Queue {
    /// With the one that is running.
    pub const PLACES: usize = 8;

    /// `None` where the queue is full.
    pub fn join(&self) -> Option<Place> {
        Some(Place {
            _held: Arc::clone(&self.places).try_acquire_owned().ok()?,
            turn: Arc::clone(&self.turn),
        })
    }
}

impl Place {
    /// First come, first served.
    pub async fn turn(self) -> Result<Turn> {
        Ok(Turn { _held: Arc::clone(&self.turn).acquire_owned().await?, _place: self })
    }
}

impl Turn {
    /// Dropping the future stops the search. The thread takes no lock, since at its priority it might keep one for
    /// long. It keeps the turn to its end, and gives it back so that the result can be stored before the next begins.
    pub async fn analyze(self, record: Arc<Record>, progress: Arc<Progress>) -> Result<(Analysis, Self)> {
        struct StopOnDrop(Clock);

        impl Drop for StopOnDrop {
            fn drop(&mut self) {
                self.0.stop();
            }
        }

        let (clock, (done, outcome)) = (Clock::default(), oneshot::channel());
        let _stop = StopOnDrop(clock.clone());
        std::thread::Builder::new().name("analysis".to_owned()).spawn(move || {
            let lowered = set_current_thread_priority(ThreadPriority::Min);
            let _ = lowered.inspect_err(|error| warn!("cannot lower the priority of an analysis: {error}"));
            progress.has_begun.store(true, Ordering::Relaxed);
            let analysis = Analysis::of(&record, affordable_effort(&record), &clock, &progress.positions);
            let _ = done.send((analysis, self));
        })?;
        let (analysis, turn) = outcome.await.context("the engine failed")?;
        Ok((analysis?.context("the analysis was stopped")?, turn))
    }
}
