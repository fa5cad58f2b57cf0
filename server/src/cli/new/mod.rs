//! `arena new`: files to start from.

mod agent;
mod class;
mod game;
mod kit;
mod league_kits;
mod readme;

use anyhow::Result;
use clap::{Args, Subcommand};

pub use self::league_kits::league_kits;

/// Write an agent, a game or a class's files to start from
#[derive(Args)]
#[command(after_help = "Examples:
  arena new agent
  arena new agent my_bot --game connect4 --lang java
  arena new game ataxx
  arena new class --game connect4")]
pub struct New {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    Agent(agent::NewAgent),
    Game(game::NewGame),
    Class(class::NewClass),
}

impl New {
    pub fn run(self) -> Result<()> {
        match self.what {
            What::Agent(agent) => agent.run(),
            What::Game(game) => game.run(),
            What::Class(class) => class.run(),
        }
    }
}
