//! Plays uniformly random games to their end. `bench/playouts.py` times it beside OpenSpiel.

use anyhow::{Context, Result};
use arena_games::{AnyGame, Game, GameKind, Options, Outcome, Visitor};
use clap::Parser;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Serialize;

/// Plays random games from the start, and prints their totals as JSON
#[derive(Parser)]
struct Args {
    game: GameKind,
    /// How many games
    playouts: u64,
    /// The game's options, as JSON
    #[arg(long, default_value = "{}")]
    options: String,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Default, Serialize)]
struct Totals {
    moves: u64,
    first_mover_wins: u64,
}

struct Playouts {
    start: AnyGame,
    count: u64,
    rng: Xoshiro256PlusPlus,
}

impl Visitor for Playouts {
    type Output = Totals;

    fn visit<G: Game>(mut self) -> Totals {
        let start: &G = self.start.position().expect("the game visited is the start's");
        let mut totals = Totals::default();
        for _ in 0..self.count {
            let mut position = start.clone();
            while let Some(mv) = position.random_move(&mut self.rng) {
                position.play_unchecked(mv);
                totals.moves += 1;
            }
            totals.first_mover_wins += u64::from(position.outcome() == Some(Outcome::Win(start.turn())));
        }
        totals
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let options: Options = serde_json::from_str(&args.options).context("--options must be a JSON object")?;
    let start = AnyGame::new(args.game, &options)?;
    let rng = Xoshiro256PlusPlus::seed_from_u64(args.seed);
    let totals = args.game.visit(Playouts { start, count: args.playouts, rng });
    println!("{}", serde_json::to_string(&totals)?);
    Ok(())
}
