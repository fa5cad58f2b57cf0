use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

/// Run an agent inside a sandbox, and carry its connection out. The arena starts this itself
#[derive(Args)]
#[command(hide = true)]
pub struct Relay {
    socket: PathBuf,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Relay {
    pub fn run(self) -> Result<()> {
        let status = crate::runner::relay(&self.socket, &self.command);
        std::process::exit(
            status
                .with_context(|| format!("cannot run {} in the sandbox", self.command[0].display()))?
                .into(),
        )
    }
}
