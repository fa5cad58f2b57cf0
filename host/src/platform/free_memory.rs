//! How much more memory the arena's agents could use. Only Linux tells.

use std::fs::read_to_string;
use std::path::Path;

/// For each version of cgroups: its controller's name, its folder, the file with the limit, and the lines of
/// `memory.stat` for what cannot be taken back.
const CGROUPS: [(&str, &str, &str, [&str; 2]); 2] = [
    ("", "/sys/fs/cgroup", "memory.max", ["anon", "shmem"]),
    ("memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", ["total_rss", "total_shmem"]),
];

/// In bytes, or 0 if it is not known. A container or a cluster's job may have less than the machine.
pub fn free_memory() -> u64 {
    let mut free = sum_of(&read_to_string("/proc/meminfo").unwrap_or_default(), &["MemAvailable:"]) * 1024;
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    for (controller, group) in groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/")) {
        let Some((_, root, limit, used)) = CGROUPS.iter().find(|(name, ..)| *name == controller) else {
            continue;
        };
        for group in Path::new(group).ancestors() {
            let read = |file| read_to_string(Path::new(root).join(group).join(file)).unwrap_or_default();
            if let Ok(limit) = read(*limit).trim().parse::<u64>() {
                free = free.min(limit.saturating_sub(sum_of(&read("memory.stat"), used)));
            }
        }
    }
    free
}

/// Adds up the number that follows each of these keys at the start of a line.
pub(super) fn sum_of(text: &str, keys: &[&str]) -> u64 {
    let number = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().filter(|key| keys.contains(key)).and(words.next())?.parse::<u64>().ok()
    };
    text.lines().filter_map(number).sum()
}
