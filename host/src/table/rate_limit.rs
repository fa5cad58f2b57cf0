use std::time::{Duration, Instant};

/// Lets something happen in a burst of [`Self::BURST`], and then once a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimit {
    /// When all that has been spent will have been earned back.
    full_at: Option<Instant>,
}

impl RateLimit {
    pub const BURST: u32 = 20;
    const COST: Duration = Duration::from_secs(1);

    /// Whether there was any left to spend.
    pub fn spend(&mut self, now: Instant) -> bool {
        let full_at = self.full_at.map_or(now, |time| time.max(now)) + Self::COST;
        let is_within = full_at <= now + Self::COST * Self::BURST;
        if is_within {
            self.full_at = Some(full_at);
        }
        is_within
    }
}
