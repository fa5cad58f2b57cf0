//! The simplest agent: any sensible move, in any game.

use std::process::ExitCode;

use arena_agents::games::Game;
use arena_agents::{Choice, Generalist, Join, NamedChoice, NamedTurn, Turn, candidate_moves};
use clap::Parser;
use rand::seq::IndexedRandom;

/// Plays random moves in a Board Arena
#[derive(Parser)]
#[command(name = "random-agent", version)]
struct Random {
    #[command(flatten)]
    join: Join,
}

impl Generalist for &Random {
    fn choose<G: Game>(&mut self, turn: &Turn<G>) -> Choice {
        let moves = candidate_moves(turn.position);
        Choice::from(*moves.choose(&mut rand::rng()).expect("a turn always has a move"))
    }

    fn choose_named(&mut self, turn: &NamedTurn) -> Option<NamedChoice> {
        turn.position.action_names().choose(&mut rand::rng()).cloned().map(NamedChoice::Play)
    }
}

fn main() -> ExitCode {
    let agent = Random::parse();
    arena_agents::run_any(&agent, &agent.join)
}
