//! A folder whose `arena.toml` says how to set its agent up and start it.

use std::collections::BTreeMap;
use std::env;
use std::path::{Component, Path, PathBuf};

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

/// Fails if a team's `arena.toml` names a program that is neither its own nor installed. A sandbox shows the program
/// that it is to run, so the team could otherwise play a classmate's. A folder that holds something `private` is no
/// place for installed programs.
pub fn ensure_own_programs(
    program: &Program,
    exposed: impl Iterator<Item = PathBuf>,
    private: &[PathBuf],
) -> Result<(), String> {
    let is_public = |folder: &PathBuf| {
        folder.canonicalize().is_ok_and(|real| private.iter().all(|own| !own.starts_with(&real)))
    };
    let (path, system) = (env::var_os("PATH").unwrap_or_default(), ["/usr", "/bin"].map(PathBuf::from));
    let folders: Vec<_> = env::split_paths(&path).chain(system).chain(exposed).filter(is_public).collect();
    let is_allowed = |name: &Path| {
        name.components().all(|part| part != Component::ParentDir)
            && (name.is_relative() || folders.iter().any(|folder| name.starts_with(folder)))
    };
    let mut names =
        program.argv.first().into_iter().chain(program.folder.iter().flat_map(|own| own.setup.first()));
    match names.find(|name| !is_allowed(name.as_ref())) {
        Some(name) => Err(format!(
            "its {AGENT_FILE} names {name:?}, which is neither its own file nor an installed program"
        )),
        None => Ok(()),
    }
}

/// Outside a virtual environment, many systems have only `python3`.
pub fn python() -> &'static str {
    if which::which("python").is_err() && which::which("python3").is_ok() { "python3" } else { "python" }
}
