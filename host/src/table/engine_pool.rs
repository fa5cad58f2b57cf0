//! The threads on which built-in agents think.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_agents::Clock;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::rules::Decision;

/// The limits of the lanes in which a search is tried while all threads are taken.
const SHORT_THINKS: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(200)];

/// Gives `None` where it panicked.
pub(super) trait Search: Fn(&Clock) -> Option<Decision> + Clone + Send + 'static {}

impl<F: Fn(&Clock) -> Option<Decision> + Clone + Send + 'static> Search for F {}

#[derive(Clone)]
pub struct EnginePool {
    /// The shortest limit first, and then the lane of the pool's own threads.
    lanes: Arc<[Lane; SHORT_THINKS.len() + 1]>,
}

/// Threads for searches that get at most this long. First come, first served.
struct Lane {
    threads: Arc<Semaphore>,
    limit: Duration,
}

impl EnginePool {
    /// No move takes more than `longest_think`, whatever an agent's settings ask for.
    pub fn new(threads: usize, longest_think: Duration) -> Self {
        let [shortest, short] = SHORT_THINKS.map(|limit| Lane::new(1, limit));
        Self { lanes: Arc::new([shortest, short, Lane::new(threads, longest_think)]) }
    }

    /// For an agent that remembers its searches, and so must make each one once.
    pub(super) async fn search_once(&self, clock: &Clock, search: impl Search) -> Option<Decision> {
        let [.., lane] = &*self.lanes;
        Some(lane.search(lane.thread().await?, clock, search).await?.0)
    }

    /// Nobody knows beforehand how long a search takes. So on a busy pool it starts in the shortest lane, and starts
    /// again in the next if that cut it short. A quick move then never waits for a slow one.
    pub(super) async fn search_in_lanes(&self, clock: &Clock, search: impl Search) -> Option<Decision> {
        let [first, .., last] = &*self.lanes;
        if let Ok(thread) = Arc::clone(&last.threads).try_acquire_owned() {
            return Some(last.search(thread, clock, search).await?.0);
        }
        let (mut choice, mut is_whole) = first.search(first.thread().await?, clock, search.clone()).await?;
        for lane in &self.lanes[1..] {
            if is_whole {
                break;
            }
            // It plays the move that it has rather than lose on time in a queue.
            let patience = clock.time_left().map_or(Duration::MAX, |left| left / 2);
            let Ok(thread) = timeout(patience, lane.thread()).await else { break };
            (choice, is_whole) = lane.search(thread?, clock, search.clone()).await?;
        }
        Some(choice)
    }
}

impl Lane {
    fn new(threads: usize, limit: Duration) -> Self {
        Self { threads: Arc::new(Semaphore::new(threads)), limit }
    }

    async fn thread(&self) -> Option<OwnedSemaphorePermit> {
        Arc::clone(&self.threads).acquire_owned().await.ok()
    }

    /// Also says whether more time would have been of no use.
    async fn search(
        &self,
        thread: OwnedSemaphorePermit,
        clock: &Clock,
        search: impl Search,
    ) -> Option<(Decision, bool)> {
        let (clock, limit) = (clock.clone(), self.limit);
        let run = move || {
            let (_held_until_the_end, began) = (thread, Instant::now());
            let choice = search(&clock.limited_to(limit))?;
            Some((choice, began.elapsed() < limit || clock.is_time_to_move()))
        };
        tokio::task::spawn_blocking(run).await.ok()?
    }
}
