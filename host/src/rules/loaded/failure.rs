use std::fmt;

use arena_results::record::printable;
use arena_results::report::clipped;

const MAX_MESSAGE_CHARS: usize = 500;
const MAX_DETAIL_LINES: usize = 40;

/// Why the rules gave no answer.
#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// In one line. Players and spectators see it too.
    pub message: String,
    /// For the author: a traceback or the last output, and how to repeat the failure.
    pub details: Vec<String>,
    /// In a search: the moves from the position that it was given to the failure, if they are known.
    pub later_moves: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The user's choice of options, and no fault of the rules.
    BadOptions,
    /// The same of a move.
    Refused,
    /// The same of a message that they cannot read.
    BadMessage,
    /// They raised an exception, or returned nonsense.
    Fault,
    /// Their process has exited, or has been stopped.
    Lost,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl fmt::Display) -> Self {
        let message = printable(&message.to_string()).replace('\n', " ");
        Self { kind, message: clipped(&message, MAX_MESSAGE_CHARS), details: Vec::new(), later_moves: None }
    }

    pub fn fault(message: impl fmt::Display) -> Self {
        Self::new(FailureKind::Fault, message)
    }

    /// Of the action with this name, if it is known.
    pub fn refusal(action: Option<&str>) -> Self {
        let action = action.map_or("it".to_owned(), |name| format!("{:?}", clipped(name, 80)));
        Self::new(FailureKind::Refused, format!("the rules do not allow {action}"))
    }

    /// Adds the end of this text to the details.
    #[must_use]
    pub fn with_output(mut self, text: &str) -> Self {
        let text = printable(text);
        let lines: Vec<_> = text.trim_end().lines().map(|line| clipped(line, MAX_MESSAGE_CHARS)).collect();
        self.details.extend_from_slice(&lines[lines.len().saturating_sub(MAX_DETAIL_LINES)..]);
        self
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::fault(format!("{error:#}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.details.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl std::error::Error for Failure {}
