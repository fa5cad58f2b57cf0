//! A folder whose `arena.toml` says how to set its agent up and start it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use arena_host::platform::split;
use toml::{Spanned, Value};

use super::launch::{AGENT_FILE, Folder, Program};
use super::text_file::TomlFile;
use super::toml_values::{self, command, unknown_key};

const KEYS: [&str; 2] = ["command", "setup"];
const MAX_FILE_BYTES: u64 = 64 << 10;

pub fn is_agent_folder(dir: &Path) -> bool {
    dir.join(AGENT_FILE).is_file()
}

/// The folder that an agent's text names from `dir`, and the arguments that follow it, as in `my_agent --depth 3`.
pub fn named_folder(text: &str, dir: &Path) -> Option<(PathBuf, Vec<String>)> {
    let mut readings = std::iter::once(vec![text.to_owned()]).chain(split(text));
    readings.find_map(|words| {
        let (name, arguments) = words.split_first()?;
        let folder = Some(dir.join(name)).filter(|folder| !name.is_empty() && is_agent_folder(folder))?;
        Some((folder.canonicalize().ok()?, arguments.to_vec()))
    })
}

/// The program that runs in `dir`, which is an absolute path.
pub fn read_agent_folder(dir: &Path) -> Result<Program> {
    let path = dir.join(AGENT_FILE);
    let file = TomlFile::read(&path, MAX_FILE_BYTES)?;
    let (mut start, mut setup) = (None, Vec::new());
    for (key, value) in file.parse::<BTreeMap<Spanned<String>, Value>>()? {
        let of_key = |cause| format!("{key}: {cause}");
        let read = match key.get_ref().as_str() {
            // It would silently join two words into one.
            _ if value.as_str().is_some_and(|text| text.contains('\u{a0}')) => {
                Err("the line has a no-break space, as text copied from a web page often has".to_owned())
            }
            "command" => command(&value).map(|command| start = Some(command)).map_err(of_key),
            "setup" => toml_values::setup(&value).map(|words| setup = words).map_err(of_key),
            other => Err(unknown_key(other, &KEYS)),
        };
        read.map_err(|cause| anyhow!("{}: {cause}", file.place(key.span().start)))?;
    }
    let (wire, argv) = start.with_context(|| {
        format!("{} has no command; add a line such as command = \"python agent.py\"", path.display())
    })?;
    let program = Program::new(wire, argv, dir.to_owned()).map_err(anyhow::Error::msg)?;
    Ok(Program { folder: Some(Folder { setup }), ..program })
}

/// Outside a virtual environment, many systems have only `python3`.
pub fn python() -> &'static str {
    if which::which("python").is_err() && which::which("python3").is_ok() { "python3" } else { "python" }
}
