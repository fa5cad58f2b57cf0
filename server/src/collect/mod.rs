//! From what students handed in to a folder for each team and a roster. Nothing here runs their code.
//!
//! One submission goes through [`unpack`], [`layout`] and [`detect`]. [`Collection`] does that for a whole class.

mod detect;
mod layout;
mod source;
mod unpack;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_results::ids;
use arena_results::record::{composed, printable};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

pub use self::detect::{Commands, commands};
use self::source::Owner;
pub use self::source::Source;
use self::unpack::Unpacker;
pub use self::unpack::{UnpackError, archive_stem, is_environment, is_litter};
use crate::runner::tournament::{EntryFiles, RosterFile, fits_a_cell};

pub const ROSTER: &str = "teams.csv";
const SUBMISSIONS: &str = "submissions";
const REPLACED: &str = "replaced";
const HISTORY: &str = ".collected.json";
const WORK: &str = ".collecting";

/// Leaves room for what tells two teams of one name apart.
const MAX_TEAM_NAME_CHARS: usize = 48;
const MAX_TEAMS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    New,
    Changed,
    Unchanged,
    Refused,
}

/// What happened to one team.
#[derive(Serialize)]
pub struct Team {
    pub name: String,
    pub dir: String,
    pub status: Status,
    #[serde(flatten)]
    pub commands: Commands,
    /// Why it was refused, or has no command.
    pub problem: Option<String>,
}

/// What an earlier run wrote for a team. Whatever differs from it is the teacher's edit.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Written {
    folder: String,
    /// Of its files, unless it has only been refused.
    digest: Option<String>,
    /// `None` until it has had a row.
    cells: Option<Commands>,
}

/// Unpacks one submission into the empty folder `to`. Temporary folders are made beside that.
pub fn unpack_archive(archive: &Path, to: &Path, max_bytes: u64) -> Result<(), UnpackError> {
    let mut unpacker = Unpacker::new(max_bytes);
    unpacker.archive(archive, to)?;
    layout::unwrap(to, &mut unpacker)
}

/// A league's team, with its active version if it has one.
pub struct Frozen<'a> {
    pub name: &'a str,
    pub people: &'a arena_results::event::Team,
    pub version: Option<(PathBuf, Commands)>,
}

/// The folder that `collect` writes to.
pub struct Collection {
    pub folder: PathBuf,
    roster: RosterFile,
    /// By the owner's name and number.
    history: BTreeMap<String, Written>,
    _lock: File,
}

impl Collection {
    pub fn open(folder: &Path, roster_encoding: &'static Encoding) -> Result<Self> {
        let cannot_write = || format!("cannot write in {}", folder.display());
        fs::create_dir_all(folder.join(SUBMISSIONS)).with_context(cannot_write)?;
        let lock = File::create(folder.join(".collect.lock")).with_context(cannot_write)?;
        let is_held = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        ensure!(!is_held, "another `arena collect` is writing in {}", folder.display());
        let roster = RosterFile::open(&folder.join(ROSTER), roster_encoding)?;
        let (path, mut history) = (folder.join(HISTORY), BTreeMap::<String, Written>::new());
        if path.exists() {
            let read = serde_json::from_slice(&fs::read(&path)?);
            history = read.with_context(|| format!("{} is damaged; delete it", path.display()))?;
        }
        if roster.is_empty() {
            history.values_mut().for_each(|written| written.cells = None);
        }
        Ok(Self { folder: folder.canonicalize()?, roster, history, _lock: lock })
    }

    /// A team that the teacher has removed from the roster is not in the result.
    pub fn add(&mut self, source: &mut Source, max_bytes: u64) -> Result<Vec<Team>> {
        let owners = source.owners();
        ensure!(!owners.is_empty(), "there are no submissions in it; each team needs a folder or an archive");
        ensure!(owners.len() <= MAX_TEAMS, "it may have up to {MAX_TEAMS} teams, not {}", owners.len());
        let teams = owners.iter().map(|owner| {
            let (files, mut unpacker) = (self.empty_folder()?, Unpacker::new(max_bytes));
            let unpacked = source.unpack(owner, &mut unpacker, &files);
            match unpacked.and_then(|()| layout::unwrap(&files, &mut unpacker)) {
                Err(error @ UnpackError::Disk(_)) => Err(error.into()),
                unpacked => {
                    let found = unpacked
                        .map(|()| (detect::commands(&files), files))
                        .map_err(|error| error.to_string());
                    self.add_team(owner, None, found)
                }
            }
        });
        let teams = teams.filter_map(Result::transpose).collect();
        self.finish(teams)
    }

