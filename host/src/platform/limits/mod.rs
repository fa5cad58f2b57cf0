//! Enforces an agent's limits for an ordinary user, who has no cgroup. [`supervise`] runs around the sandbox, and
//! [`restrict`] within it.

mod cores;
mod restrict;
mod supervise;
mod usage;

use std::fs::{Permissions, read_dir, rename, set_permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::path::{Path, PathBuf};

use arena_results::ids;

pub use self::cores::{physical_core, pin, pin_at_start, usable_cores};
pub use self::restrict::restrict;
pub use self::supervise::{supervise, written};
pub use self::usage::{free_disk, of_folder as disk_of};
use super::proc;

/// The user and the group that a limited agent has where the arena is root, whom no limit on processes binds.
const NOBODY: u32 = 65534;

pub fn is_root() -> bool {
    rustix::process::getuid().is_root()
}

/// Makes a folder and all that it holds the property of the user that a limited agent runs as.
pub fn give_to_agent(folder: &Path) -> io::Result<()> {
    if !is_root() {
        return Ok(());
    }
    files_in(folder).try_for_each(|(path, _)| lchown(path, Some(NOBODY), Some(NOBODY)))
}

/// Lets the arena, and a backup, read and delete all that a `setup` has left in a folder. What lies too deep for that is
/// moved to the top. None of the setup's processes may be running.
pub fn open_files(folder: &Path) {
    let mut paths = vec![folder.to_owned()];
    while let Some(mut path) = paths.pop() {
        let Some(own) = path.symlink_metadata().ok().filter(|own| !own.is_symlink()) else { continue };
        let (mode, needed) = (own.permissions().mode(), if own.is_dir() { 0o700 } else { 0o400 });
        if mode & needed != needed {
            let _ = set_permissions(&path, Permissions::from_mode(mode | needed));
        }
        if own.is_dir() {
            if is_too_deep(&path, folder) {
                let top = folder.join(ids::secret());
                path = rename(&path, &top).map_or(path, |()| top);
            }
            paths.extend(entries(&path));
        }
    }
}

/// Much deeper, a path no longer reaches the files, and deleting them needs too many open folders.
fn is_too_deep(path: &Path, top: &Path) -> bool {
    path.strip_prefix(top).is_ok_and(|within| within.as_os_str().len() > 2048 || within.iter().count() > 256)
}

/// The folder itself and all that is below it. No link is followed.
fn files_in(folder: &Path) -> impl Iterator<Item = (PathBuf, std::fs::Metadata)> {
    let mut paths = vec![folder.to_owned()];
    std::iter::from_fn(move || {
        loop {
            let path = paths.pop()?;
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if metadata.is_dir() {
                paths.extend(entries(&path));
            }
            return Some((path, metadata));
        }
    })
}

/// For this process and each of its descendants, the folders of its threads in `/proc`.
fn threads_by_process(root: u32) -> Vec<Vec<PathBuf>> {
    let (mut waiting, mut found) = (vec![root], Vec::new());
    while let Some(id) = waiting.pop() {
        let threads: Vec<_> = proc::threads(id).collect();
        waiting.extend(threads.iter().flat_map(|thread| proc::children(thread)));
        found.push(threads);
    }
    found
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
