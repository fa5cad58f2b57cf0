//! Makes `agents/src/engines/othello/weights.bin`.

use std::process::ExitCode;

use arena_agents::OthelloTraining;
use clap::Parser;

fn main() -> ExitCode {
    let training = OthelloTraining::parse();
    for (round, (weights, error)) in (1..).zip(training.rounds()) {
        if let Err(cause) = std::fs::write(&training.out, weights) {
            eprintln!("error: cannot write {}: {cause}", training.out.display());
            return ExitCode::FAILURE;
        }
        eprintln!("round {round}: new positions were missed by {error:.2} discs");
    }
    ExitCode::SUCCESS
}
