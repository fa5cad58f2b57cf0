//! Where a loaded game's rules are, and the commands that run them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_games::Options;
use arena_results::ids;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::installation;

/// The games in `board_arena.games`.
pub const SHIPPED: [&str; 8] =
    ["amazons", "battleship", "breakthrough", "hex", "kalah", "leduc-poker", "maze", "wumpus"];

const MAX_FILE_BYTES: u64 = 4 << 20;

/// Starts the library's host, or says what to install. Python would also look for modules in the current folder.
const START_HOST: &str = r#"
import json, sys
sys.path[:] = filter(None, sys.path)
def refuse(text):
    print(json.dumps({"error": text.replace("PYTHON", sys.executable)}))
    sys.exit()
if sys.version_info < (3, 10):
    refuse("it needs Python 3.10 or later, and PYTHON is older. Install a newer one, and name it in ARENA_PYTHON")
try:
    from board_arena._host import main
except ImportError:
    refuse("it needs this version of the Python library board-arena. Run `PYTHON -m pip install ./agents/python` in a clone of the arena, or give that pip the wheels of this release")
main(sys.argv[1])
"#;

pub enum Source {
    Shipped(&'static str),
    OpenSpiel(String),
    /// It is read once, so that every process runs the same rules even if the file changes.
    File {
        path: PathBuf,
        code: Vec<u8>,
    },
    /// Never empty.
    Command(Vec<String>),
}

/// What a process is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Referee,
    Search,
    /// A search at the lowest priority.
    Analysis,
}

impl Source {
    pub fn file(path: PathBuf) -> Result<Self> {
        let mut code = Vec::new();
        let read = File::open(&path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut code));
        let bytes = read.with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(bytes as u64 <= MAX_FILE_BYTES, "a game's file may be at most {} MiB", MAX_FILE_BYTES >> 20);
        Ok(Self::File { path, code })
    }

    /// The command, which runs in `dir`, and its first request.
    pub(super) fn start(&self, role: Role, dir: &Path, options: &Options) -> Result<(Command, Value)> {
        let mut load = json!({ "type": "load", "options": options });
        let mut command = match self {
            Self::Command(words) if role == Role::Referee => {
                let mut command = Command::new(executable(&words[0], dir)?);
                command.args(&words[1..]);
                command
            }
            _ => python_host(role)?,
        };
        match self {
            Self::Shipped(name) => load["shipped"] = json!(name),
            Self::OpenSpiel(name) => load["openspiel"] = json!(name),
            Self::File { path, code } => {
                (load["file"], load["code"]) =
                    (json!(path.to_string_lossy()), json!(BASE64_STANDARD.encode(code)));
            }
            Self::Command(_) if role == Role::Referee => {}
            Self::Command(words) => {
                let program = executable(&words[0], dir)?.to_string_lossy().into_owned();
                load["command"] = json!([&[program], &words[1..]].concat());
            }
        }
        command.current_dir(dir);
        Ok((command, load))
    }

    /// Of a command, and the files that it names. Python's host makes its own digest.
    pub(super) fn digest(&self, dir: &Path) -> Option<String> {
        let Self::Command(words) = self else { return None };
        let part = |word: &String| match Self::file(dir.join(word)) {
            Ok(Self::File { code, .. }) => String::from_utf8_lossy(&code).replace("\r\n", "\n"),
            _ => word.clone(),
        };
        Some(ids::digits(ids::hash(words.iter().map(part).collect::<Vec<_>>()), 16))
    }
}

fn executable(name: &str, dir: &Path) -> Result<PathBuf> {
    if let Some(installed) = installation::program(name)? {
        return Ok(installed);
    }
    which::which_in(name, std::env::var_os("PATH"), dir)
        .or_else(|_| which::which(dir.join(name)))
        .ok()
        .with_context(|| format!("there is no program called {name}"))
}

fn python_host(role: Role) -> Result<Command> {
    let mut command = Command::new(python()?);
    let role = match role {
        Role::Referee => "referee",
        Role::Search => "search",
        Role::Analysis => "analysis",
    };
    // With a fixed seed, a set of strings has the same order in every process.
    command.args(["-c", START_HOST, role]).env("PYTHONHASHSEED", "0").env("PYTHONUTF8", "1");
    Ok(command)
}

fn python() -> Result<PathBuf> {
    if let Some(python) = installation::python()? {
        return Ok(python);
    }
    // On Windows, `python3` is often only a link to the app store.
    let names = if cfg!(windows) { ["python", "py"] } else { ["python3", "python"] };
    names.iter().find_map(|name| which::which(name).ok()).context(
        "it needs Python, and there is none on the PATH. Install Python 3.10 or later, and then the wheels \
         of this release. In a clone of the arena, run this instead: pip install ./agents/python",
    )
}
