//! From an upload's archive to an entry that is ready for its setup. Nothing here runs the team's code.

use std::fs;
use std::path::Path;

use anyhow::Result;
use arena_host::platform::join;

use super::League;
use super::folder::delete;
use crate::collect::{self, Commands, UnpackError};
use crate::runner::tournament::{Entry, INSTALL_REQUIREMENTS, Submission};
use crate::runner::{AGENT_FILE, Agent, ensure_own_programs, read_agent_folder};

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
    let entry = match entry_of(league, team, &files) {
        Ok(entry) => entry,
        Err(problem) => return Ok(Err(problem)),
    };
    Ok(Ok((Submission::read_into(0, &entry, folder, &league.workspace)?, commands_of(&entry))))
}

/// Its `arena.toml` says how to start it, or else the teacher's `command`, or else what `collect` makes of its files.
fn entry_of(league: &League, team: &Entry, files: &Path) -> Result<Entry, String> {
    let (game, base) = (&*league.config.start, league.state().file.folder.clone());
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
    if has_own {
        let program = read_agent_folder(files).map_err(|error| format!("{error:#}"))?;
        let exposed = team.settings.expose.iter().map(|path| base.join(path));
        ensure_own_programs(&program, exposed, &league.workspace.hidden)?;
        // `collect` leaves some commands to the file.
        if found.command.is_empty() {
            found = Commands {
                command: program.as_named(),
                setup: joined(program.folder.iter().flat_map(|own| &own.setup)),
            };
        }
    }
    if found.setup == INSTALL_REQUIREMENTS && team.settings.setup.is_some() {
        found.setup.clear();
    }
    team.with_files(files, &found.command, &found.setup, game)
}

fn commands_of(entry: &Entry) -> Commands {
    let command = if let Agent::Program(program) = &entry.agent { program.as_named() } else { String::new() };
    Commands { command, setup: joined(entry.settings.setup.iter().flatten()) }
}

fn joined<'a>(words: impl Iterator<Item = &'a String>) -> String {
    join(words)
}
