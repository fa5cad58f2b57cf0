//! Gathers a tournament's agents from its file and its roster, and every mistake in them with its place.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use arena_host::rules::Step;
use arena_results::event::Pairings;
use arena_results::league::MAX_TEAMS;
use arena_results::record::{composed, printable};
use encoding_rs::Encoding;
use toml::Value;

use super::league_keys::LeagueKeys;
use super::roster;
use super::settings::{Settings, flag};
use crate::runner::Agent;
use crate::runner::agent_folder::{ensure_own_programs, is_agent_folder, read_agent_folder};
use crate::runner::launch::{AGENT_FILE, Folder, Program, Wire, folder_name};
use crate::runner::text_file::read_text;

/// For the tournament file, and for its roster.
pub(super) const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_ENTRIES: usize = 2000;
const MAX_ERRORS_SHOWN: usize = 50;

/// One agent of the file or the roster, with the defaults applied.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// A program's folder is still the file's: its [`Submission`](super::Submission) gives it its own.
    pub agent: Agent,
    /// Its `dir` is absolute.
    pub settings: Settings,
    /// A missing or wrong `arena.toml`. That file is the team's, so it stops only this entry.
    pub problem: Option<String>,
}

impl Entry {
    /// A league's team with the files in `dir`, and their `command` and `setup` as a roster has them.
    pub fn with_files(
        &self,
        dir: &Path,
        command: &str,
        setup: &str,
        game: &dyn Step,
    ) -> Result<Self, String> {
        let mut settings = Settings { dir: Some(dir.to_owned()), ..self.settings.clone() };
        for (key, cell) in [("command", command), ("setup", setup)] {
            if !cell.is_empty() {
                settings.set(key, &cell.into())?;
            }
        }
        let (Agent::Program(before), Some((wire, argv))) = (&self.agent, settings.command.clone()) else {
            return Err("it has no command".to_owned());
        };
        let agent = Agent::program(Program::new(wire, argv, before.dir.clone())?, game)?;
        Ok(Self { name: self.name.clone(), agent, settings, problem: None })
    }
}

/// Where a key stands, the key, and its value.
type Located = Vec<(String, String, Value)>;

pub(super) struct Reader {
    pub folder: PathBuf,
    game: Arc<dyn Step>,
    pub defaults: Settings,
    pub league: LeagueKeys,
    /// Then an entry that is not the staff's has no agent yet.
    is_for_league: bool,
    pub entries: Vec<Entry>,
    /// Where each name was first seen, in lower case.
    places: HashMap<String, String>,
    /// The same, whatever its Unicode normal form.
    look_alikes: HashMap<String, String>,
    errors: Vec<String>,
    pub warnings: Vec<String>,
}

impl Reader {
    pub fn new(folder: PathBuf, game: Arc<dyn Step>, is_for_league: bool) -> Self {
        let (defaults, league, entries, places, look_alikes, errors, warnings) = Default::default();
        Self { folder, game, defaults, league, is_for_league, entries, places, look_alikes, errors, warnings }
    }

    pub fn read_league(&mut self, keys: Located) {
        for (place, key, value) in keys {
            self.errors.extend(self.league.set(&key, &value).err().map(|error| format!("{place}: {error}")));
        }
    }

    /// In a league: a team that has only the defaults. It is asked first, so that a missing limit is told only once.
    pub fn usual_team(&self) -> Result<Option<Entry>, String> {
        let is_wanted = self.is_for_league && self.errors.is_empty();
        is_wanted.then(|| self.team("team".to_owned(), self.defaults.clone())).transpose()
    }

    /// In a league: what a team is before its first upload.
    fn team(&self, name: String, settings: Settings) -> Result<Entry, String> {
        if name.eq_ignore_ascii_case("staff") {
            return Err(
                "--links gives that name to the staff's own link, so the team needs another".to_owned()
            );
        }
        let settings = self.league.for_team(settings, &self.defaults)?;
        Ok(Entry {
            name,
            agent: self.no_agent()?,
            settings,
            problem: Some("it has uploaded nothing".to_owned()),
        })
    }

    /// It is never started.
    fn no_agent(&self) -> Result<Agent, String> {
        let program = Program::new(Wire::Socket, vec![".".to_owned()], self.folder.clone())?;
        Ok(Agent::Program(Box::new(Program { folder: Some(Folder::default()), ..program })))
    }

    pub fn apply(&mut self, mut settings: Settings, keys: Located) -> Settings {
        for (place, key, value) in keys {
            self.errors.extend(settings.set(&key, &value).err().map(|error| format!("{place}: {error}")));
        }
        settings
    }

