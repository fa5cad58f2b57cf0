//! The algorithms behind the built-in agents.

pub(crate) mod connect_four;
pub(crate) mod cpu;
mod crew;
mod exhaustive;
mod go;
mod hybrid;
mod mcts;
mod meter;
mod minimax;
pub(crate) mod othello;
mod proof;
mod simple;
mod strongest;
mod tactics;
mod transpositions;
mod tree;
pub(crate) mod ultimate;
mod value;
mod weakest_group;

pub(crate) use exhaustive::Exhaustive;
pub(crate) use go::GoEngine;
pub(crate) use hybrid::Hybrid;
pub use mcts::Mcts;
pub(crate) use mcts::playout;
pub(crate) use minimax::Minimax;
pub(crate) use proof::solver;
pub(crate) use simple::{Careless, Greedy, Random};
pub(crate) use strongest::{Engine, Finding, Strongest, Value};
pub(crate) use weakest_group::WeakestGroup;
