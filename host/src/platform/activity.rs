//! Whether a program is at work, or waits for its next message. Only Linux tells, in `/proc`.

use std::fs::{read_dir, read_to_string};
use std::path::Path;

/// Bounds the time that one look takes. A program with more threads counts as idle.
const MAX_THREADS: usize = 256;

/// Whether this process, or any that it has started, is running or in a timed sleep.
pub fn is_at_work(process: u32) -> bool {
    // During one look, a thread may wake one that has been seen already.
    look(process) || look(process)
}

fn look(process: u32) -> bool {
    let (mut processes, mut seen) = (vec![process.to_string()], 0);
    while let Some(id) = processes.pop() {
        for thread in read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
            seen += 1;
            if seen > MAX_THREADS {
                return false;
            }
            // A runtime's other threads often sleep in a loop, whatever the program does.
            let (is_main, thread) = (thread.file_name() == *id, thread.path());
            if is_running(&thread) || is_main && read(&thread, "wchan").contains("nanosleep") {
                return true;
            }
            processes.extend(read(&thread, "children").split_whitespace().map(str::to_owned));
        }
    }
    false
}

/// Waiting for a processor or for the disk counts too. The state follows the name, which may hold any character.
fn is_running(thread: &Path) -> bool {
    read(thread, "stat").rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
}

fn read(thread: &Path, file: &str) -> String {
    read_to_string(thread.join(file)).unwrap_or_default()
}
