//! The last step before an agent's own code: its user, its number of processes, and the system calls that it loses.

use std::io;

use anyhow::{Context, Result};
use arena_results::limits::AgentLimits;
use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, ENOSYS, EPERM, sock_filter};
use rustix::process::{Gid, Resource, Rlimit, Uid, getrlimit, setrlimit};
use rustix::thread::{UnshareFlags, set_thread_gid, set_thread_groups, set_thread_uid, unshare_unsafe};

use super::{NOBODY, is_root};

/// The kernel's name for this build's numbering of system calls.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

/// On x86-64, every call has a second number from here on.
const X32_CALLS: u32 = 0x4000_0000;

/// Restricts this process, which must have one thread, and all that it starts.
#[expect(unsafe_code)]
pub fn restrict(limits: &AgentLimits) -> Result<()> {
    if is_root() {
        set_thread_groups(&[])
            .and_then(|()| set_thread_gid(Gid::from_raw(NOBODY)))
            .and_then(|()| set_thread_uid(Uid::from_raw(NOBODY)))
            .context("root cannot become the user nobody")?;
    }
    // In a user namespace of its own, only its own processes count, and it cannot trace the sandbox's helpers. No user
    // is mapped there, so the kernel refuses it any further namespace.
    // SAFETY: this flag leaves the table of file descriptors as it is.
    unsafe { unshare_unsafe(UnshareFlags::NEWUSER) }.context("cannot make a user namespace")?;
    if let Some(processes) = limits.processes {
        let most = Some(processes.min(getrlimit(Resource::Nproc).maximum.unwrap_or(u64::MAX)));
        setrlimit(Resource::Nproc, Rlimit { current: most, maximum: most })?;
    }
    let mut filter = filter(ARCHITECTURE.context("the limits need an x86-64 or ARM64 machine")?, limits);
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    let mode = libc::c_ulong::from(libc::SECCOMP_MODE_FILTER);
    // SAFETY: the program and its instructions outlive the call, which copies them.
    if unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) } != 0 {
        return Err(io::Error::last_os_error()).context("cannot filter system calls");
    }
    Ok(())
}

/// Each with its error. On `ENOSYS`, a library falls back on another way.
fn refused_calls(limits: &AgentLimits) -> Vec<(libc::c_long, i32)> {
    // Games could share the session's keys, and an io_uring has threads that may choose their core.
    let mut absent = vec![libc::SYS_add_key, libc::SYS_keyctl, libc::SYS_io_uring_setup];
    if limits.total_memory.is_some() || limits.disk.is_some() {
        // These hold memory that is in no process and no folder.
        absent.extend([libc::SYS_memfd_create, libc::SYS_shmget, libc::SYS_msgget, libc::SYS_semget]);
    }
    let affinity = limits.cpus.map(|_| (libc::SYS_sched_setaffinity, EPERM));
    absent.into_iter().map(|call| (call, ENOSYS)).chain(affinity).collect()
}

fn filter(architecture: u32, limits: &AgentLimits) -> Vec<sock_filter> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let refuse = |error: i32| step(BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32, 0, 0);
    let mut filter = vec![
        load(std::mem::offset_of!(libc::seccomp_data, arch)),
        step(BPF_JMP | BPF_JEQ, architecture, 1, 0),
        refuse(ENOSYS),
        load(std::mem::offset_of!(libc::seccomp_data, nr)),
        step(BPF_JMP | BPF_JGE, X32_CALLS, 0, 1),
        refuse(ENOSYS),
    ];
    for (call, error) in refused_calls(limits) {
        filter.extend([step(BPF_JMP | BPF_JEQ, call as u32, 0, 1), refuse(error)]);
    }
    filter.push(step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0));
    filter
}
