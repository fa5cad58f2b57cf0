use std::io::{IsTerminal, stderr};

use tracing::Level;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::fmt::format::debug_fn;

const MAX_FIELD_CHARS: usize = 1000;

/// Logs to standard error, at this level unless `RUST_LOG` says otherwise.
pub fn start(level: Level) {
    // Clients' text gets into the log in many ways, so it is here that it is kept to one line of plain text.
    let fields = debug_fn(|line, field, value| {
        if field.name() != "message" {
            write!(line, "{field}=")?;
        }
        let text = format!("{value:?}");
        text.chars().take(MAX_FIELD_CHARS).try_for_each(|c| match c {
            _ if c.is_control() => write!(line, "{}", c.escape_default()),
            _ => line.write_char(c),
        })
    });
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::builder().with_default_directive(level.into()).from_env_lossy())
        .with_target(false)
        .with_ansi(stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none())
        .with_writer(stderr)
        // A log that cannot be written, as on a full disk, must not stop the games.
        .log_internal_errors(false)
        .fmt_fields(fields.delimited(" "))
        .init();
}
