use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use arena_protocol::TimeLeft;

/// A game's clock is spread as if this many moves were always still to come.
const MOVES_AHEAD: u32 = 25;

/// Kept back from a limit for the way to the referee, beside a quarter of the limit.
const MARGIN: Duration = Duration::from_millis(10);

/// The time that an agent has for one move. The default has no limit.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    deadline: Option<Instant>,
    time_to_move: Option<Instant>,
    stopped: Arc<AtomicBool>,
}

impl Clock {
    /// Starts now, with the time that a `state` message gives.
    #[doc(hidden)]
    pub fn start(time: TimeLeft) -> Self {
        let now = Instant::now();
        let limit = time.time_left_ms.map(Duration::from_millis);
        let increment = Duration::from_millis(time.increment_ms.unwrap_or(0));
        let share = time.clock_ms.map(|clock| Duration::from_millis(clock) / MOVES_AHEAD + increment / 4 * 3);
        let safe = limit.map(|limit| (limit / 4 * 3).saturating_sub(MARGIN));
        Self {
            deadline: limit.and_then(|limit| now.checked_add(limit)),
            time_to_move: safe.into_iter().chain(share).min().and_then(|budget| now.checked_add(budget)),
            stopped: Arc::default(),
        }
    }

    /// The same clock, on which it is time to move after `time` at the latest.
    #[must_use]
    pub fn limited_to(&self, time: Duration) -> Self {
        let time_to_move = self.time_to_move.into_iter().chain(Instant::now().checked_add(time)).min();
        Self { time_to_move, ..self.clone() }
    }

    /// How long until the agent forfeits; `None` where there is no limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether a search should end now: this move has had its share of the time, with a margin for the network.
    pub fn is_time_to_move(&self) -> bool {
        self.stopped.load(Ordering::Relaxed) || self.time_to_move.is_some_and(|time| Instant::now() >= time)
    }

    /// How long until it is time to move; `None` where there is no limit.
    #[doc(hidden)]
    pub fn time_to_think(&self) -> Option<Duration> {
        self.time_to_move.map(|time| time.saturating_duration_since(Instant::now()))
    }

    #[doc(hidden)]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// Makes it time to move, on every clone of this clock.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}
