use std::io::Write;

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use super::stdout::stdout;

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = "Examples:
  arena completions bash > ~/.local/share/bash-completion/completions/arena
  arena completions fish > ~/.config/fish/completions/arena.fish")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator would offer hidden commands too, and it panics where it cannot write.
        let cli = Cli::command();
        let shown = cli.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
        let mut command = clap::Command::new("arena").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "arena", &mut script);
        Ok(stdout().write_all(&script)?)
    }
}
