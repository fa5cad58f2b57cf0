use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use arena_games::GameKind;
use arena_host::platform::quote;
use arena_host::rules::BuiltInAgent;
use arena_results::report::python_file;
use clap::Args;
use toml::Value;

use super::agent::write_all;
use super::kit::KitFile;
use crate::cli::args::GameArgs;
use crate::cli::stdout::stdout;
use crate::collect::ROSTER;
use crate::runner::SECRET_SEEDS;
use crate::runner::tournament::EMPTY_ROSTER;

const TEMPLATE: &str = include_str!("../../../templates/class.toml");

const LEAGUE: &str = "
# For `arena league class.toml`: see docs/league.md.
# [league]
# deadline = 2030-03-01T23:59:00Z
# pseudonyms = true
";

/// Write the files for grading a class and for its final, with the sandbox and all limits on
#[derive(Args)]
pub struct NewClass {
    /// The folder to write them in. No file that is there already is changed
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    game: GameArgs,
}

impl NewClass {
    pub fn run(self) -> Result<()> {
        let start = self.game.start()?;
        let game = self.game_keys()?;
        let seed = || {
            format!(
                "seed = {} # keep it secret, since it decides the openings",
                rand::random_range(SECRET_SEEDS)
            )
        };
        let file = |top: String| TEMPLATE.replace("{top}", &top);
        // Two classes may share a database.
        let id = format!("class-{:04x}", rand::random::<u16>());
        let is_solo = start.game().is_solo();
        let format =
            if is_solo { "" } else { "format = \"panel\" # each team plays the staff's agents below\n" };
        let can_play = |level: &&&str| !is_solo && BuiltInAgent::new(&*start, level, 0).is_ok();
        let staff = ["random", "easy"].iter().filter(can_play).map(|level| {
            format!("\n[[agents]]\nname = \"staff-{level}\"\nbuiltin = \"{level}\"\npanel = true\n")
        });
        let class = file(format!("id = \"{id}\"\n{game}{format}games = 20 # for each pairing\n{}", seed()));
        let mut files = vec![KitFile::new("class.toml", "", class + &staff.collect::<String>() + LEAGUE)];
        if !is_solo {
            let top = format!(
                "title = \"The final\"\n{game}format = \"knockout\"\nseeding = \"{id}\"\ntop = 8\ngames = 2 # for each tie\n{}",
                seed()
            );
            files.push(KitFile::new("final.toml", "", file(top)));
        }
        if !self.dir.join(ROSTER).exists() {
            files.push(KitFile::new(ROSTER, "", EMPTY_ROSTER));
        }
        write_all(&self.dir, &files)?;

        let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
        let dir = quote(&self.dir.to_string_lossy());
        let change_folder = if self.dir == Path::new(".") { String::new() } else { format!("  cd {dir}\n") };
        Ok(write!(
            stdout(),
            "Wrote {} for {}. The next steps are:

{change_folder}  arena collect SUBMISSIONS.zip
  arena tournament class.toml --check
  arena tournament class.toml
  arena report last --html

The guide is docs/running-a-class.md.
",
            names.join(", "),
            start.game().title()
        )?)
    }

    fn game_keys(&self) -> Result<String> {
        let named = self.game.named.as_deref().unwrap_or(GameKind::default().name());
        // A tournament file's paths begin at its own folder.
        let game = match python_file(named).filter(|_| self.dir != Path::new(".")) {
            Some(file) => std::path::absolute(file)?.to_string_lossy().into_owned(),
            None => named.to_owned(),
        };
        let mut keys = format!("game = {}\n", Value::from(game));
        if !self.game.options.is_empty() {
            let options: serde_json::Map<_, _> = self.game.options.iter().cloned().collect();
            keys += &format!("options = {}\n", Value::try_from(options)?);
        }
        Ok(keys)
    }
}
