use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use arena_games::GameKind;
use arena_host::platform::quote;
use arena_results::report::python_file;
use clap::Args;

use crate::cli::stdout::stdout;
use crate::cli::usage;

const GAME_TEMPLATE: &str = include_str!("../../../templates/game.py");
const TEMPLATE_CLASS: &str = "MyGame";

/// Those that a game might be named after. Loading a file refuses all the others too, but by then it would be in the way.
const PYTHON_MODULES: &str =
    "array calendar code copy math numbers queue random secrets select signal string time token turtle";

const MAX_NAME_CHARS: usize = 64;

/// Write a small game that works, for you to change into your own
#[derive(Args)]
pub struct NewGame {
    /// The game's name, such as ataxx. The file is then ataxx.py
    name: String,
}

impl NewGame {
    pub fn run(self) -> Result<()> {
        let (path, class) = file_and_class(self.name.trim())?;
        let mut file = match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{} exists already, and has not been changed", path.display())
            }
            file => file.with_context(|| format!("cannot write {}", path.display()))?,
        };
        file.write_all(GAME_TEMPLATE.replace(TEMPLATE_CLASS, &class).as_bytes())?;
        let path = quote(&path.to_string_lossy());
        Ok(write!(
            stdout(),
            "Wrote {path}. It is a small game that works; change it into yours. After each change:

  arena check-game {path}      finds faults in the rules
  arena serve --game {path}    lets you play it in the browser

The guide is docs/writing-a-game.md.
"
        )?)
    }
}

/// The file has a name that Python can import.
fn file_and_class(name: &str) -> Result<(PathBuf, String)> {
    let given = python_file(name).map_or(PathBuf::from(name), |file| file.with_extension(""));
    let own = given.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<_> = own.split([' ', '-', '_']).filter(|word| !word.is_empty()).collect();
    let is_plain = words.concat().chars().all(|c| c.is_ascii_alphanumeric()) && own.len() <= MAX_NAME_CHARS;
    if !is_plain || !own.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Err(usage(format!(
            "a game's name has up to {MAX_NAME_CHARS} letters from a to z, digits and hyphens, and begins with a letter"
        )));
    }
    if let Ok(kind) = own.parse::<GameKind>() {
        return Err(usage(format!(
            "{own} is a name of the native game {kind}. Choose another, such as my-{own}"
        )));
    }
    if PYTHON_MODULES.split(' ').any(|module| words == [module]) {
        return Err(usage(format!(
            "Python has a module {own}, which {own}.py would hide. Choose another name, such as my-{own}"
        )));
    }
    let class: String = words.iter().map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    // The class cannot have the name of its base class, or of one of Python's constants.
    let class = if ["Game", "None", "True", "False"].contains(&class.as_str()) {
        format!("My{class}")
    } else {
        class
    };
    Ok((given.parent().unwrap_or(Path::new("")).join(words.join("_") + ".py"), class))
}
