use std::process::ExitStatus;
use std::{fmt, io};

use super::{describe, is_termination};

/// How a process ended. It is written to follow "it".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(ExitStatus),
    /// The system could not tell.
    Lost(io::ErrorKind),
}

impl Exit {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Status(status) if status.success())
    }

    /// Whether it ended because it was asked to, as by SIGTERM.
    pub fn is_termination(self) -> bool {
        matches!(self, Self::Status(status) if is_termination(status))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Status(status) => f.write_str(&describe(status)),
            Self::Lost(error) => write!(f, "was lost ({error})"),
        }
    }
}
