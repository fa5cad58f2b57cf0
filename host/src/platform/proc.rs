//! What Linux tells of a process or a thread, in its folder in `/proc`. Elsewhere, all of it is empty.

use std::path::{Path, PathBuf};
use std::time::Duration;

/// The unit of the times.
const TICK: Duration = Duration::from_millis(10);

pub struct Stat {
    /// Waiting for a processor or for the disk counts too.
    pub is_running: bool,
    /// Of those that it has waited for.
    pub children_cpu: Duration,
    /// Tells it from a later process with the same id.
    pub start: u64,
}

impl Stat {
    pub fn read(folder: &Path) -> Option<Self> {
        let text = read(folder, "stat")?;
        // The name may hold any character. The state, which follows it, is field 3 in `man proc_pid_stat`.
        let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        Some(Self {
            is_running: ["R", "D"].contains(&fields[0]),
            children_cpu: TICK * u32::try_from(number(16)? + number(17)?).ok()?,
            start: number(22)?,
        })
    }
}

pub fn folder(process: u32) -> PathBuf {
    format!("/proc/{process}").into()
}

/// These files hold names that the process chooses, which need not be UTF-8.
pub fn read(folder: &Path, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&std::fs::read(folder.join(file)).ok()?).into_owned())
}

/// Their folders.
pub fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    folder(process).join("task").read_dir().into_iter().flatten().flatten().map(|thread| thread.path())
}

/// The processes that a thread has started.
pub fn children(thread: &Path) -> Vec<u32> {
    read(thread, "children").unwrap_or_default().split_whitespace().flat_map(str::parse).collect()
}

pub fn is_running(thread: &Path) -> bool {
    Stat::read(thread).is_some_and(|stat| stat.is_running)
}

/// Its memory that no file holds, in bytes.
pub fn resident(folder: &Path) -> u64 {
    bytes_in(folder, "status", &["RssAnon:", "RssShmem:", "VmSwap:"]).unwrap_or(0)
}

/// Adds up the lines such as `Pss:  12 kB` that have one of these keys.
pub fn bytes_in(folder: &Path, file: &str, keys: &[&str]) -> Option<u64> {
    Some(sum_of(read(folder, file)?.lines(), keys) * 1024)
}

/// Adds up the number that follows each of these keys at the start of a line.
pub fn sum_of<'a>(lines: impl Iterator<Item = &'a str>, keys: &[&str]) -> u64 {
    let number = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().filter(|key| keys.contains(key)).and(words.next())?.parse::<u64>().ok()
    };
    lines.filter_map(number).sum()
}
