//! The `arena` command. docs/architecture.md says how these modules stand to one another.

// These panic on a closed pipe or a full disk.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

mod background;
mod cli;
mod connection;
#[cfg(test)]
mod fuzz;
mod lobby;
mod platform;
mod referee;
mod rules;
mod runner;
mod table;
mod time;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
