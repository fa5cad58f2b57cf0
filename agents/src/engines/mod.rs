//! The algorithms behind the built-in agents.

mod mcts;
mod minimax;
mod simple;
mod tactics;
mod transpositions;
mod value;
mod weakest_group;

pub use mcts::Mcts;
pub(crate) use minimax::Minimax;
pub(crate) use simple::{Greedy, Random};
pub(crate) use weakest_group::WeakestGroup;
