use std::io::Write;

use anyhow::Result;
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
        let start = self.game.start()?;
        let position =
            start.after_moves(&self.position).map_err(|error| usage(format!("in --position, {error}")))?;
        let count = position.perft(self.depth)?;
        let report = if self.json {
            json!({ "game": start.game(), "depth": self.depth, "count": count })
        } else {
            json!(count)
        };
        Ok(writeln!(stdout(), "{report}")?)
    }
}
