//! Reads a tournament file and its roster, and reports every mistake in them with its line.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use arena_games::{AnyGame, GameKind, Options};
use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::roster;
use super::settings::{Settings, flag};
use crate::event::{Openings, Pairings};
use crate::record::printable;
use crate::runner::launch::Program;
use crate::runner::{Agent, read_openings};

const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_ENTRIES: usize = 2000;
const MAX_GAMES: u32 = 1_000_000_000;
const MAX_ERRORS_SHOWN: usize = 50;

type Keys = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    game: GameKind,
    options: Option<Spanned<Options>>,
    #[serde(default)]
    format: Pairings,
    games: Option<Spanned<u32>>,
    #[serde(default)]
    seed: u64,
    openings: Option<PathBuf>,
    roster: Option<PathBuf>,
    roster_encoding: Option<Spanned<String>>,
    #[serde(default)]
    defaults: Keys,
    #[serde(default)]
    agents: Vec<Spanned<Keys>>,
}

/// One agent of the file or the roster, with the defaults applied.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// A program's folder is still the file's: [`Workshop`](super::Workshop) gives it its own.
    pub agent: Agent,
    /// Its `dir` is absolute.
    pub settings: Settings,
}

pub struct TournamentFile {
    /// With no folder before it.
    pub name: String,
    /// What its paths are relative to, as an absolute path.
    pub folder: PathBuf,
    /// The file itself and its roster, as absolute paths.
    pub sources: Vec<PathBuf>,
    pub start: AnyGame,
    pub format: Pairings,
    /// For each pairing.
    pub pairs: u32,
    pub seed: u64,
    pub openings: Openings,
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
}

impl TournamentFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, UTF_8, "save it as UTF-8")?;
        let line_starts: Vec<_> = text.match_indices('\n').map(|(index, _)| index + 1).collect();
        let place = |offset: usize| {
            format!("{}, line {}", path.display(), line_starts.partition_point(|&start| start <= offset) + 1)
        };
        let written: Written = toml::from_str(&text).map_err(|error| {
            let hint = if ["escape", "unicode"].iter().any(|word| error.message().contains(word)) {
                "; write a path with backslashes in 'single quotes'"
            } else {
                ""
            };
            anyhow!(
                "{}: {}{hint}",
                place(error.span().map_or(0, |span| span.start)),
                error.message().trim().replace("u32", "a whole number").replace("u64", "a whole number")
            )
        })?;

        let beside = |other: &Path| path.parent().unwrap_or(path).join(other);
        let start = match &written.options {
            Some(options) => {
                AnyGame::new(written.game, options.get_ref()).with_context(|| place(options.span().start))?
            }
            None => AnyGame::new(written.game, &Options::new())?,
        };
        if let Some(games) = written.games.as_ref().filter(|games| !(1..=MAX_GAMES).contains(games.get_ref()))
        {
            return Err(anyhow!("{}: games must be from 1 to {MAX_GAMES}", place(games.span().start)));
        }
        let mut reader = Reader::new(beside(".".as_ref()).canonicalize()?, start.kind());
        let located = |keys: &Keys| {
            keys.iter()
                .map(|(key, value)| (place(key.span().start), key.get_ref().clone(), value.clone()))
                .collect()
        };
        reader.defaults = reader.apply(Settings::default(), located(&written.defaults));
        for agent in &written.agents {
            reader.add(place(agent.span().start), located(agent.get_ref()));
        }
        if let Some(roster) = &written.roster {
            let encoding = written.roster_encoding.as_ref().map(|name| {
                Encoding::for_label_no_replacement(name.get_ref().as_bytes()).with_context(|| {
                    format!("{}: there is no such encoding; try windows-1252", place(name.span().start))
                })
            });
            reader.add_roster(&beside(roster), encoding.transpose()?.unwrap_or(UTF_8))?;
        }
        let Reader { folder, entries, warnings, .. } =
            reader.finish(written.format).with_context(|| format!("cannot run {}", path.display()))?;

        Ok(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            folder,
            sources: written
                .roster
                .iter()
                .map(|roster| beside(roster))
                .chain([path.to_owned()])
                .flat_map(|source| source.canonicalize())
                .collect(),
            format: written.format,
            pairs: written.games.map_or(10, |games| games.get_ref().div_ceil(2)),
            seed: written.seed,
            openings: match &written.openings {
                Some(named) if named == "none" => Openings::None,
                Some(file) if file != "auto" => read_openings(&beside(file), &start)?,
                _ => Openings::Auto,
            },
            start,
            entries,
            warnings,
        })
    }
}

/// A byte order mark overrides the encoding.
fn read_text(path: &Path, encoding: &'static Encoding, remedy: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    let length = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        length as u64 <= MAX_FILE_BYTES,
        "{} may take up to {} MiB",
        path.display(),
        MAX_FILE_BYTES >> 20
    );
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "{} is a workbook; save it as CSV", path.display());
    let (text, encoding, is_garbled) = encoding.decode(&bytes);
    let line = || text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
    ensure!(!is_garbled, "{}, line {}: it is not {}; {remedy}", path.display(), line(), encoding.name());
    Ok(text.into_owned())
}

