//! The built-in `mcts` as a program of its own.

use std::process::ExitCode;

use arena_agents::{Join, Mcts};
use clap::Parser;

/// Plays in a Board Arena by Monte Carlo tree search
#[derive(Parser)]
#[command(name = "mcts-agent", version)]
struct Args {
    /// How many random games to simulate for each move, if the clock allows
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    playouts: u32,
    /// The random seed, which makes its games repeatable
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    join: Join,
}

fn main() -> ExitCode {
    let args = Args::parse();
    arena_agents::run_any(Mcts::new(args.playouts, args.seed.unwrap_or_else(rand::random)), &args.join)
}
