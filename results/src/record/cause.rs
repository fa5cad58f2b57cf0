use serde::{Deserialize, Serialize};

/// What is known of a forfeit or an abort beyond its `reason`. A report's advice follows from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// It sent a message that is not JSON.
    NotJson,
    /// Its move had the fields of another game.
    OtherGame,
    /// Its `[x,y]` was illegal, and `[y,x]` was legal.
    SwappedCoordinates,
    /// A GTP engine refused a command, or its answer was not a move.
    GtpFailure,
    /// It exited with status 0.
    NormalExit,
    /// It did answer, but after the deadline. Only a check waits to find that out.
    LateAnswer,
    /// It ran out of time, of which it spent a fifth or more waiting for a CPU.
    WaitedForCpu,
    /// It used the CPU while it was paused.
    RanWhilePaused,
    /// The game was aborted, since its rules went wrong.
    RulesFailed,
    /// One that a later version has added.
    #[serde(other)]
    Unknown,
}
