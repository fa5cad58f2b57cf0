//! `arena new`: files to start from.

mod agent;
mod game;
mod kit;
mod readme;

use anyhow::Result;
use clap::{Args, Subcommand};

/// Write an agent or a game to start from
#[derive(Args)]
#[command(after_help = "Examples:
  arena new agent
  arena new agent my_bot --game connect4 --lang java
  arena new game ataxx")]
pub struct New {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    Agent(agent::NewAgent),
    Game(game::NewGame),
}

impl New {
    pub fn run(self) -> Result<()> {
        match self.what {
            What::Agent(agent) => agent.run(),
            What::Game(game) => game.run(),
        }
    }
}
