//! Runs around one sandbox, where the agent cannot reach it. It gives the agent files of its own, and watches what it uses.

use std::ffi::{CString, OsString};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arena_results::limits::AgentLimits;
use rustix::mount::{MountFlags, mount};

use super::{give_to_agent, usage};

/// From this version on, processes are counted for each user namespace.
const OLDEST_KERNEL: [u32; 2] = [5, 14];

const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);

/// Adding up a folder on disk takes much longer than adding up memory.
const SAMPLES_PER_DISK_SAMPLE: u64 = 20;

/// The folder in memory that holds all that one process of an agent writes.
const WRITTEN: &str = "written";

/// Runs `sandbox`, and returns its exit status, or else the limit that it broke. This process must have a mount
/// namespace of its own, and the caller must exit, which ends the sandbox. `scratch` holds `work` and `tmp`.
pub fn supervise(limits: &AgentLimits, scratch: &Path, sandbox: &[OsString]) -> Result<u8> {
    check_kernel()?;
    // Relative paths need no escaping in a mount's options.
    std::env::set_current_dir(scratch)?;
    if !limits.share_files {
        make_files_private(limits.disk).context("cannot give the agent files of its own")?;
    }
    // bubblewrap refuses to start with capabilities.
    rustix::thread::clear_ambient_capability_set()?;
    let (program, arguments) = sandbox.split_first().context("there is no command")?;
    let mut child = Command::new(program).args(arguments).spawn()?;
    let (tell_exit, exit) = mpsc::channel();
    std::thread::spawn(move || tell_exit.send(child.wait()));
    let (mut samples, mut memory) = (0, usage::MemoryWatch::default());
    let status = loop {
        match exit.recv_timeout(SAMPLE_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => samples += 1,
            status => break status??,
        }
        let in_files = if limits.share_files { 0 } else { usage::of_file_system(WRITTEN)? };
        if let Some(most) = limits.total_memory
            && most.checked_sub(in_files).is_none_or(|left| memory.is_over(left))
        {
            bail!("the arena stopped it, because it used more than its total_memory of {} MiB", most >> 20);
        }
        if let Some(most) = limits.disk.filter(|_| limits.share_files)
            && samples % SAMPLES_PER_DISK_SAMPLE == 0
            && usage::of_folder(".".as_ref()) > most
        {
            bail!("the arena stopped it, because its files took more than {} MiB of disk", most >> 20);
        }
    };
    Ok(crate::platform::status_to_pass_on(status))
}

/// How much the agent has written, if this process is its supervisor.
pub fn written(process: u32) -> Option<u64> {
    let is_supervisor =
        fs::read(format!("/proc/{process}/cmdline")).ok()?.split(|&byte| byte == 0).nth(1)? == b"supervise";
    is_supervisor.then(|| usage::of_file_system(&format!("/proc/{process}/cwd/{WRITTEN}")).ok())?
}

fn check_kernel() -> Result<()> {
    let release = fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.trim().parse().ok()).collect();
    let [major, minor] = OLDEST_KERNEL;
    ensure!(
        version[..] >= OLDEST_KERNEL[..],
        "the limits need Linux {major}.{minor} or later, and this is {}",
        release.trim()
    );
    ensure!(
        Path::new("/proc/thread-self/children").exists(),
        "the limits need a kernel that lists a process's children (CONFIG_PROC_CHILDREN)"
    );
    Ok(())
}

/// Lays an overlay on `work` and on `tmp`. Both write to one file system in memory, of this size.
fn make_files_private(size: Option<u64>) -> Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    // An empty file takes memory too.
    let options = size.map(|size| format!("size={size},nr_inodes={}", 1024 + size / 4096));
    fs::create_dir_all(WRITTEN)?;
    mount("tmpfs", WRITTEN, "tmpfs", flags, &*CString::new(options.unwrap_or_default())?)?;
    for folder in ["work", "tmp"] {
        let (upper, staging) = (format!("{WRITTEN}/{folder}"), format!("{WRITTEN}/{folder}-staging"));
        fs::create_dir(&upper)?;
        fs::create_dir(&staging)?;
        give_to_agent(upper.as_ref())?;
        let options =
            CString::new(format!("lowerdir={folder},upperdir={upper},workdir={staging},userxattr"))?;
        mount("overlay", folder, "overlay", flags, &*options)
            .context("overlayfs refuses the temp folder; set TMPDIR to a folder on a local disk")?;
    }
    Ok(())
}