    /// Each team keeps its exact name, and the rest of its row in the league's roster.
    pub fn add_frozen(&mut self, frozen: &[Frozen]) -> Result<Vec<Team>> {
        let teams = frozen.iter().map(|Frozen { name, people, version }| {
            let row = self.row_named(name).unwrap_or_else(|| {
                let row = self.roster.add_row(name);
                let members: Vec<_> = people.members.iter().map(|member| format!("{member};")).collect();
                self.roster.set(row, "members", &members.join(" "));
                people.columns.iter().for_each(|(heading, cell)| self.roster.set(row, heading, cell));
                row
            });
            let found = match version {
                Some((from, commands)) => {
                    let files = self.empty_folder()?;
                    EntryFiles::folder(from, |_| false)?.copy_to(&files)?;
                    // Otherwise the tournament reads them from the team's `arena.toml`.
                    let fits = fits_a_cell(&commands.command) && fits_a_cell(&commands.setup);
                    Ok((Ok(if fits { commands.clone() } else { Commands::default() }), files))
                }
                None => Err("it has no accepted upload".to_owned()),
            };
            self.add_team(&Owner { name: (*name).to_owned(), number: None }, Some(row), found)
        });
        let teams = teams.filter_map(Result::transpose).collect();
        self.finish(teams)
    }

    fn empty_folder(&self) -> Result<PathBuf> {
        let work = self.folder.join(WORK);
        if work.exists() {
            fs::remove_dir_all(&work)?;
        }
        fs::create_dir_all(work.join("files"))?;
        Ok(work.join("files"))
    }

    fn finish(&self, teams: Result<Vec<Team>>) -> Result<Vec<Team>> {
        let _ = fs::remove_dir_all(self.folder.join(WORK));
        // Also after a failure, since some folders have been replaced. The roster goes first: a team that is only in
        // the history would look as if the teacher had removed it.
        self.save(ROSTER, self.roster.changed_text()?)?;
        self.save(HISTORY, Some(serde_json::to_string_pretty(&self.history)?))?;
        teams
    }

    fn save(&self, name: &str, text: Option<String>) -> Result<()> {
        let Some(text) = text else { return Ok(()) };
        let (path, new) = (self.folder.join(name), self.folder.join(format!("{WORK}.new")));
        let saved = fs::write(&new, text).and_then(|()| fs::rename(&new, &path));
        saved.with_context(|| format!("cannot write {}", path.display()))
    }

    /// `row` is the team's, where that is known. `files` come with their commands, or else with why they have none.
    fn add_team(
        &mut self,
        owner: &Owner,
        row: Option<usize>,
        files: Result<(Result<Commands, String>, PathBuf), String>,
    ) -> Result<Option<Team>> {
        let key = format!("{}/{}", owner.name, owner.number.as_deref().unwrap_or_default());
        let before = self.history.get(&key).cloned();
        let mut written =
            before.unwrap_or_else(|| Written { folder: self.free_name(owner), ..Written::default() });
        let dir = format!("{SUBMISSIONS}/{}", written.folder);
        let target = self.folder.join(&dir);
        let cells_before = written.cells.clone();
        let (status, found) = match files {
            Ok((found, files)) => {
                written.cells = Some(found.clone().unwrap_or_default());
                (self.install(&files, &target, &mut written)?, found.map(drop))
            }
            Err(error) => {
                fs::create_dir_all(&target)?;
                let kept = if written.digest.is_some() { "; its earlier files stay" } else { "" };
                (Status::Refused, Err(format!("{error}{kept}")))
            }
        };
        let cells = written.cells.get_or_insert_default().clone();
        row.into_iter().for_each(|row| self.roster.set(row, "dir", &dir));
        let row = self.update_row(&written.folder, &dir, cells_before, &cells);
        self.history.insert(key, written);
        Ok(row.map(|row| {
            let cell = |key| self.roster.cell(row, key).to_owned();
            let commands = Commands { command: cell("command"), setup: cell("setup") };
            let problem = found.err().filter(|_| status == Status::Refused || commands.command.is_empty());
            Team { name: cell("name"), dir, status, commands, problem: problem.as_deref().map(printable) }
        }))
    }

