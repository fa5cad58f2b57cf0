//! A player's time limits.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use arena_agents::parse_duration;
use arena_protocol::TimeLeft;
use humantime::format_duration;
use serde::{Deserialize, Serialize};

/// A player's limits. In a running game, `clock` holds what is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub move_time: Option<Duration>,
    pub clock: Option<GameClock>,
}

/// Time for a whole game, written `1m+1s` or `1m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameClock {
    pub remaining: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// How long the next move may take.
    pub fn allowance(self) -> Option<Duration> {
        self.move_time.into_iter().chain(self.clock.map(|clock| clock.remaining)).min()
    }

    /// What is left once `spent` has passed in this move.
    pub fn after(self, spent: Duration) -> TimeLeft {
        let left = |time: Duration| time.saturating_sub(spent).as_millis() as u64;
        TimeLeft {
            time_left_ms: self.allowance().map(left),
            clock_ms: self.clock.map(|clock| left(clock.remaining)),
            increment_ms: self.clock.map(|clock| clock.increment.as_millis() as u64),
        }
    }

    /// Takes time off the clock, with no increment.
    pub fn spend(&mut self, time: Duration) {
        if let Some(clock) = &mut self.clock {
            clock.remaining = clock.remaining.saturating_sub(time);
        }
    }

    /// For a move that was made in time.
    pub fn add_increment(&mut self) {
        if let Some(clock) = &mut self.clock {
            clock.remaining += clock.increment;
        }
    }

    pub fn keep_at_most(&mut self, time: Duration) {
        if let Some(clock) = &mut self.clock {
            clock.remaining = clock.remaining.min(time);
        }
    }
}

/// Reads a time limit, which cannot be zero.
pub fn parse_limit(text: &str) -> Result<Duration, String> {
    Some(parse_duration(text)?)
        .filter(|limit| !limit.is_zero())
        .ok_or("a time limit must be more than zero".to_owned())
}

impl FromStr for GameClock {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (remaining, increment) = text.split_once('+').unwrap_or((text, "0"));
        Ok(Self { remaining: parse_limit(remaining)?, increment: parse_duration(increment)? })
    }
}

/// Such as `5s a move, 1m+1s a game`.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [
            self.move_time.map(|time| format!("{} a move", written(time))),
            self.clock.map(|clock| format!("{clock} a game")),
        ];
        let limits: Vec<_> = limits.into_iter().flatten().collect();
        f.write_str(&if limits.is_empty() { "none".to_owned() } else { limits.join(", ") })
    }
}

impl fmt::Display for GameClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", written(self.remaining), written(self.increment))
    }
}

/// A duration as one word that a flag takes back.
pub fn written(time: Duration) -> String {
    format_duration(time).to_string().replace(' ', "")
}
