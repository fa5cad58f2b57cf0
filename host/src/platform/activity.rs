//! Whether a program is at work, or waits for its next message. Only Linux tells, in `/proc`.

use super::proc;

/// Bounds the time that one look takes. A program with more threads counts as idle.
const MAX_THREADS: usize = 256;

/// Whether this process, or any that it has started, is running or in a timed sleep.
pub fn is_at_work(process: u32) -> bool {
    // During one look, a thread may wake one that has been seen already.
    look(process) || look(process)
}

fn look(process: u32) -> bool {
    let (mut processes, mut seen) = (vec![process], 0);
    while let Some(id) = processes.pop() {
        for thread in proc::threads(id) {
            seen += 1;
            if seen > MAX_THREADS {
                return false;
            }
            // A runtime's other threads often sleep in a loop, whatever the program does.
            let is_main = thread.ends_with(id.to_string());
            let sleeps = || proc::read(&thread, "wchan").is_some_and(|call| call.contains("nanosleep"));
            if proc::is_running(&thread) || is_main && sleeps() {
                return true;
            }
            processes.extend(proc::children(&thread));
        }
    }
    false
}
