use std::fs::{OpenOptions, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};

use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, setrlimit};
use tokio::net::TcpStream;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::signal::unix::{Signal as Listener, SignalKind, signal};

/// Kills its own process group once its input ends, as it does however the arena dies.
const GUARD: &str = "trap '' HUP INT TERM; read _; kill -9 0";

/// A process and all that it starts, which are killed when this is dropped, or when the arena is.
pub struct Family {
    group: Pid,
    /// As a member of the group, it also keeps the group's number from being reused.
    _guard: Child,
}

impl Family {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let child = command.process_group(0).kill_on_drop(true).spawn()?;
        let group = child.id().and_then(|id| Pid::from_raw(id as i32)).ok_or(io::ErrorKind::NotFound)?;
        let mut guard = Command::new("/bin/sh");
        guard
            .args(["-c", GUARD])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // With no guard there is no family to drop, but the child may have started others already.
        let guard = guard
            .process_group(group.as_raw_pid())
            .spawn()
            .inspect_err(|_| _ = kill_process_group(group, Signal::KILL))?;
        Ok((child, Self { group, _guard: guard }))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let _ = kill_process_group(self.group, Signal::KILL);
    }
}

/// Whether a process has yet to read what it was sent. Only Linux tells the writer.
pub fn has_unread_input(stdin: &ChildStdin) -> bool {
    rustix::io::ioctl_fionread(stdin).is_ok_and(|bytes| bytes > 0)
}

/// The end of a pipe that a child writes to, for the runtime to read.
pub fn async_reader(pipe: io::PipeReader) -> io::Result<ChildStdout> {
    ChildStdout::from_std(std::os::fd::OwnedFd::from(pipe).into())
}

/// Whether an error says that this machine is short of something, which is no agent's fault.
pub fn is_out_of_resources(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::MFILE | Errno::NFILE | Errno::NOMEM | Errno::AGAIN | Errno::NOSPC)
    )
}

/// By SIGHUP, SIGINT or SIGTERM, or with the status by which a shell or a handler reports one.
pub fn is_termination(status: ExitStatus) -> bool {
    matches!(status.signal().or(status.code().map(|code| code - 128)), Some(1 | 2 | 15))
}

pub fn describe(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with status {code}"),
        (None, Some(_)) => format!("was killed by {}", status.to_string().replace("signal:", "signal")),
        (None, None) => "exited".to_owned(),
    }
}

pub fn split(line: &str) -> Result<Vec<String>, String> {
    shell_words::split(line).map_err(|error| error.to_string())
}

/// macOS refuses the limit, and the BSDs leave most of what a program allocates out of it.
pub const CAN_LIMIT_MEMORY: bool = cfg!(target_os = "linux");

/// Limits the data segment and not the address space, of which Java reserves far more than it uses.
#[expect(unsafe_code)]
pub fn limit_memory(command: &mut Command, bytes: u64) {
    // The arena's own limit may be lower, as in a cluster's job, and only root may raise it.
    let bytes = Some(bytes.min(getrlimit(Resource::Data).maximum.unwrap_or(u64::MAX)));
    let limit = move || Ok(setrlimit(Resource::Data, Rlimit { current: bytes, maximum: bytes })?);
    if CAN_LIMIT_MEMORY {
        // SAFETY: between fork and exec, the closure makes one system call, and neither allocates nor takes a lock.
        unsafe { command.pre_exec(limit) };
    }
}

/// A socket's number among this process's open files, and how many of those it may have.
pub fn file_number_and_limit(socket: &TcpStream) -> Option<(u64, u64)> {
    Some((socket.as_raw_fd().try_into().ok()?, open_file_limit()))
}

pub fn open_file_limit() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// Makes the file, where it is new, readable by its owner alone.
pub fn owner_only(options: &mut OpenOptions) -> &mut OpenOptions {
    options.mode(0o600)
}

/// Takes all rights to a file or a folder from everyone but its owner.
pub fn keep_private(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, Permissions::from_mode(path.metadata()?.permissions().mode() & 0o700))
}

/// Lets whoever can read a file run it.
pub fn make_executable(path: &Path) -> io::Result<()> {
    let mode = path.metadata()?.permissions().mode();
    std::fs::set_permissions(path, Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

/// Copies a symbolic link as a link, so that it gives a sandboxed agent nothing that it could not see anyway.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(from.read_link()?, to)
}

/// Ctrl-C and SIGTERM. They are caught from the moment that this is made, so none is missed.
pub struct Interruptions(Listener, Listener);

impl Interruptions {
    pub fn catch() -> io::Result<Self> {
        Ok(Self(signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}

/// As a shell gives it: 128 more than the signal that ended the program.
pub(super) fn status_to_pass_on(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}
