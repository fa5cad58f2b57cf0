//! How a player loses a game without playing it out. A record's `reason`, `cause` and `detail` are all made from this.

use std::time::Duration;

use arena_games::{Score, Seat};
use arena_protocol::{Reason, Verdict};
use arena_results::record::{Cause, winner_by};
use humantime::format_duration;

use crate::platform::Exit;
use crate::rules::Mistake;

#[derive(Debug)]
pub enum Forfeit {
    Resigned,
    /// It used up this much time.
    Timeout(Duration),
    /// Its last strike. `sent` is the start of the message.
    BadAnswer {
        sent: String,
        mistake: Mistake,
    },
    /// It sent something after which its connection cannot go on. That counts as an answer only if `is_answer`.
    CutOff {
        mistake: Mistake,
        is_answer: bool,
    },
    Left,
    LeftBeforeStart,
    /// It left, and gave this reason.
    Stopped(String),
    /// Its connection ended in this way, and it cannot resume.
    Dropped(&'static str),
    /// Its seat was held for this long.
    NeverCameBack(Duration),
    Exited(Exit),
    /// It used the CPU while it was paused.
    RanWhilePaused,
    /// The search of a built-in agent panicked.
    SearchFailed,
}

/// How a game ended.
#[derive(Clone, Debug)]
pub struct GameResult {
    pub verdict: Verdict,
    pub cause: Option<Cause>,
}

impl GameResult {
    pub fn finished(payoffs: &[Score]) -> Self {
        let winner = winner_by(payoffs);
        Self { verdict: Verdict { winner, reason: Reason::Finished, detail: None }, cause: None }
    }

    pub fn aborted(why: &str) -> Self {
        Self::with_no_winner(Reason::Aborted, why)
    }

    pub fn rules_failed(why: &str) -> Self {
        Self { cause: Some(Cause::RulesFailed), ..Self::aborted(why) }
    }

    pub fn both_crashed() -> Self {
        Self::with_no_winner(Reason::Crash, "both agents were gone before either had answered the other")
    }

    fn with_no_winner(reason: Reason, detail: &str) -> Self {
        Self { verdict: Verdict { winner: None, reason, detail: Some(detail.to_owned()) }, cause: None }
    }
}

impl Forfeit {
    pub fn result(&self, winner: Option<Seat>) -> GameResult {
        GameResult {
            verdict: Verdict { winner, reason: self.reason(), detail: self.detail() },
            cause: self.cause(),
        }
    }

    fn reason(&self) -> Reason {
        match self {
            Self::Resigned => Reason::Resign,
            Self::Timeout(_) => Reason::Timeout,
            Self::BadAnswer { .. } | Self::CutOff { is_answer: true, .. } | Self::RanWhilePaused => {
                Reason::IllegalMove
            }
            Self::Exited(_) | Self::SearchFailed => Reason::Crash,
            Self::CutOff { .. }
            | Self::Left
            | Self::LeftBeforeStart
            | Self::Stopped(_)
            | Self::Dropped(_)
            | Self::NeverCameBack(_) => Reason::Disconnect,
        }
    }

    fn cause(&self) -> Option<Cause> {
        match self {
            Self::BadAnswer { mistake, .. } | Self::CutOff { mistake, .. } => mistake.cause,
            Self::Exited(exit) => exit.is_success().then_some(Cause::NormalExit),
            Self::RanWhilePaused => Some(Cause::RanWhilePaused),
            _ => None,
        }
    }

    fn detail(&self) -> Option<String> {
        Some(match self {
            Self::Resigned => return None,
            Self::Timeout(time) => {
                format!(
                    "no answer within {}",
                    format_duration(Duration::from_millis(time.as_millis() as u64))
                )
            }
            Self::BadAnswer { sent, mistake } => format!("it sent {sent}: {}", mistake.fault.message),
            Self::CutOff { mistake, .. } => format!("it was disconnected, since {}", mistake.fault.message),
            Self::Left => "it left".to_owned(),
            Self::LeftBeforeStart => "it left before the game began".to_owned(),
            Self::Stopped(reason) => format!("it stopped: {reason}"),
            Self::Dropped(how) => (*how).to_owned(),
            Self::NeverCameBack(time) => {
                format!("it lost its connection, and did not come back within {} s", time.as_secs())
            }
            Self::Exited(exit) => format!("it {exit}"),
            Self::RanWhilePaused => "it used the CPU while it was paused".to_owned(),
            Self::SearchFailed => "its search failed".to_owned(),
        })
    }
}
