//! The `arena` command. docs/architecture.md says how these modules stand to one another.

// These panic on a closed pipe or a full disk.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

mod cli;
mod collect;
#[cfg(test)]
mod fuzz;
mod league;
mod runner;

fn main() -> std::process::ExitCode {
    cli::main()
}
