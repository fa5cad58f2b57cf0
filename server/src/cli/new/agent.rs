use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_host::platform::quote;
use clap::Args;

use super::kit::{Kit, KitFile, Language};
use super::readme::{commands, readme};
use crate::cli::args::GameArgs;
use crate::cli::stdout::stdout;
use crate::cli::usage;
use crate::runner::folder_name;

/// Write a folder with an agent that works, for you to improve
#[derive(Args)]
pub struct NewAgent {
    /// The folder to write it in. No file that is there already is changed
    #[arg(default_value = "my_agent")]
    dir: PathBuf,
    #[command(flatten)]
    game: GameArgs,
    /// The agent's language
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    lang: Language,
}

impl NewAgent {
    pub fn run(self) -> Result<()> {
        let kit = Kit {
            language: self.lang,
            start: self.game.start()?,
            options: self.game.options.iter().cloned().collect(),
        };
        let mut files = kit.files();
        files.push(KitFile::new("README.md", "", readme(&kit, &folder_name(&self.dir), &files)));
        if let Some((name, code)) = kit.rules_file() {
            if files.iter().any(|file| file.name.eq_ignore_ascii_case(&name)) {
                return Err(usage(format!("the agent has its own {name}, so rename the game's file")));
            }
            // The game may have been written in this very folder.
            if !fs::read(self.dir.join(&name)).is_ok_and(|there| there == code) {
                files.push(KitFile::new(&name, "", code));
            }
        }
        write_all(&self.dir, &files)?;

        let dir = quote(&self.dir.to_string_lossy());
        let change_folder = if self.dir == Path::new(".") { String::new() } else { format!("  cd {dir}\n") };
        Ok(writeln!(
            stdout(),
            "Wrote an agent for {} in {dir}. Its README.md explains these next steps:\n\n{change_folder}  {}",
            kit.start.game().title(),
            commands(&kit).join("\n  ")
        )?)
    }
}

/// Writes all the files or none, and changes none that is there.
pub fn write_all(dir: &Path, files: &[KitFile]) -> Result<()> {
    let paths: Vec<_> = files.iter().map(|file| dir.join(&file.name)).collect();
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    let blocks = |path: &Path| {
        path.ancestors().skip(1).find(|path| exists(path) && !path.is_dir()).map(Path::to_owned)
    };
    let mut in_the_way: Vec<_> = paths
        .iter()
        .filter_map(|path| if exists(path) { Some(path.clone()) } else { blocks(path) })
        .map(|path| path.display().to_string())
        .collect();
    in_the_way.dedup();
    ensure!(
        in_the_way.is_empty(),
        "nothing was written, because of what is there already: {}. Name another folder",
        in_the_way.join(", ")
    );
    let mut made = Vec::new();
    for (path, file) in paths.iter().zip(files) {
        let mut write = || -> io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(dir))?;
            let mut new = File::create_new(path)?;
            made.push(path);
            new.write_all(&file.content)
        };
        if let Err(error) = write() {
            made.iter().for_each(|path| drop(fs::remove_file(path)));
            return Err(error).with_context(|| format!("cannot write {}", path.display()));
        }
    }
    Ok(())
}
