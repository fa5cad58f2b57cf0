//! Work that a client asks for, done where it holds no game up: on a few threads of low priority, with a bounded queue.

use std::sync::Arc;

use anyhow::{Context, Result};
use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tracing::debug;

/// Each is below that of the referee and the agents.
#[derive(Clone, Copy)]
pub enum Priority {
    /// On Linux, a niceness of 7. Any lower, and a page would crawl while the games fill the processors.
    Low,
    /// A niceness of 11.
    Lower,
    Lowest,
}

pub struct Queue {
    /// Of its threads.
    name: &'static str,
    places: Arc<Semaphore>,
    threads: Arc<Semaphore>,
    priority: Priority,
}

/// A place in the queue. Dropping it leaves the queue.
pub struct Place {
    name: &'static str,
    _held: OwnedSemaphorePermit,
    threads: Arc<Semaphore>,
    priority: Priority,
}

/// The right to a thread now.
pub struct Turn {
    _held: OwnedSemaphorePermit,
    place: Place,
}

impl Queue {
    /// The jobs that are running have places too.
    pub fn new(name: &'static str, threads: usize, places: usize, priority: Priority) -> Self {
        Self {
            name,
            places: Arc::new(Semaphore::new(places)),
            threads: Arc::new(Semaphore::new(threads)),
            priority,
        }
    }

    /// `None` where the queue is full.
    pub fn join(&self) -> Option<Place> {
        let place = Arc::clone(&self.places).try_acquire_owned().ok()?;
        Some(Place {
            name: self.name,
            _held: place,
            threads: Arc::clone(&self.threads),
            priority: self.priority,
        })
    }
}

impl Place {
    /// First come, first served.
    pub async fn turn(self) -> Result<Turn> {
        Ok(Turn { _held: Arc::clone(&self.threads).acquire_owned().await?, place: self })
    }
}

impl Turn {
    /// The thread keeps the turn until the work is done, even if this future is dropped, and then gives it back.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, Self)> {
        let (done, outcome) = oneshot::channel();
        std::thread::Builder::new().name(self.place.name.to_owned()).spawn(move || {
            self.place.priority.take();
            let _ = done.send((work(), self));
        })?;
        outcome.await.context("the work failed")
    }
}

impl Priority {
    fn take(self) {
        let of_99 = |value: u8| {
            ThreadPriorityValue::try_from(value).map_or(ThreadPriority::Min, ThreadPriority::Crossplatform)
        };
        let priority = match self {
            Self::Low => of_99(30),
            Self::Lower => of_99(20),
            Self::Lowest => ThreadPriority::Min,
        };
        // That fails where the whole server has a lower one.
        let _ = set_current_thread_priority(priority)
            .inspect_err(|error| debug!("cannot set a priority: {error}"));
    }
}
