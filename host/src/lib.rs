//! Hosts games: the ports, the lobby, the tables, the referee and the rules. It is for the `arena` program alone.
//! docs/architecture.md says how these modules stand to one another.

#![doc(hidden)]
// These panic on a closed pipe or a full disk.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

mod background;
pub mod connection;
pub mod direct;
pub mod installation;
pub mod lobby;
pub mod platform;
pub mod process;
pub mod referee;
pub mod rules;
pub mod runtime;
pub mod table;
pub mod time;
pub mod web;
