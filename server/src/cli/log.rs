use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::HashMap;
use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tracing::callsite::Identifier;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

use super::stderr::{self, REPEATED};

const MAX_FIELD_CHARS: usize = 1000;

/// Of each kind of line, such as joins, so many are written in each period. That is enough for a class to arrive.
const MOST_OF_A_KIND: u32 = 100;
const PERIOD: Duration = Duration::from_secs(60);

/// Writes out the rest of the log when it is dropped.
pub struct Log;

/// Logs to standard error, by these directives unless `RUST_LOG` gives others.
pub fn start(directives: &str) -> Log {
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
    let chosen = std::env::var(EnvFilter::DEFAULT_ENV).ok().filter(|chosen| !chosen.is_empty());
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(chosen.as_deref().unwrap_or(directives)))
        .with_target(false)
        .with_ansi(std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none())
        .with_writer(|| stderr::Lines)
        .fmt_fields(fields.delimited(" "))
        .finish()
        .with(RateLimit::default())
        .init();
    // The usual hook would write from the thread that panicked, which may be the referee's.
    std::panic::set_hook(Box::new(|panic| {
        let trace = Some(Backtrace::capture()).filter(|trace| trace.status() == BacktraceStatus::Captured);
        let text = format!("{panic}{}", trace.map(|trace| format!("\n{trace}")).unwrap_or_default());
        stderr::line_later(move || note!("{text}"));
    }));
    Log
}

impl Drop for Log {
    fn drop(&mut self) {
        stderr::flush();
    }
}

/// Keeps clients from flooding the log. For each place in the code: when its period began, and its lines since.
#[derive(Default)]
struct RateLimit(Mutex<HashMap<Identifier, (Instant, u32)>>);

impl<S: Subscriber> Layer<S> for RateLimit {
    fn event_enabled(&self, event: &Event, _: Context<S>) -> bool {
        let line = event.metadata();
        // A line that names a game gives its result, and whoever asks for debugging wants every line.
        if line.fields().field("game").is_some() || *line.level() >= Level::DEBUG {
            return true;
        }
        let mut kinds = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (began, lines) = kinds.entry(line.callsite()).or_insert((Instant::now(), 0));
        if began.elapsed() >= PERIOD {
            (*began, *lines) = (Instant::now(), 0);
            stderr::try_later(|| REPEATED.report());
        }
        *lines += 1;
        if *lines > MOST_OF_A_KIND {
            REPEATED.count();
        }
        *lines <= MOST_OF_A_KIND
    }
}
