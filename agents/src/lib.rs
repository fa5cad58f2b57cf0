//! Write a Board Arena agent in Rust. An agent is one method, and the position that it is given knows the
//! rules.
//!
//! ```no_run
//! use arena_agents::games::othello::Othello;
//! use arena_agents::games::Game;
//! use arena_agents::{Agent, Choice, Join, Turn};
//!
//! /// Leaves the opponent as few moves as it can.
//! struct Cramp;
//!
//! impl Agent<Othello> for Cramp {
//!     fn choose(&mut self, turn: &Turn<Othello>) -> Choice {
//!         let replies = |mv: &_| turn.position.after(*mv).legal_moves().count();
//!         turn.position.legal_moves().min_by_key(replies).expect("it is our turn").into()
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     arena_agents::run(Cramp, &Join::from_args())
//! }
//! ```

mod agent;
mod analysis;
mod built_in;
mod client;
mod clock;
mod effort;
mod engines;
mod flag_values;
mod knowledge;
mod lineup;
mod loaded_search;
mod openings;
mod settings;
mod solution;
mod solver;

pub use agent::{Agent, Choice, Generalist, Info, Turn};
#[doc(hidden)]
pub use agent::{NamedChoice, NamedTurn};
#[doc(hidden)]
pub use analysis::{Analyst, Appraisal};
pub use arena_games as games;
pub use built_in::{BuiltIn, BuiltInError};
pub use client::{Join, run, run_any};
pub use clock::Clock;
pub use effort::Effort;
pub use engines::Mcts;
#[cfg(feature = "train")]
#[doc(hidden)]
pub use engines::othello::training::OthelloTraining;
pub use flag_values::{parse_duration, parse_option};
pub use knowledge::{candidate_moves, evaluate};
#[doc(hidden)]
pub use loaded_search::{Search, SearchPlan};
#[doc(hidden)]
pub use openings::{OpeningSupply, openings};
pub use solution::Solution;
pub use solver::Solver;

/// A named generator, so that a seed gives the same games on every machine and in every version.
type Rng = rand::rngs::Xoshiro256PlusPlus;
