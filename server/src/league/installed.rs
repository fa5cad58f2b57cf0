//! Tries a team's sandbox: whether it works, and what is installed in it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use arena_host::platform::quote;
use arena_host::process::Output;

use super::League;
use super::folder::{LeagueFolder, delete};
use crate::runner::python;
use crate::runner::tournament::{Submission, TournamentFile, Workspace};

const TRIAL: &str = "trial";

const PYTHON_PACKAGES: &str = "import sys, importlib.metadata as m; print('Python', sys.version.split()[0], 'with:'); \
    print(*sorted({f'  {d.name} {d.version}' for d in m.distributions()}, key=str.lower), sep='\\n')";

/// A name, and a command whose first line gives the version.
const TOOLS: [(&str, &str); 5] = [
    ("Node", "node --version"),
    ("Java", "javac -version"),
    ("C", "cc --version"),
    ("C++", "c++ --version"),
    ("Rust", "cargo --version"),
];

/// Whether `installed`, the text from [`find_out`], lacks the tool that the starter kit in this language needs.
pub fn lacks_tool(installed: &str, language: &str) -> bool {
    let tool = match language {
        "javascript" => "Node: ",
        "java" => "Java: ",
        "c" => "C: ",
        "rust" => "Rust: ",
        _ => return false,
    };
    !installed.lines().any(|line| line.starts_with(tool))
}

/// It is in the league's own folder, since the limits do not work on every file system.
fn trial(
    setup: &str,
    file: &TournamentFile,
    folder: &LeagueFolder,
    workspace: &Arc<Workspace>,
) -> Result<Submission> {
    let (scratch, team) =
        (folder.archive(TRIAL), file.usual_team.as_ref().context("the file is no league's")?);
    fs::create_dir_all(scratch.join("files"))?;
    let entry =
        team.with_files(&scratch.join("files"), "true", setup, &*file.start).map_err(anyhow::Error::msg)?;
    Submission::read_into(0, &entry, scratch, workspace)
}

pub fn try_sandbox(file: &TournamentFile, folder: &LeagueFolder, workspace: &Arc<Workspace>) -> Result<()> {
    Submission::try_sandbox(&[trial("", file, folder, workspace)?])
}

pub async fn find_out(league: &League) {
    let (cores, file) = (league.cores.take().await, Arc::clone(&league.state().file));
    let output_of = async |command: &str| {
        let (trial, mut output) =
            (trial(command, &file, &league.folder, &league.workspace).ok()?, Output::default());
        trial.prepare_on(Some(&cores.cores), |own| output = own).await.ok()?.ok()?;
        Some(output.take())
    };
    let mut text = String::new();
    for (name, command) in TOOLS {
        let output = output_of(command).await.unwrap_or_default();
        // Java first repeats the options that it was given.
        text.extend(
            output
                .lines()
                .find(|line| !line.starts_with("Picked up"))
                .map(|version| format!("{name}: {version}\n")),
        );
    }
    text += &output_of(&format!("{} -c {}", python(), quote(PYTHON_PACKAGES))).await.unwrap_or_default();
    let exposed = file.usual_team.iter().flat_map(|team| &team.settings.expose);
    let mut wheels: Vec<_> = exposed.flat_map(|path| wheels_in(&file.folder.join(path))).collect();
    wheels.sort();
    if !wheels.is_empty() {
        text += &format!("A requirements.txt can install:\n  {}\n", wheels.join("\n  "));
    }
    let _ = delete(&league.folder.archive(TRIAL));
    league.state().installed = Some(text);
}

/// Each as its name and version.
fn wheels_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().flatten().filter_map(|file| {
        let name = file.file_name().into_string().ok()?;
        Some(name.strip_suffix(".whl")?.split('-').take(2).collect::<Vec<_>>().join(" "))
    })
}
