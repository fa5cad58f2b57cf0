//! Why a command failed, as a code for programs beside the message for people.

use std::fmt::Display;
use std::io;

use serde::Serialize;

/// docs/server.md lists them. A released name never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Usage,
    NotFound,
    BadFile,
    Changed,
    StartFailed,
    CheckFailed,
    NotImported,
    Interrupted,
    AlreadyRunning,
    PortInUse,
    Database,
    Io,
    Other,
}

/// It can be an error, or the context of one.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    code: Code,
    message: String,
}

impl Code {
    pub fn because(self, message: impl Display) -> Failure {
        Failure { code: self, message: format!("{message:#}") }
    }

    pub fn of(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<Failure>() {
            Some(failure) => failure.code,
            None if error.chain().any(|cause| cause.is::<rusqlite::Error>()) => Self::Database,
            None if error.chain().any(|cause| cause.is::<io::Error>()) => Self::Io,
            None => Self::Other,
        }
    }
}

/// The same failure, with a line that says what to do next.
pub fn with_advice(error: &anyhow::Error, advice: impl Display) -> Failure {
    Code::of(error).because(format!("{error:#}\n{advice}"))
}
