//! What an agent may use of the machine.

use serde::{Deserialize, Serialize};

/// Each is off by default. An entry's digest contains this as JSON, so a field that is off must never appear there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentLimits {
    /// How many cores it gets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpus: Option<usize>,
    /// `ponder = false`: its processes are paused whenever it is not its turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_ponder: bool,
    /// Threads count too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processes: Option<u64>,
    /// The bytes that it can write.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disk: Option<u64>,
    /// The bytes of all its processes and of what it has written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_memory: Option<u64>,
    /// Whether its games write to the same folders, as they do with no limits.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub share_files: bool,
}

impl AgentLimits {
    pub fn is_off(&self) -> bool {
        *self == Self::default()
    }

    /// The first key that is set, of those that only the sandbox can enforce.
    pub fn key_for_sandbox(&self) -> Option<&'static str> {
        let keys = [
            self.cpus.and(Some("cpus")),
            self.processes.and(Some("processes")),
            self.disk.and(Some("disk")),
            self.total_memory.and(Some("total_memory")),
        ];
        keys.into_iter().flatten().next()
    }
}

/// The sandbox of every agent in a match or a rating.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SandboxPlan {
    pub limits: AgentLimits,
    /// In bytes, for each process.
    pub memory: Option<u64>,
    /// Absolute paths.
    pub expose: Vec<String>,
}
