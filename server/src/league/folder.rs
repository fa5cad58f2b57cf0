//! A league's private folder beside the database: its key, the uploads that wait, and the files of each version.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_host::platform::keep_private;
use arena_host::platform::limits::{free_disk, open_files};
use arena_results::ids;
use arena_results::league::Ledger;

use crate::runner::tournament::leagues_folder;

const KEY: &str = "key";
const INCOMING: &str = "incoming";
const VERSIONS: &str = "versions";

/// Uploads never take the last of the disk, which the database needs.
const RESERVE_BYTES: u64 = 16 << 20;

pub struct LeagueFolder {
    pub path: PathBuf,
    /// Every link follows from it.
    key: String,
}

impl LeagueFolder {
    pub fn path_of(db: &Path, league: &str) -> Result<PathBuf> {
        Ok(leagues_folder(&db.canonicalize()?).join(league))
    }

    pub fn has_key(path: &Path) -> bool {
        path.join(KEY).is_file()
    }

    /// Makes whatever is missing.
    pub fn open(path: PathBuf) -> Result<Self> {
        let open = || -> io::Result<String> {
            fs::create_dir_all(&path)?;
            keep_private(&path)?;
            [INCOMING, VERSIONS].iter().try_for_each(|name| fs::create_dir_all(path.join(name)))?;
            if !Self::has_key(&path) {
                let mut key = tempfile::NamedTempFile::new_in(&path)?;
                key.write_all(ids::secret().as_bytes())?;
                key.as_file().sync_all()?;
                // Another command may have been quicker, and then its key stands.
                let _ = key.persist_noclobber(path.join(KEY));
            }
            fs::read_to_string(path.join(KEY))
        };
        let key = open().with_context(|| format!("cannot use the folder {}", path.display()))?;
        Ok(Self { path, key })
    }

    pub fn key_digest(&self) -> String {
        ids::digits(ids::hash((&self.key, "digest")), 16)
    }

    pub fn seed(&self) -> u64 {
        ids::hash((&self.key, "seed")) as u64
    }

    pub fn id_secret(&self) -> String {
        ids::digits(ids::hash((&self.key, "games")), ids::SECRET_CHARS)
    }

    /// Of a team's link, or with `None` of the staff's.
    pub fn secret(&self, team: Option<&str>, ledger: &Ledger) -> String {
        let of_team = |name| ledger.team(name).map_or(0, |team| team.replaced_links);
        let replaced = team.map_or(ledger.league.replaced_links, of_team);
        ids::digits(ids::hash((&self.key, "link", team, replaced)), ids::SECRET_CHARS)
    }

    /// The secret comes after `#`, so a browser never sends it in an address, and no proxy can log it.
    pub fn link(&self, url: &str, team: Option<&str>, ledger: &Ledger) -> String {
        format!("{url}/{}#{}", if team.is_some() { "team" } else { "staff" }, self.secret(team, ledger))
    }

    /// An upload as it came, until it has been checked.
    pub fn archive(&self, upload: &str) -> PathBuf {
        self.path.join(INCOMING).join(upload)
    }

    /// It holds the upload's `files`, and the `work` and `tmp` that its setup has left.
    pub fn version(&self, upload: &str) -> PathBuf {
        self.path.join(VERSIONS).join(upload)
    }

    pub fn files(&self, upload: &str) -> PathBuf {
        self.version(upload).join("files")
    }

    pub fn has_versions(&self) -> bool {
        self.path.join(VERSIONS).read_dir().is_ok_and(|mut versions| versions.next().is_some())
    }

    pub fn has_room_for(&self, bytes: u64) -> bool {
        free_disk(&self.path).is_none_or(|free| free >= RESERVE_BYTES.saturating_add(bytes))
    }

    pub fn create_archive(&self, upload: &str) -> io::Result<(File, tempfile::TempPath)> {
        let path = self.archive(upload);
        Ok((File::create_new(&path)?, tempfile::TempPath::try_from_path(path)?))
    }

    /// Deletes what a league that was killed has left half done. A version that the ledger does not know stays, since
    /// the database may be an older backup.
    pub fn delete_unfinished(&self, ledger: &Ledger) -> Result<()> {
        for entry in self.path.join(INCOMING).read_dir()? {
            let entry = entry?;
            if ledger.queue.iter().all(|upload| entry.file_name() != *upload.id) {
                delete(&entry.path())?;
            }
        }
        let uploads = ledger.teams().flat_map(|team| ledger.uploads(&team.name));
        let mut unwanted =
            uploads.filter(|upload| upload.version().is_none_or(|version| version.disk.is_none()));
        Ok(unwanted.try_for_each(|upload| delete(&self.version(&upload.id)))?)
    }
}

/// A file or a folder, if it is there, whatever permissions a setup has left in it.
pub fn delete(path: &Path) -> io::Result<()> {
    open_files(path);
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
