//! How many bytes an agent uses.

use std::fs::read;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{files_in, threads_by_process};

pub fn of_file_system(path: &str) -> io::Result<u64> {
    let system = rustix::fs::statvfs(path)?;
    Ok((system.f_blocks - system.f_bfree) * system.f_frsize)
}

pub fn of_folder(folder: &Path) -> u64 {
    files_in(folder).map(|(_, metadata)| metadata.blocks().max(1) * 512).sum()
}

/// Whether the descendants of this process have more than this together.
pub fn has_more_memory_than(bytes: u64) -> bool {
    let processes = threads_by_process(std::process::id());
    // Any thread tells of its whole process, unless it has exited.
    let resident = |threads: &Vec<PathBuf>| {
        threads.iter().map(|thread| (thread.clone(), resident(thread))).find(|&(_, bytes)| bytes > 0)
    };
    let processes: Vec<_> = processes.iter().skip(1).filter_map(resident).collect();
    // The quick sum counts a shared page many times, so it can only acquit.
    processes.iter().map(|(_, resident)| resident).sum::<u64>() > bytes
        && processes.iter().map(|(thread, resident)| share(thread).unwrap_or(*resident)).sum::<u64>() > bytes
}

fn resident(thread: &Path) -> u64 {
    sum(text(&thread.join("status")).unwrap_or_default().lines(), &["RssAnon:", "RssShmem:", "VmSwap:"])
}

/// With each page divided among the processes that share it. Files are left out, since they are counted whole.
fn share(thread: &Path) -> Option<u64> {
    let private = sum(text(&thread.join("smaps_rollup"))?.lines(), &["Pss_Anon:", "SwapPss:"]);
    let (mappings, mut is_shared_memory) = (text(&thread.join("smaps"))?, false);
    let shared = mappings.lines().filter(|line| {
        let is_heading = line.split(' ').next().is_some_and(|word| word.contains('-'));
        if is_heading {
            is_shared_memory = line.ends_with("/dev/zero (deleted)") || line.contains("[anon_shmem:");
        }
        is_shared_memory
    });
    Some(private + sum(shared, &["Pss:"]))
}

/// These files hold names that the agent chooses, which need not be UTF-8.
fn text(path: &Path) -> Option<String> {
    read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// Of the lines such as `Pss:  12 kB` that have one of these names.
fn sum<'a>(lines: impl Iterator<Item = &'a str>, names: &[&str]) -> u64 {
    let values = lines.filter_map(|line| names.iter().find_map(|name| line.strip_prefix(name)));
    values.filter_map(|value| value.split_whitespace().next()?.parse::<u64>().ok()).sum::<u64>() * 1024
}
