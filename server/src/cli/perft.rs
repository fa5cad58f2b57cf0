use std::fmt::Display;
use std::io::Write;

use anyhow::{Context, Result};
use arena_games::{AnyGame, Game, Visitor, perft};
use clap::Args;
use serde_json::json;

use super::args::GameArgs;
use super::stdout::stdout;
use super::usage;

/// Count the move sequences of a given length, so that you can check your move generator
#[derive(Args)]
#[command(after_help = "Example: arena perft 8 --game connect4")]
pub struct Perft {
    /// The number of moves. A forced pass counts as a move
    depth: u32,
    #[command(flatten)]
    game: GameArgs,
    /// Count from the position after these moves
    #[arg(
        long,
        value_name = "MOVES",
        allow_hyphen_values = true,
        default_value = "",
        hide_default_value = true
    )]
    position: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self) -> Result<()> {
        let (start, in_position) =
            (self.game.start()?, |error: &dyn Display| usage(format!("in --position, {error}")));
        let count = match start.native().cloned() {
            Some(mut game) => {
                game.play_text(&self.position).map_err(|error| in_position(&error))?;
                game.kind().visit(Count(&game, self.depth))
            }
            None => {
                let position = start.after_opening(&self.position).map_err(|error| in_position(&error))?;
                position.loaded().context("this game has no perft")?.perft(self.depth)?
            }
        };
        let report = if self.json {
            json!({ "game": start.game(), "depth": self.depth, "count": count })
        } else {
            json!(count)
        };
        Ok(writeln!(stdout(), "{report}")?)
    }
}

struct Count<'a>(&'a AnyGame, u32);

impl Visitor for Count<'_> {
    type Output = u64;

    fn visit<G: Game>(self) -> u64 {
        self.0.position::<G>().map_or(0, |position| perft(position, self.1))
    }
}
