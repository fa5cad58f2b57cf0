//! Why an agent did not get as far as its seat, and what to do about it.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use arena_host::platform::Exit;
use arena_results::event::Problem;
use arena_results::failure::Code;
use arena_results::record::{GameName, printable};
use arena_results::report::{LINES_SHOWN, Symptom, last_words, output_and_advice};
use arena_results::time_control::written;

use super::Entrant;
use super::launch::{Program, Wire};

#[derive(Debug)]
pub struct StartFailure {
    pub entrant: Arc<Entrant>,
    pub cause: StartCause,
    pub program: Box<Program>,
    /// `None` if it never ran.
    pub output: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum StartCause {
    #[error("its files cannot be used: {0}")]
    BadFiles(String),
    #[error("its setup cannot be run: {0}")]
    SetupCannotRun(String),
    #[error("its setup {0}")]
    SetupFailed(Exit),
    #[error("its setup had not ended after {} (see setup_time)", written(*.0))]
    SetupTooSlow(Duration),
    #[error("{0}")]
    NoSuchProgram(String),
    #[error("it cannot be run: {0}")]
    CannotRun(io::Error),
    #[error("it {exit} before it {before}")]
    Exited { exit: Exit, before: Milestone },
    #[error("it had not {awaited} after {} (the limit is --start-time, or start_time)", written(*.limit))]
    TooSlow { limit: Duration, awaited: Milestone },
    #[error("it asks to play {wanted}, but the game is {played}; see --game")]
    WrongGame { wanted: GameName, played: GameName },
}

/// What an agent must do in order to count as started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    Connected,
    ReadFirstLine,
    AnsweredGtp,
    SetUpBoard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Advice {
    HowToConnect,
    CallMain,
    SpeakGtp,
}

impl StartFailure {
    /// For a run that cannot go on without this agent.
    pub fn into_error(self) -> anyhow::Error {
        Code::StartFailed.because(format!("{} cannot start: {self}", self.entrant.name)).into()
    }

    pub fn problem(&self) -> Problem {
        let folder =
            match self.program.confinement.as_ref().and_then(|confinement| confinement.original.as_ref()) {
                Some(original) => format!("a copy of {}", original.display()),
                None => self.program.dir.display().to_string(),
            };
        let output = self.output.as_deref().unwrap_or_default();
        let hint = if self.program.sandbox().is_some() && Symptom::MissingFile.is_in(output) {
            "\n  In its sandbox it sees only that folder and the system's programs. Use `expose` to let it see more."
        } else {
            ""
        };
        self.described(&format!("\n  folder:  {folder}{hint}"), LINES_SHOWN)
    }

    /// For a reader who does not run the arena, and so has no use for its paths and keys.
    pub fn for_its_author(&self) -> String {
        self.described("", usize::MAX).in_full
    }

    /// A roster and a submission's files may contain any characters, so it is here that they are made printable.
    fn described(&self, place: &str, lines: usize) -> Problem {
        let output = self.output.as_deref().unwrap_or_default();
        let advice = Advice::on(&self.cause, output, self.program.imports_our_library());
        let cause = printable(&self.cause.to_string()).replace('\n', " ");
        let command = match self.cause {
            // It may have none.
            StartCause::BadFiles(_) => String::new(),
            _ => format!("\n  command: {}", self.program.command_line()),
        };
        let in_full = printable(&format!(
            "{cause}{command}{place}{}{}",
            self.output.as_deref().map(|output| output_and_advice(output, lines)).unwrap_or_default(),
            advice.map_or("", Advice::text)
        ));
        Problem { in_brief: cause.clone() + &last_words(output), cause, in_full }
    }
}

impl fmt::Display for StartFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem().in_full)
    }
}

impl StartCause {
    /// Fails if an agent's hello names another game than the one that is played.
    pub fn check_game(wanted: Option<GameName>, played: &GameName) -> Result<(), Self> {
        match wanted {
            Some(wanted) if *played != wanted => Err(Self::WrongGame { wanted, played: played.clone() }),
            _ => Ok(()),
        }
    }
}

impl Milestone {
    pub fn first(wire: Wire) -> Self {
        match wire {
            Wire::Socket => Self::Connected,
            Wire::Stdio => Self::ReadFirstLine,
            Wire::Gtp => Self::AnsweredGtp,
        }
    }
}

impl fmt::Display for Milestone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Connected => "connected",
            Self::ReadFirstLine => "read its first line",
            Self::AnsweredGtp => "answered `protocol_version`",
            Self::SetUpBoard => "set its board up",
        })
    }
}

impl Advice {
    fn on(cause: &StartCause, output: &str, uses_our_library: bool) -> Option<Self> {
        let (missed, has_exited_normally) = match *cause {
            StartCause::Exited { exit, before } => (before, exit.is_success()),
            StartCause::TooSlow { awaited, .. } => (awaited, false),
            _ => return None,
        };
        let shows = |symptoms: [Symptom; 2]| symptoms.iter().any(|symptom| symptom.is_in(output));
        match missed {
            Milestone::Connected if shows([Symptom::ConnectionRefused, Symptom::EmptyInput]) => {
                Some(Self::HowToConnect)
            }
            // The output then shows the problem, which is not in how it connects.
            _ if shows([Symptom::CodeError, Symptom::MissingFile]) => None,
            // The library finds the address by itself.
            Milestone::Connected if uses_our_library => has_exited_normally.then_some(Self::CallMain),
            Milestone::Connected => Some(Self::HowToConnect),
            Milestone::AnsweredGtp => Some(Self::SpeakGtp),
            Milestone::ReadFirstLine | Milestone::SetUpBoard => None,
        }
    }

    fn text(self) -> &'static str {
        match self {
            Self::HowToConnect => "
  An agent finds its address in the variable SERVER_URI, or in the place of {uri} in its command. If it connects to
  ws://localhost:8765, it is redirected only if it uses Python's websockets 15 or later. If it reads its
  standard input, write stdio: or gtp: before its command.",
            Self::CallMain => "\n  The program ended without starting an agent. Is its last line missing, such as MyAgent().main()?",
            Self::SpeakGtp => "\n  Some engines need a flag to speak GTP, such as --mode gtp.",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_on_connecting_is_given_only_if_connecting_may_be_the_problem() {
        let exited = |exit| StartCause::Exited { exit, before: Milestone::Connected };
        let (normally, badly) =
            (exited(Exit::Status(Default::default())), exited(Exit::Lost(io::ErrorKind::Other)));
        let slow = |awaited| StartCause::TooSlow { limit: Duration::ZERO, awaited };
        let refused = "Traceback (most recent call last):\nOSError: [Errno 111] Connect call failed";
        let cases = [
            (&badly, "SyntaxError: expected ':'", false, None),
            (&badly, "Traceback (most recent call last):\nKeyError: 1", false, None),
            (&badly, "python: can't open file 'a.py': [Errno 2] No such file or directory", false, None),
            (&badly, refused, false, Some(Advice::HowToConnect)),
            (&badly, "Traceback (most recent call last):\nEOFError", false, Some(Advice::HowToConnect)),
            (&normally, "", false, Some(Advice::HowToConnect)),
            (&normally, "", true, Some(Advice::CallMain)),
            (&slow(Milestone::Connected), "", true, None),
            (&slow(Milestone::AnsweredGtp), "", false, Some(Advice::SpeakGtp)),
            (&StartCause::SetupTooSlow(Duration::ZERO), refused, false, None),
        ];
        for (cause, output, uses_our_library, advice) in cases {
            assert_eq!(Advice::on(cause, output, uses_our_library), advice, "{cause}: {output}");
        }
    }
}
