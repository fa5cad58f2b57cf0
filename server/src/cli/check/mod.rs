mod findings;
mod saved;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use arena_host::platform::quote;
use arena_host::rules::Step;
use arena_host::table::RoomKind;
use arena_results::failure::Code;
use arena_results::time_control::{GameClock, TimeControl, parse_limit};
use clap::Args;

pub use self::findings::summary;
use self::findings::{ALL_LINES, report_and_output};
pub use self::saved::read_positions;
use super::args::GameArgs;
use super::conditions::{agent_dir, parse_agent};
use super::listen::ListenArgs;
use super::run_args::RunArgs;
use super::usage;
use crate::cli::stdout::stdout;
use crate::runner::check::{self, Findings, Positions, Trial};
use crate::runner::check::{problem, trial_line};
use crate::runner::{Entrant, EventConfig, Runner};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(10);

/// Test an agent on ordinary and unusual positions, and say what to fix
///
/// It takes a few seconds and stores nothing. It exits with 1 if the agent fails.
#[derive(Args)]
#[command(after_help = "Examples:
  arena check \"python my_agent.py\"
  arena check \"stdio:./bot\" --game connect4 --position 4453
  arena check \"python my_agent.py\" --positions mistakes.jsonl")]
pub struct Check {
    /// A folder with an arena.toml, a command, stdio:COMMAND, gtp:COMMAND or a built-in agent
    agent: String,
    #[command(flatten)]
    game: GameArgs,
    /// Try only the position after these moves
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    position: Option<String>,
    /// Try the positions that `analyze --save-positions` wrote, and judge each move
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    positions: Option<PathBuf>,
    /// The folder to run the agent in [default: the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The time limit for each move [default: 10s, or none with --clock]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    move_time: Option<Duration>,
    /// The agent's time for a game, and its increment, such as 1m+1s
    #[arg(long, value_name = "TIME+TIME")]
    clock: Option<GameClock>,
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
        if let Some(file) = &self.positions {
            return saved::run(&self, file);
        }
        let start = self.game.start()?;
        let positions = match &self.position {
            Some(moves) => Positions::given(&[start
                .after_opening(moves)
                .map_err(|error| usage(format!("in --position, {error}")))?]),
            None => Positions::usual(&start)?,
        };
        let (name, findings) = self.try_on(&start, &positions, async |trial| {
            self.show(&trial_line(trial));
            Ok(())
        })?;

        let problem = problem(&findings, Some(&self.arguments(&*start)), ALL_LINES);
        let verdict = match &problem {
            _ if self.json => summary(&name, &findings, problem.as_deref()).to_string(),
            Some(problem) => problem.clone(),
            None if self.position.is_some() => report_and_output(&findings.trials[0]),
            None => {
                format!(
                    "{name} starts, connects and plays {}: it is ready for a match.",
                    start.game().title()
                )
            }
        };
        let printed = writeln!(stdout(), "{verdict}");
        ensure!(problem.is_none(), Code::CheckFailed.because(format!("{name} failed the check")));
        Ok(printed?)
    }

    /// Gives the agent's name too.
    fn try_on(
        &self,
        start: &Arc<dyn Step>,
        positions: &Positions,
        on_trial: impl AsyncFnMut(&Trial) -> Result<()>,
    ) -> Result<(String, Findings)> {
        let agent = parse_agent(&self.agent, &**start, &agent_dir(self.dir.as_deref())?)?;
        let config = EventConfig::new("check".to_owned(), start.clone(), 0, Duration::ZERO);
        let entrant = Arc::new(Entrant {
            alias: None,
            number: 0,
            name: agent.name(),
            agent,
            time: self.time(),
            start_time: self.start_time,
            restart: false,
            digest: None,
        });
        Entrant::warnings(std::slice::from_ref(&entrant))
            .iter()
            .for_each(|warning| note!("warning: {warning}"));
        let findings = RunArgs::default().with_server(
            start,
            None,
            (&ListenArgs::default(), 0),
            async |server, interruptions| {
                let runner = Runner::new(config, RoomKind::Match, server, 1, false);
                tokio::select! {
                    findings = check::check(&runner, &entrant, positions, on_trial) => findings,
                    () = interruptions.next() => bail!(Code::Interrupted.because("interrupted")),
                }
            },
        )?;
        Ok((entrant.name.clone(), findings))
    }

    fn show(&self, line: &str) {
        if !self.json {
            let _ = writeln!(stdout(), "{line}");
        }
    }

    fn time(&self) -> TimeControl {
        let move_time = self.move_time.or(self.clock.is_none().then_some(DEFAULT_MOVE_TIME));
        TimeControl { move_time, clock: self.clock }
    }

    fn arguments(&self, start: &dyn Step) -> String {
        let game = start.rules_plan().map(|plan| plan.flags()).unwrap_or_default();
        let dir = self.dir.as_ref().map(|dir| format!(" --dir {}", quote(&dir.to_string_lossy())));
        [quote(&self.agent), dir.unwrap_or_default(), self.time().flags(), game].concat()
    }
}
