use std::io::{Write, stdout};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use arena_host::platform::quote;
use arena_host::rules::Step;
use arena_host::table::RoomKind;
use arena_results::report::{describe_forfeit, output_of};
use arena_results::time_control::{TimeControl, parse_limit, written};
use clap::Args;
use serde_json::{Value, json};

use super::args::GameArgs;
use super::conditions::{agent_dir, parse_agent};
use super::listen::ListenArgs;
use super::run_args::RunArgs;
use super::usage;
use crate::runner::check::{self, Findings, Positions, Trial};
use crate::runner::{Entrant, EventConfig, Runner};

/// Test an agent on ordinary and unusual positions, and say what to fix
///
/// It takes a few seconds and stores nothing. It exits with 1 if the agent fails.
#[derive(Args)]
#[command(after_help = "Examples:
  arena check \"python my_agent.py\"
  arena check \"stdio:./bot\" --game connect4 --position 4453")]
pub struct Check {
    /// A command, stdio:COMMAND, gtp:COMMAND or a built-in agent
    agent: String,
    #[command(flatten)]
    game: GameArgs,
    /// Try only the position after these moves
    #[arg(long, value_name = "MOVES")]
    position: Option<String>,
    /// The folder to run the agent in [default: the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The time limit for each move
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_limit)]
    move_time: Duration,
    /// How long the agent may take to start
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_limit)]
    start_time: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Taken like other commands' --db, and not used
    #[arg(long, value_name = "PATH", hide = true)]
    db: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let start = self.game.start()?;
        let positions = Positions::new(&start, self.position.as_deref()).map_err(|error| {
            if self.position.is_some() { usage(format!("in --position, {error}")) } else { error }
        })?;
        let agent = parse_agent(&self.agent, &*start, &agent_dir(self.dir.as_deref())?)?;
        let name = agent.name();
        let time = TimeControl { move_time: Some(self.move_time), clock: None };
        let config =
            EventConfig { event: "check".to_owned(), start: start.clone(), seed: 0, pace: Duration::ZERO };
        let entrant = Arc::new(Entrant {
            number: 0,
            name: name.clone(),
            agent,
            time,
            start_time: self.start_time,
            restart: false,
            digest: None,
        });
        Entrant::warnings(std::slice::from_ref(&entrant))
            .iter()
            .for_each(|warning| note!("warning: {warning}"));
        let on_trial = |trial: &Trial| {
            if !self.json {
                let _ = writeln!(stdout(), "{}", trial_line(trial));
            }
        };
        let findings = RunArgs::default().with_server(
            &start,
            None,
            (&ListenArgs::default(), 0),
            async |server, interruptions| {
                let runner = Runner::new(config, RoomKind::Match, server, 1, false);
                tokio::select! {
                    findings = check::check(&runner, &entrant, &positions, on_trial) => findings,
                    () = interruptions.next() => bail!("interrupted"),
                }
            },
        )?;

        let problem = problem(&findings, Some(&self.arguments(&*start)));
        let verdict = match &problem {
            _ if self.json => summary(&name, &findings, problem.as_deref()).to_string(),
            Some(problem) => problem.clone(),
            None if self.position.is_some() => output_of(&findings.trials[0].record, findings.trials[0].seat),
            None => {
                format!(
                    "{name} starts, connects and plays {}: it is ready for a match.",
                    start.game().title()
                )
            }
        };
        let printed = writeln!(stdout(), "{verdict}");
        ensure!(problem.is_none(), "{name} failed the check");
        Ok(printed?)
    }

    fn arguments(&self, start: &dyn Step) -> String {
        let game = start.loaded().map(|start| start.rules.plan.flags()).unwrap_or_default();
        let dir = self.dir.as_ref().map(|dir| format!(" --dir {}", quote(&dir.to_string_lossy())));
        format!(
            "{}{} --move-time {}{game}",
            quote(&self.agent),
            dir.unwrap_or_default(),
            written(self.move_time)
        )
    }
}

fn trial_line(trial: &Trial) -> String {
    let moves: Vec<_> = trial.moves().map(|(mv, time_ms)| format!("{mv} in {time_ms} ms")).collect();
    match (trial.has_passed(), moves.is_empty()) {
        (false, _) => format!("FAIL  plays {}", trial.title),
        (true, true) => format!("ok    plays {}", trial.title),
        (true, false) => format!("ok    plays {}: {}", trial.title, moves.join(", ")),
    }
}

/// What is wrong and how to fix it, if anything is. `arguments` name the agent to `arena check`.
pub fn problem(findings: &Findings, arguments: Option<&str>) -> Option<String> {
    if let Some(failure) = &findings.start_failure {
        return Some(format!("FAIL  starts: {failure}"));
    }
    let trial = findings.trials.iter().find(|trial| !trial.has_passed())?;
    let lateness = match trial.late_by {
        Some(late) => format!(
            "  It is too slow: its answer came {} after the deadline.\n",
            written(Duration::from_millis(late.as_millis() as u64))
        ),
        None => String::new(),
    };
    Some(lateness + &describe_forfeit(&trial.record, trial.seat, arguments))
}

pub fn summary(name: &str, findings: &Findings, problem: Option<&str>) -> Value {
    let trials = findings.trials.iter().map(|trial| {
        let (record, fault) = (&trial.record, !trial.has_passed());
        json!({
            "title": trial.title,
            "ok": !fault,
            "position": record.moves.split_whitespace().take(record.opening_plies).collect::<Vec<_>>().join(" "),
            "moves": trial.moves().map(|(mv, _)| mv).collect::<Vec<_>>(),
            "times_ms": trial.moves().map(|(_, time_ms)| time_ms).collect::<Vec<_>>(),
            "reason": fault.then_some(record.reason),
        })
    });
    json!({
        "agent": name,
        "ok": findings.has_passed(),
        "starts": findings.start_failure.is_none(),
        "checks": trials.collect::<Vec<_>>(),
        "problem": problem,
    })
}
