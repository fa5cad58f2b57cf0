//! Notices when the runner itself has not been running, as when a laptop sleeps or the run is suspended. An agent's
//! time then passed through no fault of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio_util::task::AbortOnDropHandle;

const BEAT: Duration = Duration::from_millis(50);

/// A gap between two beats that is longer than a busy machine explains.
const STALL: Duration = Duration::from_millis(300);

pub struct Stalls {
    pulse: Arc<Mutex<Pulse>>,
    _heart: AbortOnDropHandle<()>,
}

struct Pulse {
    last_beat: Instant,
    last_stall_end: Option<Instant>,
}

/// Beats, and so notes a stall that has just ended.
fn beat(pulse: &Mutex<Pulse>) -> MutexGuard<'_, Pulse> {
    let (mut pulse, now) = (pulse.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
    if now - std::mem::replace(&mut pulse.last_beat, now) > STALL {
        pulse.last_stall_end = Some(now);
    }
    pulse
}

impl Stalls {
    pub fn watch() -> Self {
        let pulse = Arc::new(Mutex::new(Pulse { last_beat: Instant::now(), last_stall_end: None }));
        let shared = Arc::clone(&pulse);
        let heart = tokio::spawn(async move {
            loop {
                tokio::time::sleep(BEAT).await;
                drop(beat(&shared));
            }
        });
        Self { pulse, _heart: AbortOnDropHandle::new(heart) }
    }

    pub fn any_since(&self, time: Instant) -> bool {
        beat(&self.pulse).last_stall_end.is_some_and(|end| end > time)
    }
}
