//! The two hidden commands with which the arena enforces an agent's limits.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use arena_host::platform::limits;
use arena_results::limits::AgentLimits;
use clap::Args;

use crate::runner::HELD_BACK;

/// Run a sandbox, and watch what it uses. The arena starts this itself
#[derive(Args)]
#[command(hide = true)]
pub struct Supervise {
    #[arg(value_parser = parse_limits)]
    limits: AgentLimits,
    scratch: PathBuf,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Supervise {
    pub fn run(self) -> Result<()> {
        std::process::exit(limits::supervise(&self.limits, &self.scratch, &self.command)?.into())
    }
}

/// Become an agent that has limits. The arena starts this itself
#[derive(Args)]
#[command(hide = true)]
pub struct Restrict {
    #[arg(value_parser = parse_limits)]
    limits: AgentLimits,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Restrict {
    /// No other thread may have been started.
    pub fn run(self) -> Result<()> {
        limits::restrict(&self.limits)?;
        let mut agent = std::process::Command::new(&self.command[0]);
        agent.args(&self.command[1..]);
        for (name, value) in std::env::vars_os() {
            if let Some(own_name) = name.to_str().and_then(|name| name.strip_prefix(HELD_BACK)) {
                agent.env(own_name, value).env_remove(&name);
            }
        }
        #[cfg(unix)]
        let outcome = Err(std::os::unix::process::CommandExt::exec(&mut agent));
        #[cfg(not(unix))]
        let outcome = agent.status().map(drop);
        outcome.with_context(|| format!("cannot run {} in the sandbox", self.command[0].display()))
    }
}

fn parse_limits(json: &str) -> serde_json::Result<AgentLimits> {
    serde_json::from_str(json)
}
