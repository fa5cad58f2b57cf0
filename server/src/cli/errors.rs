//! How a command that fails ends: its message, its exit status, and with `--json` the same for a program.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use arena_results::failure::Code;
use serde_json::json;

use super::stdout::{self, stdout};

/// A mistake in the command line that shows only once it is parsed. It makes the exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub fn usage(cause: impl std::fmt::Display) -> anyhow::Error {
    Usage(cause.to_string()).into()
}

pub fn report(error: &anyhow::Error, as_json: bool) -> ExitCode {
    // A reader such as `head` has seen all that it wants. So a command that has failed must say that first.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    note!("error: {error:#}");
    let (code, status) = if error.is::<Usage>() { (Code::Usage, 2) } else { (Code::of(error), 1) };
    if as_json {
        print_json(code, &format!("{error:#}"));
    }
    ExitCode::from(status)
}

/// For a command line that cannot be parsed, or that asks for help.
pub fn exit_unparsed(error: &clap::Error) -> ! {
    let mut flags = std::env::args_os().take_while(|word| word != "--");
    if error.use_stderr() && flags.any(|word| word == "--json") {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default();
        print_json(Code::Usage, cause.trim_start_matches("error: ").trim_end());
    }
    error.exit()
}

fn print_json(code: Code, message: &str) {
    let line = json!({ "error": message, "code": code }).to_string();
    if stdout::is_used() || writeln!(stdout(), "{line}").is_err() {
        note!("{line}");
    }
}
