use std::ffi::OsString;
use std::fs::OpenOptions;
use std::io;
use std::path::Path;
use std::process::ExitStatus;

use tokio::net::TcpStream;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use win32job::{ExtendedLimitInfo, Job};

/// Keeps the console's Ctrl-C from reaching the agent, whose death would count as a crash.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// A process and all that it starts, which are killed when this is dropped, or when the arena is.
pub struct Family {
    _job: Job,
}

impl Family {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
            .map_err(io::Error::other)?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).kill_on_drop(true).spawn()?;
        if let Some(handle) = child.raw_handle() {
            job.assign_process(handle as isize).map_err(io::Error::other)?;
        }
        Ok((child, Self { _job: job }))
    }
}

/// Windows does not tell the writer.
pub fn has_unread_input(_: &ChildStdin) -> bool {
    false
}

/// The end of a pipe that a child writes to, for the runtime to read.
pub fn async_reader(pipe: io::PipeReader) -> io::Result<ChildStdout> {
    ChildStdout::from_std(std::os::windows::io::OwnedHandle::from(pipe).into())
}

/// Whether an error says that this machine is short of something, which is no agent's fault.
pub fn is_out_of_resources(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::OutOfMemory | io::ErrorKind::StorageFull)
}

/// Windows has no signal that a batch system would send to every process.
pub fn is_termination(_: ExitStatus) -> bool {
    false
}

pub fn describe(status: ExitStatus) -> String {
    format!("exited with status {}", status.code().unwrap_or_default())
}

/// Sockets are not numbered here, and only memory limits them.
pub fn file_number_and_limit(_: &TcpStream) -> Option<(u64, u64)> {
    None
}

pub fn split(line: &str) -> Result<Vec<String>, String> {
    Ok(winsplit::split(line))
}

pub const CAN_LIMIT_MEMORY: bool = false;

pub fn limit_memory(_: &mut Command, _: u64) {}

/// A new file takes its folder's access list, which under a user's profile is theirs alone.
pub fn owner_only(options: &mut OpenOptions) -> &mut OpenOptions {
    options
}

pub fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Making a link takes a privilege, so this copies what it leads to.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::copy(from, to).map(drop)
}

/// There is no sandbox on Windows, so nothing comes to relay.
pub fn relay_outwards(_: &Path, _: u16, _: &str) -> io::Result<std::future::Pending<()>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn relay_inwards(_: &Path, _: u16, _: &[OsString]) -> io::Result<u8> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Ctrl-C. It is caught from the moment that this is made, so none is missed.
pub struct Interruptions(tokio::signal::windows::CtrlC);

impl Interruptions {
    pub fn catch() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}

pub fn open_file_limit() -> u64 {
    u64::MAX
}
