//! The `arena` command. docs/architecture.md says how these modules stand to one another.

// These panic on a closed pipe or a full disk.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

mod analysis;
mod background;
mod cli;
mod event;
mod formats;
#[cfg(test)]
mod fuzz;
mod ids;
mod leaderboard;
mod lobby;
mod platform;
mod record;
mod referee;
mod report;
mod runner;
mod stats;
mod store;
mod table;
mod time;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
