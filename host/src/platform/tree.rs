//! A process with all that it has started, whatever their groups: their CPU time and memory, and pausing them. Only
//! Linux tells, in `/proc`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use self::system::adopt_orphans;
use self::system::{cpu_time, signal, written};
use super::proc::{self, Stat, folder};

/// Listing a tree takes time for each thread, so a list is used for this long for each.
const LIST_AGE_PER_THREAD: Duration = Duration::from_millis(5);

pub fn can_pause() -> bool {
    cfg!(target_os = "linux") && Path::new("/proc/thread-self/children").exists()
}

/// What a tree has used so far. Only the difference between two of these means anything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The part of `cpu` in which the listed processes ran their own code, and not the kernel's.
    pub user: Duration,
    /// How long threads were ready to run, but had no CPU.
    pub waited: Duration,
}

impl Usage {
    pub fn since(self, earlier: Self) -> Self {
        Self {
            cpu: self.cpu.saturating_sub(earlier.cpu),
            user: self.user.saturating_sub(earlier.user),
            waited: self.waited.saturating_sub(earlier.waited),
        }
    }
}

/// The bytes that a tree holds, as each of an agent's limits counts them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// Of all its processes. Pages of files are left out, since the system can take them back.
    pub memory: u64,
    /// What its largest process has asked for, used or not.
    pub largest_data: u64,
    /// What it has written, where it has files of its own.
    pub files: u64,
}

pub struct Tree {
    root: u32,
    /// Tells the root from a later process with the same id.
    root_start: u64,
    /// Parents come before their children.
    members: Vec<Member>,
    stale_at: Instant,
}

struct Member {
    id: u32,
    stat: Stat,
    threads: Vec<PathBuf>,
    waited: Duration,
}

#[derive(Clone, Copy)]
enum Signal {
    Stop,
    Continue,
    Kill,
}

impl Tree {
    /// `None` where this system does not tell.
    pub fn of(root: u32) -> Option<Self> {
        let root_start = Stat::read(&folder(root)).filter(|_| can_pause())?.start;
        Some(Self { root, root_start, members: Vec::new(), stale_at: Instant::now() })
    }

    /// It is quick, but may miss a process that is only some milliseconds old.
    pub fn usage(&mut self) -> Usage {
        if Instant::now() >= self.stale_at {
            self.list(None);
        }
        self.usage_of_listed()
    }

    pub fn exact_usage(&mut self) -> Usage {
        self.list(None);
        self.usage_of_listed()
    }

    /// Looks for no new process, unless one has ended: its time is then its parent's.
    pub fn usage_of_listed(&mut self) -> Usage {
        if self.members.iter().any(|member| cpu_time(member.id).is_none()) {
            self.list(None);
        }
        self.members.iter().fold(Usage::default(), |sum, member| {
            let (cpu, user) = cpu_time(member.id).unwrap_or_default();
            Usage {
                cpu: sum.cpu + cpu + member.stat.children_cpu,
                user: sum.user + user,
                waited: sum.waited + member.waited,
            }
        })
    }

    pub fn is_running(&mut self) -> bool {
        self.list(None);
        self.threads().any(|thread| proc::is_running(thread))
    }

    pub fn footprint(&mut self) -> Footprint {
        self.list(None);
        let folders = || self.members.iter().map(|member| folder(member.id));
        Footprint {
            memory: folders().map(|own| proc::resident(&own)).sum(),
            largest_data: folders()
                .filter_map(|own| proc::bytes_in(&own, "status", &["VmData:"]))
                .max()
                .unwrap_or(0),
            files: self.members.iter().find_map(|member| written(member.id)).unwrap_or(0),
        }
    }

    /// A process that is being made at this moment is missed, and found by the next call.
    pub fn pause(&mut self) {
        self.list(Some(Signal::Stop));
    }

    /// Children go first, so that a parent never finds one paused.
    pub fn resume(&self) {
        self.members.iter().rev().for_each(|member| signal(member.id, Signal::Continue));
    }

    pub fn kill(&mut self) {
        // If the root has ended, only the old list has what it left behind.
        let mut members = std::mem::take(&mut self.members);
        self.pause();
        members.append(&mut self.members);
        for Member { id, stat, .. } in members {
            if Stat::read(&folder(id)).is_some_and(|now| now.start == stat.start) {
                signal(id, Signal::Kill);
            }
        }
    }

    fn threads(&self) -> impl Iterator<Item = &PathBuf> {
        self.members.iter().flat_map(|member| &member.threads)
    }

    /// Sends each process the signal before it looks for that one's children.
    fn list(&mut self, first: Option<Signal>) {
        if Stat::read(&folder(self.root)).is_none_or(|stat| stat.start != self.root_start) {
            return self.members.retain(|member| cpu_time(member.id).is_some());
        }
        self.members.clear();
        let mut unseen = vec![self.root];
        while let Some(id) = unseen.pop() {
            first.into_iter().for_each(|first| signal(id, first));
            let Some(stat) = Stat::read(&folder(id)) else { continue };
            let threads: Vec<_> = proc::threads(id).collect();
            unseen.extend(threads.iter().flat_map(|thread| proc::children(thread)));
            let nanoseconds =
                |thread: &PathBuf| proc::read(thread, "schedstat")?.split(' ').nth(1)?.parse::<u64>().ok();
            let waited = threads.iter().filter_map(nanoseconds).sum();
            self.members.push(Member { id, stat, threads, waited: Duration::from_nanos(waited) });
        }
        self.stale_at = Instant::now() + LIST_AGE_PER_THREAD * self.threads().count().max(4) as u32;
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
mod system {
    use std::time::Duration;

    use rustix::process::{Pid, getpid, kill_process, set_child_subreaper};
    use tokio::process::Command;

    use super::Signal;
    pub use crate::platform::limits::written;

    pub(super) fn signal(process: u32, signal: Signal) {
        let signal = match signal {
            Signal::Stop => rustix::process::Signal::STOP,
            Signal::Continue => rustix::process::Signal::CONT,
            Signal::Kill => rustix::process::Signal::KILL,
        };
        Pid::from_raw(process as i32).into_iter().for_each(|process| _ = kill_process(process, signal));
    }

    /// All of it, and the part in user mode. Threads that have ended count too.
    pub fn cpu_time(process: u32) -> Option<(Duration, Duration)> {
        // These are the kernel's ids for the clocks of a process. `clock_getcpuclockid` gives only the first.
        let [all, user] = [2, 1].map(|kind| {
            let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
            // SAFETY: the call writes only to `time`.
            let status = unsafe { libc::clock_gettime((!(process as i32) << 3) | kind, &mut time) };
            (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        });
        all.zip(user)
    }

    /// Keeps a process in the command's tree even after its parent has ended.
    pub fn adopt_orphans(command: &mut Command) {
        // SAFETY: between fork and exec, the closure makes two system calls, and neither allocates nor takes a lock.
        unsafe { command.pre_exec(|| Ok(set_child_subreaper(Some(getpid()))?)) };
    }
}

/// No tree is made here.
#[cfg(not(target_os = "linux"))]
mod system {
    use std::time::Duration;

    use super::Signal;

    pub(super) fn signal(_: u32, _: Signal) {}

    pub fn cpu_time(_: u32) -> Option<(Duration, Duration)> {
        None
    }

    pub fn written(_: u32) -> Option<u64> {
        None
    }

    pub fn adopt_orphans(_: &mut tokio::process::Command) {}
}