    /// The same submission again changes nothing, so what the teacher has fixed in its folder stays.
    fn install(&self, files: &Path, target: &Path, written: &mut Written) -> Result<Status> {
        let digest = |folder| anyhow::Ok(ids::digits(EntryFiles::folder(folder, |_| false)?.digest()?, 16));
        let new = digest(files)?;
        let status = match written.digest.replace(new.clone()) {
            Some(old) if old == new && target.exists() => return Ok(Status::Unchanged),
            Some(old) if old != new => Status::Changed,
            _ => Status::New,
        };
        if target.exists() && fs::remove_dir(target).is_err() {
            let versions = self.folder.join(REPLACED).join(&written.folder);
            fs::create_dir_all(&versions)?;
            let free = (1_u64..).map(|number| versions.join(number.to_string())).find(|path| !path.exists());
            fs::rename(target, free.unwrap_or_default())?;
        }
        fs::rename(files, target).with_context(|| format!("cannot write {}", target.display()))?;
        Ok(status)
    }

    /// A cell follows the submission until the teacher edits it. A row that the teacher has deleted stays deleted.
    fn update_row(
        &mut self,
        name: &str,
        dir: &str,
        before: Option<Commands>,
        now: &Commands,
    ) -> Option<usize> {
        let is_dir = |cell: &str| is_same_path(cell, dir);
        let row = self.roster.find("dir", is_dir).or_else(|| self.row_named(name));
        let row = row.or_else(|| before.is_none().then(|| self.roster.add_row(name)))?;
        if self.roster.cell(row, "dir").is_empty() {
            self.roster.set(row, "dir", dir);
        }
        // The cells of a row that names another folder are not about these files.
        if is_dir(self.roster.cell(row, "dir")) {
            let before = before.unwrap_or_default();
            for (key, before, now) in
                [("command", before.command, &now.command), ("setup", before.setup, &now.setup)]
            {
                if self.roster.cell(row, key) == before {
                    self.roster.set(row, key, now);
                }
            }
        }
        Some(row)
    }

    fn row_named(&self, name: &str) -> Option<usize> {
        self.roster.find("name", |cell| folded(cell) == folded(name))
    }

    /// A name that is valid for an entry and for a folder on every system, and that a spreadsheet shows as text.
    fn free_name(&self, owner: &Owner) -> String {
        let spaced = owner.name.replace(|c: char| c.is_control() || "/\\:*?\"<>|\u{200b}".contains(c), " ");
        let name: String = spaced
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .take(MAX_TEAM_NAME_CHARS)
            .collect();
        let name = name.trim_start_matches(['=', '+', '-', '@', '.', ' ']).trim_end_matches(['.', ' ']);
        let name = if name.is_empty() { "team" } else { name };
        let is_free = |name: &String| {
            // A row with no agent yet is waiting for this team.
            let is_anothers = |row| {
                let dir = self.roster.cell(row, "dir");
                let is_built_in = !self.roster.cell(row, "builtin").is_empty();
                if dir.is_empty() {
                    is_built_in
                } else {
                    !is_same_path(dir, &format!("{SUBMISSIONS}/{name}"))
                }
            };
            self.history.values().all(|other| folded(&other.folder) != folded(name))
                && !self.row_named(name).is_some_and(is_anothers)
        };
        let numbers = owner.number.iter().filter(|number| number.len() < 16).cloned();
        let numbered = numbers
            .chain((2_u64..).map(|number| number.to_string()))
            .map(|number| format!("{name}-{number}"));
        std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }
}

fn is_same_path(one: &str, other: &str) -> bool {
    unpack::parts(&folded(one)) == unpack::parts(&folded(other))
}

/// The same for names that a tournament, or some file system, takes for one.
fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}
