//! `arena tournament --void`: the teacher's decision that some games do not count.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, ensure};
use arena_results::failure::Code;
use arena_results::report::count;
use arena_results::store::Filter;
use clap::Args;
use serde_json::json;

use super::args::StoreArgs;
use super::stdout::stdout;
use super::tournament::{FOR_PLAYING, entry_called};
use crate::runner::tournament::TournamentFile;

#[derive(Args)]
#[group(id = "voiding", conflicts_with_all = ["check", "only"], conflicts_with_all = FOR_PLAYING)]
pub struct VoidArgs {
    /// Play no games: record that this game does not count. The next run plays it again
    #[arg(long = "void", value_name = "GAME_ID")]
    games: Vec<String>,
    /// The same for all games of this entry
    #[arg(long = "void-entry", value_name = "NAME", allow_hyphen_values = true)]
    entries: Vec<String>,
}

impl VoidArgs {
    pub fn is_given(&self) -> bool {
        !self.games.is_empty() || !self.entries.is_empty()
    }

    /// Voids all that is named, or nothing.
    pub fn run(&self, file: &TournamentFile, store_args: &StoreArgs, as_json: bool) -> Result<()> {
        self.entries.iter().try_for_each(|name| entry_called(file, name, "--void-entry").map(drop))?;
        let (store, event) = (store_args.open_existing()?, file.config(Duration::ZERO).event);
        let games: Vec<_> = self.games.iter().map(|id| id.trim()).collect();
        for id in &games {
            let is_own = store.game(id)?.is_some_and(|game| game.event.as_ref() == Some(&event));
            ensure!(
                is_own,
                Code::NotFound
                    .because(format!("this tournament has no game {id:?} in {}", store_args.db.display()))
            );
        }
        let mut voided = Vec::new();
        store.results(&Filter::of_event(&event), |_, game| {
            let is_named = games.contains(&game.id.as_str())
                || game.players.iter().any(|player| self.entries.contains(player));
            voided.extend((is_named && !game.void).then_some(game.id));
            Ok(())
        })?;
        if !voided.is_empty() {
            store.void(&voided)?;
        }
        let outcome = match voided.len() as u64 {
            _ if as_json => json!({ "event": event, "voided": voided }).to_string(),
            0 => "Nothing has changed: those games are already void, or have not been played.".to_owned(),
            games => format!(
                "Voided {}. To play them again, run the tournament without this flag.",
                count(games, "game")
            ),
        };
        Ok(writeln!(stdout(), "{outcome}")?)
    }
}
