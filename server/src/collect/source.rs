//! What a course site or a folder of clones gives: which files belong to which team.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_results::record::composed;

use super::detect::is_code;
use super::unpack::{UnpackError, Unpacker, Zip, archive_stem, is_litter, leads_outside, parts};

const MOODLE_MARK: &str = "_assignsubmission_";

/// Who handed something in.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub name: String,
    /// The course site's number, which tells two students of one name apart.
    pub number: Option<String>,
}

pub struct Source {
    files: Files,
    /// The index of each of a team's items in `files`, and its path in the team's folder.
    teams: BTreeMap<Owner, Vec<(usize, String)>>,
    /// What belongs to no team.
    pub skipped: BTreeSet<String>,
}

enum Files {
    Zip(Zip),
    Folder(Vec<PathBuf>),
}

impl Source {
    /// `out` may be inside a folder, and is not a team.
    pub fn open(path: &Path, out: &Path) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", path.display());
        let (files, paths): (_, Vec<String>) = if path.is_dir() {
            let children = path.canonicalize()?.read_dir().with_context(cannot_read)?;
            let mut children = children.map(|child| Ok(child?.path())).collect::<Result<Vec<_>>>()?;
            children.retain(|child| !out.starts_with(child));
            let name = |child: &PathBuf| {
                let slash = if child.is_dir() { "/" } else { "" };
                format!("./{}{slash}", child.file_name().unwrap_or_default().to_string_lossy())
            };
            let names = children.iter().map(name).collect();
            (Files::Folder(children), names)
        } else {
            let zip = Zip::new(BufReader::new(File::open(path).with_context(cannot_read)?));
            let zip = zip.with_context(|| format!("{} is not a whole zip or a folder", path.display()))?;
            let names = zip.file_names().map(|name| Ok(name?.into_owned())).collect::<Result<_>>()?;
            (Files::Zip(zip), names)
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let depth = usize::from(matches!(files, Files::Zip(_)) && has_top_folder(&paths, &stem));
        let mut source = Self { files, teams: BTreeMap::new(), skipped: BTreeSet::new() };
        paths.iter().enumerate().for_each(|(index, path)| source.add(index, path, depth));
        Ok(source)
    }

    fn add(&mut self, index: usize, path: &str, depth: usize) {
        let parts = parts(path);
        let Some((top, rest)) = parts.get(depth..).and_then(<[_]>::split_first) else { return };
        let is_folder = !rest.is_empty() || path.ends_with(['/', '\\']);
        if *top != ".." && parts[..=depth].iter().any(|part| is_ignored(part)) {
            return;
        }
        let is_anyones = *top != ".." && (!leads_outside(path) || rest.contains(&".."));
        let Some((owner, file)) = owner(&composed(top), is_folder).filter(|_| is_anyones) else {
            self.skipped.insert(path.trim_start_matches("./").to_owned());
            return;
        };
        let within = if is_folder { rest.join("/") } else { file };
        self.teams.entry(owner).or_default().push((index, within));
    }

    pub fn owners(&self) -> Vec<Owner> {
        self.teams.keys().cloned().collect()
    }

    pub fn unpack(&mut self, owner: &Owner, unpacker: &mut Unpacker, to: &Path) -> Result<(), UnpackError> {
        let items = &self.teams[owner];
        match &mut self.files {
            Files::Zip(zip) => unpacker.zip_members(zip, items, to),
            Files::Folder(paths) => {
                items.iter().try_for_each(|(index, name)| unpacker.copy(&paths[*index], name, to))
            }
        }
    }
}

fn is_ignored(name: &str) -> bool {
    is_litter(name) || name.starts_with('.')
}

/// Whether a zip's only folder holds the teams. Otherwise it is the only team, as in a zip with one late entry.
fn has_top_folder(paths: &[String], zip_stem: &str) -> bool {
    let paths = paths.iter().filter(|path| !leads_outside(path)).map(|path| parts(path));
    let paths: Vec<_> = paths.filter(|parts| !parts.iter().take(2).any(|part| is_ignored(part))).collect();
    let names_at =
        |depth| paths.iter().filter_map(|parts| parts.get(depth).copied()).collect::<BTreeSet<_>>();
    let (tops, children) = (names_at(0), names_at(1));
    let Some(top) = tops.first().filter(|top| tops.len() == 1 && moodle(top).is_none()) else { return false };
    let is_project = children.iter().any(|child| is_code(child) || ["src", "tests"].contains(child));
    let folders = paths.iter().filter(|parts| parts.len() > 2).map(|parts| parts[1]);
    let teams: BTreeSet<_> = folders.chain(children.iter().filter_map(|child| archive_stem(child))).collect();
    let is_from_a_site = children.iter().any(|child| moodle(child).or(canvas(child)).is_some());
    is_from_a_site || (!is_project && (teams.len() > 1 || *top == zip_stem))
}

/// With the name that a file had before the site renamed it.
fn owner(name: &str, is_folder: bool) -> Option<(Owner, String)> {
    let plain = || {
        let script = Path::new(name).file_stem().filter(|_| is_code(name)).and_then(|stem| stem.to_str());
        let stem = if is_folder { name } else { archive_stem(name).or(script)? };
        Some((Owner { name: stem.to_owned(), number: None }, name.to_owned()))
    };
    moodle(name).or_else(|| canvas(name)).or_else(plain)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Ada Lovelace_123_assignsubmission_file_`, and then a file's name unless it is a folder.
fn moodle(name: &str) -> Option<(Owner, String)> {
    let (who, what) = name.split_once(MOODLE_MARK)?;
    let (who, number) = who.rsplit_once('_').filter(|(_, number)| is_number(number))?;
    let file = what.split_once('_').map(|(_, file)| file).filter(|file| !file.is_empty()).unwrap_or(what);
    Some((Owner { name: who.to_owned(), number: Some(number.to_owned()) }, file.to_owned()))
}

/// `lovelaceada_LATE_123_456_agent-1.py`. The `LATE` is optional, and a file that is sent again gets `-1`, `-2` and so on.
fn canvas(name: &str) -> Option<(Owner, String)> {
    let words: Vec<_> = name.split('_').collect();
    // Shorter numbers are more likely part of a date.
    let is_id = |word: &str| is_number(word) && word.len() > 2;
    let at = 1 + words.get(1..)?.windows(3).position(|next| is_id(next[0]) && is_id(next[1]))?;
    let is_late = at > 1 && words[at - 1].eq_ignore_ascii_case("late");
    let file = words[at + 2..].join("_");
    let original = file.rsplit_once('.').and_then(|(stem, extension)| {
        let (stem, _) = stem.rsplit_once('-').filter(|(_, count)| is_number(count) && count.len() <= 2)?;
        Some(format!("{stem}.{extension}"))
    });
    let owner =
        Owner { name: words[..at - usize::from(is_late)].join("_"), number: Some(words[at].to_owned()) };
    Some((owner, original.filter(|original| archive_stem(original).is_none()).unwrap_or(file)))
}
