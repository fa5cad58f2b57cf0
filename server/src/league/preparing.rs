//! From an upload's archive to an entry that is ready for its setup. Nothing here runs the team's code.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use arena_host::platform::quote;
use arena_host::rules::Step;

use super::League;
use super::folder::delete;
use crate::collect::{self, Commands, UnpackError};
use crate::runner::tournament::{Entry, INSTALL_REQUIREMENTS, Submission};
use crate::runner::{AGENT_FILE, Agent, read_agent_folder};

/// The outer error is the machine's. The inner one says what the team should fix. It blocks.
pub fn unpack(
    league: &League,
    team: &Entry,
    upload: &str,
    team_disk: u64,
) -> Result<Result<(Submission, Commands), String>> {
    let (folder, files) = (league.folder.version(upload), league.folder.files(upload));
    delete(&folder)?;
    fs::create_dir_all(&files)?;
    // The setup works in a copy, so the files are there twice.
    match collect::unpack_archive(&league.folder.archive(upload), &files, team_disk / 2) {
        Ok(()) => {}
        Err(error @ UnpackError::Disk(_)) => return Err(error.into()),
        Err(error) => return Ok(Err(error.to_string().replace(&format!("{upload:?}"), "it"))),
    }
    let entry = match entry_of(team, &files, &*league.config.start, &program_folders(league, team)) {
        Ok(entry) => entry,
        Err(problem) => return Ok(Err(problem)),
    };
    Ok(Ok((Submission::read_into(0, &entry, folder, &league.workspace)?, commands_of(&entry))))
}

/// Its `arena.toml` says how to start it, or else the teacher's `command`, or else what `collect` makes of its files.
fn entry_of(team: &Entry, files: &Path, game: &dyn Step, folders: &[PathBuf]) -> Result<Entry, String> {
    let has_own = files.join(AGENT_FILE).is_file();
    if team.settings.command.is_some() && !has_own {
        return team.with_files(files, "", "", game);
    }
    let remedy = |problem| match has_own {
        true => problem,
        false => {
            format!("{problem}. Add a file {AGENT_FILE} with a line such as command = \"python agent.py\"")
        }
    };
    let mut found = collect::commands(files).map_err(remedy)?;
    // `collect` leaves a command that does not fit a roster to the file.
    if found.command.is_empty() {
        let program = read_agent_folder(files).map_err(|error| format!("{error:#}"))?;
        found = Commands {
            command: program.as_named(),
            setup: joined(program.folder.iter().flat_map(|own| &own.setup)),
        };
    }
    if found.setup == INSTALL_REQUIREMENTS && team.settings.setup.is_some() {
        found.setup.clear();
    }
    let entry = team.with_files(files, &found.command, &found.setup, game)?;
    let own_setup = entry.settings.setup.as_ref().filter(|_| !found.setup.is_empty());
    let mut programs = entry
        .settings
        .command
        .iter()
        .map(|(_, words)| words)
        .chain(own_setup)
        .filter_map(|words| words.first());
    match programs.find(|program| !is_allowed(program.as_ref(), folders)) {
        Some(program) => Err(format!("{program:?} is neither in your upload nor an installed program")),
        None => Ok(entry),
    }
}

/// The folders whose programs a team may name by their paths: those that its sandbox would show anyway.
fn program_folders(league: &League, team: &Entry) -> Vec<PathBuf> {
    let (path, base) = (env::var_os("PATH").unwrap_or_default(), league.state().file.folder.clone());
    let exposed = team.settings.expose.iter().map(|path| base.join(path));
    let holds_nothing_hidden = |folder: &PathBuf| {
        folder
            .canonicalize()
            .is_ok_and(|real| league.workspace.hidden.iter().all(|own| !own.starts_with(&real)))
    };
    let system = ["/usr", "/bin"].map(PathBuf::from);
    env::split_paths(&path).chain(system).chain(exposed).filter(holds_nothing_hidden).collect()
}

/// A sandbox shows the program that it is to run, and its installation. So a path must not name another's agent.
fn is_allowed(program: &Path, folders: &[PathBuf]) -> bool {
    program.components().all(|part| part != Component::ParentDir)
        && (program.is_relative() || folders.iter().any(|folder| program.starts_with(folder)))
}

fn commands_of(entry: &Entry) -> Commands {
    let command = if let Agent::Program(program) = &entry.agent { program.as_named() } else { String::new() };
    Commands { command, setup: joined(entry.settings.setup.iter().flatten()) }
}

fn joined<'a>(words: impl Iterator<Item = &'a String>) -> String {
    words.map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}
