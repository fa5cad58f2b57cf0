//! What differs between Unix and Windows in files and command lines.

use std::io;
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

/// Gives the owner the right to write to a copy of a file that was read-only.
#[cfg(unix)]
pub fn make_writable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(
        path,
        std::fs::Permissions::from_mode(path.metadata()?.permissions().mode() & 0o777 | 0o600),
    )
}

#[cfg(unix)]
pub fn quote(word: &str) -> String {
    shell_words::quote(word).into_owned()
}

#[expect(clippy::permissions_set_readonly_false, reason = "on Windows it opens the file to nobody else")]
#[cfg(windows)]
pub fn make_writable(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(false);
    std::fs::set_permissions(path, permissions)
}

#[cfg(windows)]
pub fn quote(word: &str) -> String {
    if word.is_empty() || word.contains([' ', '"']) {
        format!("\"{}\"", word.replace('"', "\\\""))
    } else {
        word.to_owned()
    }
}

/// As one line for this system's shell.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}
