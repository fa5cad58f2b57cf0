//! The time by which games are judged. It stands still while the arena itself is not running, as when it is suspended,
//! since no agent can be heard then.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How often the time is read at the least, while the arena runs.
const BEAT: Duration = Duration::from_millis(50);

/// A gap between two readings that is longer than a busy machine explains. Only one beat of it counts.
const STALL: Duration = Duration::from_millis(200);

static STALLS: Mutex<Stalls> = Mutex::new(Stalls { last_reading: None, skipped: Duration::ZERO, last: None });

struct Stalls {
    /// `None` until [`watch_for_stalls`] runs.
    last_reading: Option<Instant>,
    skipped: Duration,
    /// When the last one ended.
    last: Option<Instant>,
}

/// Must run beside the games.
pub async fn watch_for_stalls() {
    STALLS.lock().unwrap_or_else(PoisonError::into_inner).last_reading = Some(Instant::now());
    loop {
        tokio::time::sleep(BEAT).await;
        now();
    }
}

pub fn now() -> Instant {
    let mut stalls = STALLS.lock().unwrap_or_else(PoisonError::into_inner);
    // The runtime's clock is one that the simulation can move.
    let real = tokio::time::Instant::now().into_std();
    if let Some(gap) = stalls.last_reading.as_mut().map(|last| real - std::mem::replace(last, real))
        && gap > STALL
    {
        stalls.skipped += gap - BEAT;
        stalls.last = Some(real - stalls.skipped);
    }
    real - stalls.skipped
}

pub fn has_stalled_since(time: Instant) -> bool {
    STALLS.lock().unwrap_or_else(PoisonError::into_inner).last.is_some_and(|stall| stall > time)
}

/// When a timer must ring for this time. After a further stall, it rings too early.
pub fn for_timer(time: Instant) -> tokio::time::Instant {
    (time + STALLS.lock().unwrap_or_else(PoisonError::into_inner).skipped).into()
}
