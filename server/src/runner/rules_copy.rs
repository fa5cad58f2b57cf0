//! A copy of a game's Python file, alone in a folder, from which launched agents import it.

use std::cell::OnceCell;
use std::io;
use std::path::PathBuf;

use arena_host::rules::Step;
use tempfile::TempDir;

#[derive(Default)]
pub struct RulesCopy(OnceCell<TempDir>);

impl RulesCopy {
    /// The path of the copy, which is made the first time; `None` if the game is not in a Python file.
    pub fn path(&self, game: &dyn Step) -> io::Result<Option<PathBuf>> {
        let Some((name, code)) = game.rules_file() else { return Ok(None) };
        if self.0.get().is_none() {
            let folder = TempDir::with_prefix("arena-rules-")?;
            std::fs::write(folder.path().join(name), code)?;
            let _ = self.0.set(folder);
        }
        Ok(self.0.get().map(|folder| folder.path().join(name)))
    }
}
