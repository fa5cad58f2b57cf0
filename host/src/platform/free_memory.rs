//! How much more memory the arena's agents could use. Only Linux tells.

use std::fs::read_to_string;
use std::path::Path;

use super::proc::{bytes_in, sum_of};

/// For each version of cgroups: its controller's name, its folder, the file with the limit, and the lines of
/// `memory.stat` for what cannot be taken back.
const CGROUPS: [(&str, &str, &str, [&str; 2]); 2] = [
    ("", "/sys/fs/cgroup", "memory.max", ["anon", "shmem"]),
    ("memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", ["total_rss", "total_shmem"]),
];

/// In bytes, or 0 if it is not known. A container or a cluster's job may have less than the machine.
pub fn free_memory() -> u64 {
    let mut free = bytes_in(Path::new("/proc"), "meminfo", &["MemAvailable:"]).unwrap_or(0);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    for (controller, group) in groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/")) {
        let Some((_, root, limit, used)) = CGROUPS.iter().find(|(name, ..)| *name == controller) else {
            continue;
        };
        for group in Path::new(group).ancestors() {
            let read = |file| read_to_string(Path::new(root).join(group).join(file)).unwrap_or_default();
            if let Ok(limit) = read(*limit).trim().parse::<u64>() {
                free = free.min(limit.saturating_sub(sum_of(read("memory.stat").lines(), used)));
            }
        }
    }
    free
}
