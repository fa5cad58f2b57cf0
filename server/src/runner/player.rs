//! An entrant as it sits at one table, from its start to its end.

use std::fmt;
use std::io;
use std::time::Duration;

use arena_agents::BuiltIn;
use arena_games::{GameKind, Seat};
use arena_protocol::{ErrorCode, PlayerKind};
use futures_util::FutureExt;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::Stage;
use super::entrant::Agent;
use super::launch::{self, Process, Program, Started, Wire};
use crate::ids;
use crate::lobby::{Arrival, Ticket};
use crate::table::{CloseCode, Engine, Line, Occupant, Pipe, Profile, TableHandle};

/// How long an agent's hello may still be on its way after the agent has exited.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub struct Player {
    pub entrant: usize,
    pub profile: Profile,
    pub process: Option<Process>,
    /// Whether it has shown that it lives through the start of a game.
    pub is_proven: bool,
    /// Carries its messages, or lets its connections in.
    _helper: Option<AbortOnDropHandle<()>>,
}

/// Why a game could not be played.
#[derive(Debug)]
pub enum Setback {
    NoStart(NoStart),
    /// The runner's own trouble, which is never an agent's loss.
    Runner(anyhow::Error),
}

impl From<anyhow::Error> for Setback {
    fn from(error: anyhow::Error) -> Self {
        Self::Runner(error)
    }
}

/// An agent that did not get as far as its seat.
#[derive(Debug)]
pub struct NoStart {
    pub entrant: usize,
    pub cause: String,
    pub program: Box<Program>,
    pub output: String,
}

impl fmt::Display for NoStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.cause)?;
        writeln!(f, "  command: {}", self.program.command_line())?;
        write!(f, "  folder:  {}", self.program.dir.display())?;
        write!(f, "{}", crate::report::output_and_advice(&self.output))
    }
}

impl Player {
    /// Starts an entrant, and ends once it is in the mailbox of the table, which must be served meanwhile.
    pub async fn start(stage: &Stage, entrant: usize, table: &TableHandle) -> Result<Self, Setback> {
        let who = &stage.contest.entrants[entrant];
        let profile = Profile {
            key: ids::secret(),
            name: who.name.clone(),
            kind: PlayerKind::Agent,
            // Only its id follows from this, which must not depend on who connects first.
            keeps: Some(Seat::BOTH[entrant % 2]),
            resumable: false,
        };
        match &who.agent {
            Agent::BuiltIn(name) => {
                let profile = Profile { kind: PlayerKind::Builtin, ..profile };
                let agent =
                    BuiltIn::new(table.game, name, 0).map_err(|error| Setback::Runner(error.into()))?;
                table
                    .join(Occupant::new(
                        profile.clone(),
                        Line::Engine(Engine::new(agent, stage.engines.clone())),
                        None,
                    ))
                    .await;
                Ok(Self { entrant, profile, process: None, is_proven: true, _helper: None })
            }
            Agent::Program(program) => {
                let (process, helper) =
                    launch(stage, program, &profile, table).await.map_err(|failure| match failure {
                        Failure::Agent { cause, output } => Setback::NoStart(NoStart {
                            entrant,
                            cause,
                            program: Box::new(program.clone()),
                            output,
                        }),
                        Failure::Machine(error) => Setback::Runner(anyhow::anyhow!(
                            "this machine cannot start {}: {error}; try a lower -j",
                            who.name
                        )),
                    })?;
                Ok(Self { entrant, profile, process: Some(process), is_proven: false, _helper: Some(helper) })
            }
        }
    }

    /// How its process ended, once it has. For a built-in agent that is never.
    pub async fn exit(&mut self) -> String {
        match &mut self.process {
            Some(process) => process.exit().await,
            None => std::future::pending().await,
        }
    }

    pub fn take_output(&self) -> String {
        self.process.as_ref().map(|process| process.output.take()).unwrap_or_default()
    }
}

enum Failure {
    Agent { cause: String, output: String },
    Machine(io::Error),
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self::Agent { cause, output: String::new() }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if launch::is_out_of_resources(&error) {
            Self::Machine(error)
        } else {
            format!("it cannot be run: {error}").into()
        }
    }
}

