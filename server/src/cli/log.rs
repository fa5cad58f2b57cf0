use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::HashMap;
use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use arena_results::record::{one_line, printable};
use tracing::callsite::Identifier;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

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
        if field.name() == "details" {
            // A traceback. Its lines are indented, so that none can pass for a line of the log.
            let text = format!("{value:?}");
            return text.lines().try_for_each(|own| write!(line, "\n  {}", printable(own)));
        }
        if field.name() != "message" {
            write!(line, "{field}=")?;
        }
        line.write_str(&one_line(&format!("{value:?}"), MAX_FIELD_CHARS))
    });
    let chosen = std::env::var("RUST_LOG").ok().filter(|chosen| !chosen.is_empty());
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_ansi(std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none())
        .with_writer(|| stderr::Lines)
        .fmt_fields(fields.delimited(" "));
    let filter = filter(chosen.as_deref().unwrap_or(directives));
    tracing_subscriber::registry().with(lines).with(filter).with(RateLimit::default()).init();
    // The usual hook would write from the thread that panicked, which may be the referee's.
    std::panic::set_hook(Box::new(|panic| {
        let trace = Some(Backtrace::capture()).filter(|trace| trace.status() == BacktraceStatus::Captured);
        let text = format!("{panic}{}", trace.map(|trace| format!("\n{trace}")).unwrap_or_default());
        stderr::line_later(move || note!("{text}"));
    }));
    Log
}

/// Reads a list such as `warn,arena::store=debug`. If no directive in it is valid, only errors are logged.
fn filter(directives: &str) -> Targets {
    let is_valid = |directive: &&str| {
        let parsed = directive.parse::<Targets>();
        parsed.inspect_err(|error| note!("Ignoring `{directive}` in RUST_LOG: {error}")).is_ok()
    };
    let given = directives.split(',').map(str::trim).filter(|directive| !directive.is_empty());
    // So that `arena::lobby` names that module, whichever crate has it.
    let in_both_crates =
        |directive: &str| [directive.to_owned(), directive.replace("arena::", "arena_host::")];
    let valid: Vec<_> = given.filter(is_valid).flat_map(in_both_crates).collect();
    valid.join(",").parse().unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The most detailed level that is logged for the store, and that for the lobby.
    fn levels(directives: &str) -> [Option<Level>; 2] {
        let filter = filter(directives);
        let all = [Level::TRACE, Level::DEBUG, Level::INFO, Level::WARN, Level::ERROR];
        ["arena::store::writer", "arena_host::lobby"]
            .map(|target| all.into_iter().find(|level| filter.would_enable(target, level)))
    }

    #[test]
    fn directives_set_a_level_for_everything_or_for_one_target() {
        assert_eq!(levels("warn"), [Some(Level::WARN); 2]);
        assert_eq!(levels("off"), [None; 2]);
        assert_eq!(levels("arena=DEBUG"), [Some(Level::DEBUG); 2]);
        assert_eq!(levels("arena::store"), [Some(Level::TRACE), None]);
        assert_eq!(levels("arena::lobby=info"), [None, Some(Level::INFO)]);
        assert_eq!(levels("error, arena::store=warn"), [Some(Level::WARN), Some(Level::ERROR)]);
    }

    #[test]
    fn empty_and_invalid_directives_are_left_out() {
        assert_eq!(levels("info,"), [Some(Level::INFO); 2]);
        assert_eq!(levels("info,arena=loud"), [Some(Level::INFO); 2]);
        assert_eq!(levels("arena=loud"), [Some(Level::ERROR); 2]);
    }
}
