//! Which cores a process may run on.

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tokio::process::Command;

use super::threads_by_process;

/// Bounds the time that [`pin`] takes, where an agent keeps starting threads.
const MAX_PASSES: usize = 16;

/// Those that the arena itself may use, which a cluster's job or `taskset` may have narrowed.
pub fn usable_cores() -> Vec<usize> {
    let Ok(own) = sched_getaffinity(None) else { return Vec::new() };
    (0..CpuSet::MAX_CPU).filter(|&core| own.is_set(core)).collect()
}

/// A name that the hardware threads of one physical core have in common.
pub fn physical_core(core: usize) -> String {
    std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list"))
        .unwrap_or_else(|_| core.to_string())
}

#[expect(unsafe_code)]
pub fn pin_at_start(command: &mut Command, cores: &[usize]) {
    let cores = set_of(cores);
    // SAFETY: between fork and exec, the closure makes one system call, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(move || Ok(sched_setaffinity(None, &cores)?)) };
}

/// Moves every thread of a process and of its descendants to these cores.
pub fn pin(process: u32, cores: &[usize]) {
    let cores = set_of(cores);
    // A thread that has not been moved yet may start another meanwhile.
    for _ in 0..MAX_PASSES {
        let threads = threads_by_process(process).into_iter().flatten();
        let moved = threads
            .filter_map(|thread| Pid::from_raw(thread.file_name()?.to_str()?.parse().ok()?))
            .filter(|&thread| sched_getaffinity(Some(thread)).is_ok_and(|now| now != cores))
            .filter(|&thread| sched_setaffinity(Some(thread), &cores).is_ok());
        if moved.count() == 0 {
            return;
        }
    }
}

fn set_of(cores: &[usize]) -> CpuSet {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    set
}
