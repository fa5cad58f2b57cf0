use std::path::Path;

/// Tells the file at a path from any other that takes its place. `None` where there is none.
///
/// It does not open the file, since closing that would release this program's SQLite locks on it.
#[cfg(unix)]
pub fn file_id(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

/// Windows lets nobody delete or replace a file that SQLite has open.
#[cfg(windows)]
pub fn file_id(path: &Path) -> Option<(u64, u64)> {
    path.exists().then_some((0, 0))
}
