//! Only Linux has the sandbox, so elsewhere the arena refuses an agent's limits before it needs any of this.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};
use arena_results::limits::AgentLimits;

pub fn supervise(_: &AgentLimits, _: &Path, _: &[OsString]) -> Result<u8> {
    bail!("the limits need Linux")
}

pub fn restrict(_: &AgentLimits) -> Result<()> {
    bail!("the limits need Linux")
}

pub fn is_root() -> bool {
    false
}

pub fn give_to_agent(_: &Path) -> std::io::Result<()> {
    Ok(())
}

pub fn usable_cores() -> Vec<usize> {
    Vec::new()
}

pub fn physical_core(core: usize) -> String {
    core.to_string()
}

pub fn pin_at_start(_: &mut tokio::process::Command, _: &[usize]) {}

pub fn pin(_: u32, _: &[usize]) {}

pub fn open_files(_: &Path) {}

pub fn disk_of(_: &Path) -> u64 {
    0
}

pub fn free_disk(_: &Path) -> Option<u64> {
    None
}
