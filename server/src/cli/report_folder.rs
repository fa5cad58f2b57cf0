//! The folder of a report. Its files are written under other names first, so that a failure leaves it as it was.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

pub struct ReportFolder {
    path: PathBuf,
    /// Each file as it is now, which is deleted when this is dropped, and where it is to go.
    unfinished: Vec<(TempPath, PathBuf)>,
}

/// Its errors name it.
pub struct ReportFile {
    file: BufWriter<File>,
    path: PathBuf,
}

impl ReportFolder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), unfinished: Vec::new() }
    }

    /// The file must be flushed.
    pub fn create(&mut self, name: &str) -> io::Result<ReportFile> {
        let path = self.path.join(name);
        let temporary = path.with_added_extension(format!("{}.part", std::process::id()));
        let created =
            fs::create_dir_all(path.parent().unwrap_or(&self.path)).and_then(|()| File::create(&temporary));
        let file = BufWriter::new(created.map_err(|error| naming(&path, &error))?);
        self.unfinished.push((TempPath::try_from_path(temporary)?, path.clone()));
        Ok(ReportFile { file, path })
    }

    pub fn write(&mut self, name: &str, text: &str) -> io::Result<()> {
        let mut file = self.create(name)?;
        file.write_all(text.as_bytes()).and_then(|()| file.flush())
    }

    /// Gives the files their names. Returns the others there that would pass for part of the report, which are not
    /// deleted, since they may be the user's work.
    pub fn finish(self) -> Result<BTreeSet<PathBuf>> {
        let mut written = HashSet::new();
        for (temporary, path) in self.unfinished {
            temporary
                .persist(&path)
                .map_err(io::Error::from)
                .with_context(|| format!("cannot write {}", path.display()))?;
            written.insert(path);
        }
        let folders = [self.path.clone(), self.path.join("teams")];
        let present = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let is_alike = |path: &PathBuf| {
            path.extension().is_some_and(|kind| ["md", "csv", "svg", "html"].iter().any(|own| kind == *own))
        };
        Ok(present.filter(|path| is_alike(path) && !written.contains(path)).collect())
    }
}

impl Write for ReportFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| naming(&self.path, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|error| naming(&self.path, &error))
    }
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