/// Where a key stands, the key, and its value.
type Located = Vec<(String, String, Value)>;

struct Reader {
    folder: PathBuf,
    game: GameKind,
    defaults: Settings,
    entries: Vec<Entry>,
    /// Where each name was first seen, in lower case.
    places: HashMap<String, String>,
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Reader {
    fn new(folder: PathBuf, game: GameKind) -> Self {
        let (defaults, entries, places, errors, warnings) = Default::default();
        Self { folder, game, defaults, entries, places, errors, warnings }
    }

    fn apply(&mut self, mut settings: Settings, keys: Located) -> Settings {
        for (place, key, value) in keys {
            self.errors.extend(settings.set(&key, &value).err().map(|error| format!("{place}: {error}")));
        }
        settings
    }

    fn add_roster(&mut self, path: &Path, encoding: &'static Encoding) -> Result<()> {
        let remedy =
            "save it as \"CSV UTF-8\", or add roster_encoding = \"windows-1252\" to the tournament file";
        let roster = roster::read(&read_text(path, encoding, remedy)?);
        let place = |line| format!("{}, line {line}", path.display());
        self.errors.extend(roster.errors.iter().map(|(line, error)| format!("{}: {error}", place(*line))));
        if !roster.ignored.is_empty() {
            self.warnings.push(format!(
                "these columns of {} are not used: {}",
                path.display(),
                printable(&roster.ignored.join(", "))
            ));
        }
        for row in roster.rows {
            self.add(
                place(row.line),
                row.cells
                    .into_iter()
                    .map(|(key, cell)| (place(row.line), key.to_owned(), cell.into()))
                    .collect(),
            );
        }
        Ok(())
    }

    fn add(&mut self, place: String, keys: Located) {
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
        let Some(name) = settings.name.clone().filter(|name| name_place.is_some() && !name.is_empty()) else {
            return self.errors.push(format!("{place}: this agent has no name"));
        };
        let name_place = name_place.unwrap_or_default();
        if let Some(first) = self.places.insert(name.to_lowercase(), name_place.clone()) {
            return self
                .errors
                .push(format!("{name_place}: the name {name:?} is used twice, first in {first}"));
        }
        let agent = match self.agent(&settings) {
            Ok(agent) => agent,
            Err(error) => return self.errors.push(format!("{place}: {name}: {error}")),
        };
        if let Some(dir) = settings.dir.take().filter(|_| matches!(agent, Agent::Program(_))) {
            match self.find_dir(&dir, settings.sandbox) {
                Ok(dir) => settings.dir = Some(dir),
                Err(error) => {
                    return self.errors.push(format!("{}: {name}: {error}", dir_place.unwrap_or(place)));
                }
            }
        }
        self.entries.push(Entry { name, agent, settings });
    }

    fn find_dir(&self, written: &Path, is_sandboxed: bool) -> Result<PathBuf, String> {
        // A roster that was saved on Windows has backslashes, which no folder has in its name.
        let path: PathBuf =
            self.folder.join(written.to_string_lossy().replace('\\', "/")).components().collect();
        if is_sandboxed && path.is_symlink() {
            return Err(format!(
                "{written:?} is a link, which an unpacked archive may point anywhere; name the folder itself"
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

    fn agent(&self, settings: &Settings) -> Result<Agent, String> {
        match (&settings.builtin, settings.remote, &settings.command) {
            (Some(name), false, None) => Agent::built_in(name, self.game),
            (None, true, None) => Ok(Agent::Remote),
            (None, false, Some((wire, argv))) => {
                Agent::program(Program::new(*wire, argv.clone(), self.folder.clone())?, self.game)
            }
            _ => Err("it needs exactly one of command, builtin and remote".to_owned()),
        }
    }

    fn finish(self, format: Pairings) -> Result<Self> {
        let shown = &self.errors[..self.errors.len().min(MAX_ERRORS_SHOWN)];
        let more = if shown.len() < self.errors.len() { "\n  and more" } else { "" };
        ensure!(
            shown.is_empty(),
            "{}:\n  {}{more}",
            crate::report::count(self.errors.len() as u64, "mistake"),
            shown.join("\n  ")
        );
        ensure!(
            (2..=MAX_ENTRIES).contains(&self.entries.len()),
            "a tournament has from 2 to {MAX_ENTRIES} agents, not {}",
            self.entries.len()
        );
        let staff = self.entries.iter().filter(|entry| entry.settings.panel).count();
        let has_both = staff > 0 && staff < self.entries.len();
        ensure!(
            format != Pairings::Panel || has_both,
            "the panel format needs some agents with panel = true, and some without"
        );
        Ok(self)
    }
}
