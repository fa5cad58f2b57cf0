//! The command line: one file for each command, and all the printing.

/// As `eprintln!`, which would panic on a closed pipe. It may block, so while games are played, see [`stderr`].
macro_rules! note {
    ($($format:tt)+) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($format)+);
    }};
}

mod analyze;
mod args;
mod check;
mod check_game;
mod collect;
mod completions;
mod conditions;
mod connect;
mod default_names;
mod errors;
mod event_server;
mod events;
mod export;
mod games;
mod import;
mod knockout;
mod league;
mod limited;
mod listen;
mod log;
mod match_plan;
mod matches;
mod new;
mod open_event;
mod perft;
mod progress;
mod rate;
mod relay;
mod report;
mod report_folder;
mod run_args;
mod sandbox_args;
mod serve;
mod solve;
mod stderr;
mod stdout;
mod submit;
mod tournament;
mod tournament_check;
mod tune;
mod tuning_plan;
mod void;

#[cfg(any(test, fuzzing))]
pub use self::tuning_plan::parse_parameter;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::errors::usage;

/// An arena where programs play board games
#[derive(Parser)]
#[command(
    name = "arena",
    version,
    after_help = "Start with `arena serve --demo`, and open http://localhost:8080."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Match(Box<matches::Match>),
    Tournament(tournament::Tournament),
    Collect(collect::Collect),
    League(league::League),
    Submit(submit::Submit),
    Check(check::Check),
    Rate(Box<rate::Rate>),
    Tune(Box<tune::Tune>),
    New(new::New),
    Connect(Box<connect::Connect>),
    CheckGame(check_game::CheckGame),
    Report(report::Report),
    Events(events::Events),
    Games(games::Games),
    Analyze(analyze::Analyze),
    Export(export::Export),
    Import(import::Import),
    Perft(perft::Perft),
    Solve(solve::Solve),
    Completions(completions::Completions),
    Relay(relay::Relay),
    Supervise(limited::Supervise),
    Restrict(limited::Restrict),
}

/// Without quotes, the words of an agent's command are taken for further arguments.
fn with_tip_on_quotes(mut error: clap::Error) -> clap::Error {
    let takes_agents = std::env::args_os().nth(1).is_some_and(|command| {
        ["match", "check", "rate", "tune", "connect"].iter().any(|name| command == *name)
    });
    let is_stray_word = error.kind() == clap::error::ErrorKind::UnknownArgument
        && error.get(ContextKind::InvalidArg).is_some_and(|word| !word.to_string().starts_with("--"));
    if takes_agents && is_stray_word {
        let tip = r#"put an agent's command in quotes, as in "python my_agent.py""#;
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// Also tells whether the command has `--json`.
fn parse() -> Result<(Cli, bool), clap::Error> {
    let matches = Cli::command().try_get_matches_from(solve::shield_boards(std::env::args_os()))?;
    let as_json =
        matches.subcommand().is_some_and(|(_, flags)| matches!(flags.try_get_one("json"), Ok(Some(true))));
    Ok((Cli::from_arg_matches(&matches)?, as_json))
}

pub fn main() -> ExitCode {
    let (cli, as_json) = parse().unwrap_or_else(|error| errors::exit_unparsed(&with_tip_on_quotes(error)));
    // The other commands tell of faults themselves, and a line for each game would bury what they print.
    // A process can enter a user namespace only while it has one thread.
    let log = (!matches!(cli.command, Command::Restrict(_))).then(|| {
        log::start(match &cli.command {
            Command::Serve(_) => "info",
            Command::League(_) => "error,arena::store=warn,arena::league=info",
            Command::CheckGame(command) if command.position.is_some() => "info",
            _ => "error,arena::store=warn",
        })
    });
    let outcome = match cli.command {
        Command::Serve(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Tournament(command) => command.run(),
        Command::Collect(command) => command.run(),
        Command::League(command) => command.run(),
        Command::Submit(command) => command.run(),
        Command::Relay(command) => command.run(),
        Command::Supervise(command) => command.run(),
        Command::Restrict(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Rate(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Events(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Connect(command) => command.run(),
        Command::CheckGame(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Games(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    drop(log);
    outcome.map_or_else(|error| errors::report(&error, as_json), |()| ExitCode::SUCCESS)
}