    pub fn add_roster(&mut self, path: &Path, encoding: &'static Encoding) -> Result<()> {
        let remedy =
            "save it as \"CSV UTF-8\", or add roster_encoding = \"windows-1252\" to the tournament file";
        let roster = roster::read(&read_text(path, MAX_FILE_BYTES, encoding, remedy)?);
        let place = |line| format!("{}, line {line}", path.display());
        self.errors.extend(roster.errors.iter().map(|(line, error)| format!("{}: {error}", place(*line))));
        if !roster.others.is_empty() {
            self.warnings.push(format!(
                "these columns of {} are not keys, so they are only copied to grades.csv: {}",
                path.display(),
                printable(&roster.others.join(", "))
            ));
        }
        if let Some(&line) = roster.doubtful_members.first() {
            self.warnings.push(format!(
                "{}: the comma in `members` is read as parting two students. If it is within one name, end the name with a semicolon",
                place(line)
            ));
        }
        for row in roster.rows {
            let known = self.entries.len();
            self.add(
                place(row.line),
                row.cells
                    .into_iter()
                    .map(|(key, cell)| (place(row.line), key.to_owned(), cell.into()))
                    .collect(),
            );
            if let Some(entry) = self.entries.get_mut(known) {
                entry.settings.team = row.team;
            }
        }
        Ok(())
    }

    pub fn add(&mut self, place: String, keys: Located) {
        let place_of =
            |wanted: &str| keys.iter().find(|(_, key, _)| key == wanted).map(|(place, ..)| place.clone());
        let [name_place, dir_place] = ["name", "dir"].map(place_of);
        let mut defaults = self.defaults.clone();
        // What kind of agent the defaults make gives way to an agent's own kind. `remote = false` names none.
        let is_remote = keys.iter().any(|(_, key, value)| key == "remote" && flag(value) == Ok(true));
        if is_remote || ["command", "builtin"].into_iter().any(|key| place_of(key).is_some()) {
            (defaults.command, defaults.builtin, defaults.remote) = (None, None, false);
        }
        let errors_before = self.errors.len();
        let mut settings = self.apply(defaults, keys);
        if self.errors.len() > errors_before {
            return;
        }
        let folder = settings.dir.as_ref().filter(|_| settings.names_no_agent());
        let default_name = folder.filter(|_| dir_place.is_some()).map(|dir| folder_name(&self.path_of(dir)));
        let name = settings.name.clone().filter(|name| name_place.is_some() && !name.is_empty());
        let Some(name) = name.or(default_name) else {
            return self.errors.push(format!("{place}: this agent has no name"));
        };
        let name_place = name_place.unwrap_or(place.clone());
        if let Some(first) = self.places.insert(name.to_lowercase(), name_place.clone()) {
            return self
                .errors
                .push(format!("{name_place}: the name {name:?} is used twice, first in {first}"));
        }
        if let Some(first) = self.look_alikes.insert(composed(&name).to_lowercase(), name_place.clone()) {
            self.warnings.push(format!(
                "{name_place}: the name {name} looks the same as the one in {first}, but it is in another Unicode \
                 normal form, so they are two teams; remove or rename one"
            ));
        }
        if self.is_for_league && (!settings.panel || settings.remote) {
            return match self.team(name.clone(), settings) {
                Ok(team) => self.entries.push(team),
                Err(error) => self.errors.push(format!("{place}: {name}: {error}")),
            };
        }
        let is_program = settings.builtin.is_none() && !settings.remote;
        if is_program && let Err(error) = settings.check_limits() {
            return self.errors.push(format!("{place}: {name}: {error}"));
        }
        if let Some(dir) = settings.dir.take().filter(|_| is_program) {
            match self.find_dir(&dir, settings.sandbox) {
                Ok(dir) => settings.dir = Some(dir),
                Err(error) => {
                    return self.errors.push(format!("{}: {name}: {error}", dir_place.unwrap_or(place)));
                }
            }
        }
        match self.agent(&settings) {
            Ok((agent, problem)) => self.entries.push(Entry { name, agent, settings, problem }),
            Err(error) => self.errors.push(format!("{place}: {name}: {error}")),
        }
    }

    fn path_of(&self, written: &Path) -> PathBuf {
        // A roster that was saved on Windows has backslashes, which no folder has in its name.
        let path = self.folder.join(written.to_string_lossy().replace('\\', "/"));
        path.components().fold(PathBuf::new(), |parent, name| child(&parent, name.as_os_str()))
    }

