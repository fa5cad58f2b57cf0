//! A sandbox's read-only view of the machine. Each file is at its real path, and the links that lead to it are links
//! there too, so that a path means the same inside and outside.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use arena_host::platform::copy_link;

/// Where the sandbox has its own `tmp`, which it can write to, and which lasts from one process to the next.
pub const TEMP_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];

/// Linux follows no more in one path.
const MAX_LINKS: usize = 40;

#[derive(PartialEq)]
enum Mount {
    Shown,
    /// An empty folder, over one that would otherwise show.
    Cover,
    Symlink(PathBuf),
    /// One that a path enters only to leave it by `..`.
    Folder,
}

/// By path, so that the deeper mount comes later and wins.
#[derive(Default)]
pub struct Mounts(BTreeMap<PathBuf, Mount>);

impl Mounts {
    /// `hidden` holds real paths. One of them shows only as far as `shown` names something inside it.
    pub fn new(shown: impl Iterator<Item = PathBuf>, hidden: &[PathBuf]) -> Self {
        let mut wanted = Self::default();
        for path in shown.filter_map(|path| std::path::absolute(path).ok()).filter(|path| path.exists()) {
            let real = wanted.follow(PathBuf::new(), &path, MAX_LINKS);
            wanted.0.insert(real, Mount::Shown);
        }
        let mut mounts = Self::default();
        let mut paths: Vec<_> = wanted.0.keys().chain(hidden).cloned().collect();
        paths.sort();
        paths.dedup();
        for path in paths {
            let (mount, is_showing) = (wanted.0.remove(&path), mounts.around(&path) == Some(&Mount::Shown));
            if hidden.contains(&path) && (is_showing || mount == Some(Mount::Shown)) {
                mounts.0.insert(path, Mount::Cover);
            } else if !is_showing {
                mounts.0.extend(mount.map(|mount| (path, mount)));
            }
        }
        mounts
    }

    /// The real path of `path` from the real folder `at`. Notes what it passes on the way.
    fn follow(&mut self, mut at: PathBuf, path: &Path, links_left: usize) -> PathBuf {
        for component in path.components() {
            if component == Component::ParentDir {
                self.0.entry(at.clone()).or_insert(Mount::Folder);
                at.pop();
                continue;
            }
            let next = at.join(component);
            at = match next.read_link() {
                Ok(target) if links_left > 0 => {
                    let real = self.follow(at, &target, links_left - 1);
                    self.0.insert(next, Mount::Symlink(target));
                    real
                }
                _ => next,
            };
        }
        at
    }

    /// The innermost mount that holds this path.
    fn around(&self, path: &Path) -> Option<&Mount> {
        path.ancestors().filter_map(|folder| self.0.get(folder)).find(|mount| **mount != Mount::Folder)
    }

    /// An older bubblewrap cannot make a link that is there already, as it is in `tmp` for an agent's second
    /// process. So such a link gets a new folder around it or, directly in `tmp`, is made from here.
    pub fn keep_links_out_of(&mut self, tmp: &Path) {
        let links = self.0.iter().filter(|(_, mount)| matches!(mount, Mount::Symlink(_)));
        for link in links.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            let is_in_temp =
                |path: &&Path| TEMP_FOLDERS.iter().any(|temp| path.parent() == Some(temp.as_ref()));
            let Some(top) = link.ancestors().find(is_in_temp) else { continue };
            if top == link {
                let _made_before = copy_link(top, &tmp.join(top.file_name().unwrap_or_default()));
                self.0.remove(top);
            } else if self.0.get(top) != Some(&Mount::Shown) {
                self.0.insert(top.to_owned(), Mount::Cover);
            }
        }
    }

    /// As bubblewrap takes them.
    pub fn arguments(&self) -> Vec<OsString> {
        let mounts = self.0.iter().flat_map(|(path, mount)| {
            // bubblewrap would close a folder that it makes on the way to all but its owner.
            let parent = vec!["--dir".into(), path.parent().unwrap_or(path).into()];
            let own: Vec<OsString> = match mount {
                Mount::Shown => vec!["--ro-bind".into(), path.into(), path.into()],
                Mount::Cover => vec!["--tmpfs".into(), path.into()],
                Mount::Symlink(target) => vec!["--symlink".into(), target.into(), path.into()],
                Mount::Folder => vec!["--dir".into(), path.into()],
            };
            [parent, own].concat()
        });
        let covers = self.0.iter().filter(|(_, mount)| **mount == Mount::Cover);
        mounts.chain(covers.flat_map(|(path, _)| ["--remount-ro".into(), path.into()])).collect()
    }
}