async fn launch(
    stage: &Stage,
    program: &Program,
    profile: &Profile,
    table: &TableHandle,
) -> Result<(Process, AbortOnDropHandle<()>), Failure> {
    let (tell_started, started) = oneshot::channel();
    let mut started = started.fuse();
    let (mut process, helper) = if program.wire == Wire::Socket {
        let ticket = stage.lobby.tickets.issue(ids::secret());
        let process = Process::spawn(program.command(Some((stage.port, &ticket.secret)))?)?;
        (process, tokio::spawn(keep_door(ticket, profile.clone(), table.clone(), tell_started)))
    } else {
        let (process, stdin, stdout) = Process::spawn_piped(program.command(None)?)?;
        let (pipe, end) = Pipe::new();
        table.join(Occupant::new(profile.clone(), Line::Pipe(pipe), None)).await;
        let bridge = match program.wire {
            Wire::Gtp => tokio::spawn(launch::gtp_bridge(stdin, stdout, end, tell_started)),
            _ => tokio::spawn(launch::stdio_bridge(stdin, stdout, end, tell_started)),
        };
        (process, bridge)
    };
    let helper = AbortOnDropHandle::new(helper);

    let limit = stage.contest.start_time;
    let cause = loop {
        let began = std::time::Instant::now();
        let arrival = async {
            tokio::select! {
                biased;
                Ok(outcome) = &mut started => outcome,
                exit = process.exit() => match timeout(LAST_WORDS, &mut started).await {
                    Ok(Ok(outcome)) => outcome,
                    _ => Err(format!("it {exit} before it {}", sign_of_life(program.wire))),
                },
            }
        };
        match timeout(limit, arrival).await {
            Ok(Ok(())) => return Ok((process, helper)),
            Ok(Err(cause)) => break cause,
            Err(_) if stage.stalls.any_since(began) && began.elapsed() > limit + LAST_WORDS => {}
            Err(_) => {
                break format!(
                    "it had not {} after {} (see --start-time)",
                    sign_of_life(program.wire),
                    crate::referee::written(limit)
                );
            }
        }
    };
    // With no file descriptor to spare, the arena could not have let the agent in.
    io::pipe()?;
    process.finish(Duration::ZERO).await;
    let advice = if program.wire == Wire::Socket { HOW_TO_CONNECT } else { "" };
    Err(Failure::Agent { cause: cause + advice, output: process.output.take() })
}

const HOW_TO_CONNECT: &str = ".\n  An agent finds its address in the variable SERVER_URI, or where its command has {uri}. One that dials\n  \
    ws://localhost:8765 is redirected only if it uses Python's websockets 15 or later. One that reads its\n  \
    standard input needs stdio: or gtp: before its command.";

fn sign_of_life(wire: Wire) -> &'static str {
    match wire {
        Wire::Socket => "connected",
        Wire::Stdio => "read its first line",
        Wire::Gtp => "answered `protocol_version`",
    }
}

/// Seats the first connection that bears the ticket. Any later one resumes that seat.
async fn keep_door(mut ticket: Ticket, profile: Profile, table: TableHandle, started: Started) {
    let Some(Arrival { link, resumable, game }) = ticket.arrivals.recv().await else { return };
    if let Some(cause) = wrong_game(game, table.game) {
        link.refuse(CloseCode::Policy, ErrorCode::RoomMismatch.because(&cause));
        return drop(started.send(Err(cause)));
    }
    let key = profile.key.clone();
    table.join(Occupant::new(Profile { resumable, ..profile }, Line::Socket(link), None)).await;
    let _ = started.send(Ok(()));
    while let Some(Arrival { link, .. }) = ticket.arrivals.recv().await {
        if resumable {
            table.resume(key.clone(), link).await;
        } else {
            link.refuse(CloseCode::Policy, ErrorCode::RoomFull.because("this agent is connected already"));
        }
    }
}

fn wrong_game(wanted: Option<GameKind>, played: GameKind) -> Option<String> {
    wanted
        .filter(|&wanted| wanted != played)
        .map(|wanted| format!("it asks to play {wanted}, but the game is {played}; see --game"))
}
