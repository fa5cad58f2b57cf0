//! Brings a team's files to the top of its folder, out of the archives and folders that they were wrapped in.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::detect::is_code;
use super::unpack::{UnpackError, Unpacker, archive_stem};
use crate::runner::AGENT_FILE;
use crate::runner::tournament::REQUIREMENTS;

const MAX_NESTED_ARCHIVES: usize = 3;

/// `folder` was filled by `unpacker`, so it has no links. Temporary folders are made beside it.
pub fn unwrap(folder: &Path, unpacker: &mut Unpacker) -> Result<(), UnpackError> {
    let spare = || tempfile::tempdir_in(folder.parent().unwrap_or(folder));
    let mut archives = 0;
    loop {
        remove_empty_environments(folder)?;
        if let Some(top) = top_folder(folder)? {
            let spare = spare()?;
            let moved = spare.path().join("top");
            fs::rename(top, &moved)?;
            move_contents(&moved, folder)?;
        } else if let Some(archive) = only_archive(folder).filter(|_| archives < MAX_NESTED_ARCHIVES) {
            let spare = spare()?;
            unpacker.archive(&archive, spare.path())?;
            fs::remove_file(archive)?;
            remove_empty_environments(spare.path())?;
            move_contents(&top_folder(spare.path())?.unwrap_or(spare.path().to_owned()), folder)?;
            archives += 1;
        } else {
            return Ok(());
        }
    }
}

fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    folder.read_dir()?.map(|child| Ok(child?.path())).collect()
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// An environment leaves its own folder behind, empty or with only a `.gitignore`. It would hide the top folder.
fn remove_empty_environments(folder: &Path) -> io::Result<()> {
    for child in children(folder)?.iter().filter(|child| child.is_dir() && name(child).contains("env")) {
        if children(child)?.iter().all(|inner| [".gitignore", "CACHEDIR.TAG"].contains(&name(inner))) {
            fs::remove_dir_all(child)?;
        }
    }
    Ok(())
}

/// A folder that only wraps the project. A Python package is part of the project.
fn top_folder(folder: &Path) -> io::Result<Option<PathBuf>> {
    let (folders, files): (Vec<_>, Vec<_>) = children(folder)?.into_iter().partition(|child| child.is_dir());
    let [top] = &folders[..] else { return Ok(None) };
    let is_project = [AGENT_FILE, REQUIREMENTS, "package.json"].iter().any(|file| top.join(file).exists());
    let wraps = files.is_empty() || (is_project && !files.iter().any(|file| is_code(name(file))));
    Ok((wraps && !top.join("__init__.py").exists()).then(|| top.clone()))
}

/// Beside code, an archive is the agent's data, and stays as it is.
fn only_archive(folder: &Path) -> Option<PathBuf> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let files: Vec<_> = files.map(|file| file.into_path()).collect();
    let mut archives = files.iter().filter(|file| archive_stem(name(file)).is_some());
    let only = archives.next().filter(|_| archives.next().is_none());
    only.filter(|_| !files.iter().any(|file| is_code(name(file)))).cloned()
}

fn move_contents(from: &Path, to: &Path) -> io::Result<()> {
    for child in children(from)? {
        let target = to.join(child.file_name().unwrap_or_default());
        if child.is_dir() && target.is_dir() {
            move_contents(&child, &target)?;
        } else {
            fs::rename(&child, target)?;
        }
    }
    Ok(())
}
