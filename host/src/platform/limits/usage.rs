//! How many bytes an agent uses.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{files_in, is_too_deep, threads_by_process};
use crate::platform::proc::{bytes_in, read, resident, sum_of};

const REST_PER_EXACT_SAMPLE: u32 = 30;
const LONGEST_REST: Duration = Duration::from_secs(2);

pub fn of_file_system(path: &str) -> io::Result<u64> {
    let system = rustix::fs::statvfs(path)?;
    Ok((system.f_blocks - system.f_bfree) * system.f_frsize)
}

/// What an ordinary user can still write to the disk that holds this path.
pub fn free_disk(path: &Path) -> Option<u64> {
    rustix::fs::statvfs(path).ok().map(|system| system.f_bavail * system.f_frsize)
}

/// A folder that is too deep to be measured is over every limit.
pub fn of_folder(folder: &Path) -> u64 {
    let sizes = files_in(folder).map(|(path, own)| {
        if own.is_dir() && is_too_deep(&path, folder) { u64::MAX } else { own.blocks().max(1) * 512 }
    });
    sizes.fold(0, u64::saturating_add)
}

/// Watches the memory of this process's descendants. An exact sample is slow, and takes the agent's own CPU time.
#[derive(Default)]
pub struct MemoryWatch {
    /// After an exact sample: until when it is trusted, and by how much the quick sum was too high.
    trusted: Option<(Instant, u64)>,
}

impl MemoryWatch {
    pub fn is_over(&mut self, bytes: u64) -> bool {
        let quick: u64 = processes().iter().map(|thread| resident(thread)).sum();
        let began = Instant::now();
        let excess = self.trusted.filter(|&(until, _)| began < until).map_or(0, |(_, excess)| excess);
        // The quick sum counts a shared page many times, so it can only acquit.
        if quick.saturating_sub(excess) <= bytes {
            return false;
        }
        let exact = exact_sum();
        let rest = (REST_PER_EXACT_SAMPLE * began.elapsed()).min(LONGEST_REST);
        self.trusted = Some((Instant::now() + rest, quick.saturating_sub(exact)));
        // A process that is just starting another shows its memory twice.
        exact > bytes && exact_sum() > bytes
    }
}

/// A thread of each descendant. Any thread tells of its whole process, unless it has exited.
fn processes() -> Vec<PathBuf> {
    let living = |threads: Vec<PathBuf>| threads.into_iter().find(|thread| resident(thread) > 0);
    threads_by_process(std::process::id()).into_iter().skip(1).filter_map(living).collect()
}

fn exact_sum() -> u64 {
    let shares: Vec<_> = processes().into_iter().map(|thread| (share(&thread), thread)).collect();
    // One that has exited meanwhile must not count, since the others' shares have grown by its own.
    shares.iter().map(|(share, thread)| share.unwrap_or(u64::MAX).min(resident(thread))).sum()
}

/// With each page divided among the processes that share it. Files are left out, since they are counted whole.
fn share(thread: &Path) -> Option<u64> {
    let private = bytes_in(thread, "smaps_rollup", &["Pss_Anon:", "SwapPss:"])?;
    let (mappings, mut is_shared_memory) = (read(thread, "smaps")?, false);
    let shared = mappings.lines().filter(|line| {
        let is_heading = line.split(' ').next().is_some_and(|word| word.contains('-'));
        if is_heading {
            is_shared_memory = line.ends_with("/dev/zero (deleted)") || line.contains("[anon_shmem:");
        }
        is_shared_memory
    });
    Some(private + sum_of(shared, &["Pss:"]) * 1024)
}
