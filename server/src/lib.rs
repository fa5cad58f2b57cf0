//! The inside of the `arena` command. Nothing here is for other programs, and any release may change it.
//!
//! docs/architecture.md says how these modules stand to one another.

#![doc(hidden)]
// These panic on a closed pipe or a full disk.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

mod cli;
mod collect;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod league;
mod runner;

pub use self::cli::main;