    fn find_dir(&self, written: &Path, is_sandboxed: bool) -> Result<PathBuf, String> {
        let path = self.path_of(written);
        if is_sandboxed && path.is_symlink() {
            return Err(format!(
                "{written:?} is a link, and a link from an unpacked archive may point anywhere; name the folder itself"
            ));
        }
        path.canonicalize().ok().filter(|dir| dir.is_dir()).ok_or_else(|| {
            let siblings =
                path.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
            let names: Vec<_> =
                siblings.map(|sibling| sibling.file_name().to_string_lossy().into_owned()).collect();
            let wanted = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let nearest =
                names.iter().map(|name| (strsim::levenshtein(&name.to_lowercase(), &wanted), name)).min();
            let hint = nearest
                .filter(|&(distance, _)| distance <= 4)
                .map(|(_, name)| format!("; the nearest name there is {name:?}"));
            format!("there is no folder {written:?}{}", hint.unwrap_or_default())
        })
    }

    /// With the entry's own problem, if it has one.
    fn agent(&self, settings: &Settings) -> Result<(Agent, Option<String>), String> {
        let agent = match (&settings.builtin, settings.remote, &settings.command, &settings.dir) {
            (Some(name), false, None, _) => Agent::built_in(name, &*self.game)?,
            (None, true, None, _) => Agent::Remote,
            (None, false, Some((wire, argv)), _) => {
                Agent::program(Program::new(*wire, argv.clone(), self.folder.clone())?, &*self.game)?
            }
            (None, false, None, Some(dir)) => match self.agent_in(dir, settings) {
                Ok(agent) => agent,
                Err(problem) => return Ok((self.no_agent()?, Some(problem))),
            },
            _ => {
                return Err(format!(
                    "it needs exactly one of command, builtin and remote, or else a dir that has an {AGENT_FILE}"
                ));
            }
        };
        Ok((agent, None))
    }

    fn agent_in(&self, dir: &Path, settings: &Settings) -> Result<Agent, String> {
        if dir.read_dir().is_ok_and(|mut files| files.next().is_none()) {
            return Err("its folder is empty".to_owned());
        }
        if !is_agent_folder(dir) {
            return Err(format!("it has no command, and its folder has no {AGENT_FILE}"));
        }
        if settings.sandbox && dir.join(AGENT_FILE).is_symlink() {
            return Err(format!("its {AGENT_FILE} is a link, which may point outside its folder"));
        }
        let program = read_agent_folder(dir).map_err(|error| format!("{error:#}"))?;
        if settings.sandbox {
            let exposed = settings.expose.iter().map(|path| self.folder.join(path));
            ensure_own_programs(&program, exposed, &[self.folder.clone(), dir.to_owned()])?;
        }
        Agent::program(Program { dir: self.folder.clone(), ..program }, &*self.game)
    }

    pub fn finish(self, format: Pairings) -> Result<Self> {
        let shown = &self.errors[..self.errors.len().min(MAX_ERRORS_SHOWN)];
        let more = if shown.len() < self.errors.len() { "\n  and more" } else { "" };
        ensure!(
            shown.is_empty(),
            "{}:\n  {}{more}",
            arena_results::report::count(self.errors.len() as u64, "mistake"),
            shown.join("\n  ")
        );
        let staff = self.entries.iter().filter(|entry| entry.settings.panel).count();
        if self.is_for_league {
            ensure!(self.entries.len() - staff <= MAX_TEAMS, "a league has up to {MAX_TEAMS} teams");
            ensure!(
                staff > 0 || self.game.game().is_solo(),
                "a league needs one of the staff's agents, with panel = true, to anchor its ratings"
            );
            return Ok(self);
        }
        ensure!(
            (2..=MAX_ENTRIES).contains(&self.entries.len()),
            "a tournament has from 2 to {MAX_ENTRIES} agents, not {}",
            self.entries.len()
        );
        let has_both = staff > 0 && staff < self.entries.len();
        ensure!(
            format != Pairings::Panel || has_both,
            "the panel format needs some agents with panel = true, and some without"
        );
        Ok(self)
    }
}

/// A folder from a Mac's archive often has its accents in another Unicode normal form than a roster has.
fn child(parent: &Path, name: &OsStr) -> PathBuf {
    let (path, wanted) = (parent.join(name), name.to_string_lossy());
    if path.symlink_metadata().is_ok() {
        return path;
    }
    let mut children = parent.read_dir().into_iter().flatten().flatten();
    let alike = children.find(|child| composed(&child.file_name().to_string_lossy()) == composed(&wanted));
    alike.map_or(path, |child| child.path())
}
