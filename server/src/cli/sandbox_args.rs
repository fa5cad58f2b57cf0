//! The flags with which `match` and `rate` confine their agents, as a tournament file's keys do.

use std::path::PathBuf;

use anyhow::{Context, Result};
use arena_results::limits::{AgentLimits, SandboxPlan};
use clap::Args;

use crate::runner::limit_values;

#[derive(Args)]
pub struct SandboxArgs {
    /// Run each agent in a sandbox, with a copy of its folder, or else of the files that its command names
    #[arg(long)]
    sandbox: bool,
    /// A file or folder that the agents may also read. You can repeat this flag
    #[arg(long, value_name = "PATH", requires = "sandbox")]
    expose: Vec<PathBuf>,
    /// How many CPU cores each agent gets
    #[arg(long, value_name = "N", requires = "sandbox", value_parser = limit_values::cpus)]
    cpus: Option<usize>,
    /// With false, an agent is paused whenever it is not its turn [default: true]
    #[arg(long, value_name = "true|false", hide_possible_values = true, requires = "sandbox")]
    ponder: Option<bool>,
    /// The most processes and threads of each agent
    #[arg(long, value_name = "N", requires = "sandbox", value_parser = limit_values::processes)]
    processes: Option<u64>,
    /// The most that each agent can write, such as 256MiB
    #[arg(long, value_name = "SIZE", requires = "sandbox", value_parser = limit_values::disk)]
    disk: Option<u64>,
    /// The most memory for each process
    #[arg(long, value_name = "SIZE", requires = "sandbox", value_parser = limit_values::memory)]
    memory: Option<u64>,
    /// The most memory for all the processes of an agent together
    #[arg(long, value_name = "SIZE", requires = "sandbox", value_parser = limit_values::memory)]
    total_memory: Option<u64>,
    /// Let an agent's games write to the same files. Otherwise, limits keep them apart
    #[arg(long, requires = "sandbox", conflicts_with = "disk")]
    share_files: bool,
}

impl SandboxArgs {
    pub fn plan(&self) -> Result<Option<SandboxPlan>> {
        let Self { cpus, processes, disk, memory, total_memory, share_files, .. } = *self;
        let no_ponder = self.ponder == Some(false);
        let limits = AgentLimits { cpus, no_ponder, processes, disk, total_memory, share_files };
        let expose = self.expose.iter().map(|path| {
            let full = std::path::absolute(path)?;
            full.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8", full.display()))
        });
        let expose = expose.collect::<Result<_>>()?;
        Ok(self.sandbox.then_some(SandboxPlan { limits, memory, expose }))
    }
}
