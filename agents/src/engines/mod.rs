//! The algorithms behind the built-in agents.

pub(crate) mod cpu;
mod mcts;
mod minimax;
mod simple;
mod strongest;
mod tactics;
mod transpositions;
mod value;
mod weakest_group;

pub use mcts::Mcts;
pub(crate) use minimax::Minimax;
pub(crate) use simple::{Careless, Greedy, Random};
pub(crate) use strongest::{Engine, Finding, Strongest, Value};
pub(crate) use weakest_group::WeakestGroup;
