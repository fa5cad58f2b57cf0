//! All that launching does differently on Unix and on Windows.

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{ExitStatus, Stdio};

    use rustix::io::Errno;
    use rustix::process::{Pid, Signal, kill_process_group};
    use tokio::process::{Child, ChildStdin, Command};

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
            Ok((child, Self { group, _guard: guard.process_group(group.as_raw_pid()).spawn()? }))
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

    /// Whether an error says that this machine is short of something, which is no agent's fault.
    pub fn is_out_of_resources(error: &io::Error) -> bool {
        matches!(
            Errno::from_io_error(error),
            Some(Errno::MFILE | Errno::NFILE | Errno::NOMEM | Errno::AGAIN | Errno::NOSPC)
        )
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

    pub fn quote(word: &str) -> String {
        shell_words::quote(word).into_owned()
    }
}

#[cfg(windows)]
mod windows {
    use std::io;
    use std::process::ExitStatus;

    use tokio::process::{Child, ChildStdin, Command};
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

    /// Whether an error says that this machine is short of something, which is no agent's fault.
    pub fn is_out_of_resources(error: &io::Error) -> bool {
        matches!(error.kind(), io::ErrorKind::OutOfMemory | io::ErrorKind::StorageFull)
    }

    pub fn describe(status: ExitStatus) -> String {
        format!("exited with status {}", status.code().unwrap_or_default())
    }

    pub fn split(line: &str) -> Result<Vec<String>, String> {
        Ok(winsplit::split(line))
    }

    pub fn quote(word: &str) -> String {
        if word.is_empty() || word.contains([' ', '"']) {
            format!("\"{}\"", word.replace('"', "\\\""))
        } else {
            word.to_owned()
        }
    }
}
