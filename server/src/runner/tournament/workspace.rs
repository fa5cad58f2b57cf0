//! Where a run's entries are prepared, and what must be kept from them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_results::store::files;

use super::scratch::Scratch;
use super::{Entry, TournamentFile, tokens_file};

/// Beside a database: a folder for each of its leagues.
pub fn leagues_folder(db: &Path) -> PathBuf {
    files::beside(db, "-league")
}

pub struct Workspace {
    scratch: Scratch,
    /// The folders that a sandbox does not show.
    pub hidden: Vec<PathBuf>,
    own_files: Vec<PathBuf>,
    db: PathBuf,
}

impl Workspace {
    /// `db` is the database, which no agent may get.
    pub fn new(file: &TournamentFile, db: &Path) -> Result<Self> {
        Self::around(&file.entries, &file.folder, &file.sources, db)
    }

    /// `folder` and the `sources` are the user's own.
    pub fn around(entries: &[Entry], folder: &Path, sources: &[PathBuf], db: &Path) -> Result<Self> {
        let scratch = Scratch::new().context("cannot make a folder for the agents' copies")?;
        let db = db.canonicalize().or_else(|_| std::path::absolute(db))?;
        let dirs = entries.iter().filter_map(|entry| entry.settings.dir.clone());
        let private = [
            db.parent().map(Path::to_owned),
            std::env::home_dir(),
            Some(folder.to_owned()),
            Some(scratch.path.clone()),
            Some(leagues_folder(&db)),
        ];
        Ok(Self {
            hidden: private
                .into_iter()
                .flatten()
                .chain(dirs)
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            own_files: [&[tokens_file(&db), leagues_folder(&db), scratch.path.clone()], sources].concat(),
            db,
            scratch,
        })
    }

    /// The private folder of the entrant with this number.
    pub fn folder(&self, number: usize) -> PathBuf {
        self.scratch.path.join(number.to_string())
    }

    pub fn sockets(&self) -> PathBuf {
        self.scratch.path.clone()
    }

    /// Whether a file is the arena's or the teacher's, and so no part of an entry whose folder contains it.
    pub fn owns(&self, path: &Path) -> bool {
        self.own_files.iter().any(|own| own == path) || files::is_file_of(&self.db, path)
    }
}
