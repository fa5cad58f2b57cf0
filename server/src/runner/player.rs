//! An entrant as it sits at one table, from its start to its end.

use std::fmt;
use std::io;
use std::time::Duration;

use arena_agents::BuiltIn;
use arena_games::GameKind;
use arena_protocol::{ErrorCode, PlayerKind};
use futures_util::future::{FutureExt, OptionFuture, join};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::Stage;
use super::entrant::Agent;
use super::launch::{self, Dial, Process, Program, Started, Wire};
use super::lounge::Pass;
use crate::ids;
use crate::lobby::{Arrival, Ticket};
use crate::platform::{is_out_of_resources, relay_outwards};
use crate::report::output_and_advice;
use crate::table::{CloseCode, Engine, Line, Occupant, Pipe, Profile, TableHandle};

/// How long an agent's hello may still be on its way after the agent has exited.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub struct Player {
    pub entrant: usize,
    pub profile: Profile,
    pub process: Option<Process>,
    /// Whether it has shown that it lives through the start of a game.
    pub is_proven: bool,
    /// Of a remote entry: its way back to its lounge.
    pub pass: Option<Pass>,
    /// Carries its messages, or lets its connections in.
    _helper: Option<AbortOnDropHandle<()>>,
}

/// Why a game could not be played.
#[derive(Debug)]
pub enum Setback {
    NoStart(NoStart),
    /// A remote entry is not there after all.
    Absent,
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
    /// `None` where it never ran.
    pub output: Option<String>,
    pub advice: &'static str,
}

impl fmt::Display for NoStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.cause)?;
        writeln!(f, "  command: {}", self.program.command_line())?;
        match self.program.confinement.as_ref().and_then(|confinement| confinement.original.as_ref()) {
            Some(original) => write!(f, "  folder:  a copy of {}", original.display())?,
            None => write!(f, "  folder:  {}", self.program.dir.display())?,
        }
        let is_missing_something = |output: &String| {
            ["No such file", "No module", "not found"].iter().any(|sign| output.contains(sign))
        };
        if self.program.sandbox().is_some() && self.output.as_ref().is_some_and(is_missing_something) {
            write!(
                f,
                "\n  In its sandbox it sees only that folder and the system's programs; `expose` shows it more."
            )?;
        }
        write!(f, "{}{}", self.output.as_deref().map(output_and_advice).unwrap_or_default(), self.advice)
    }
}

impl Player {
    /// Starts an entrant, and ends once it is in the mailbox of the table, which must be served meanwhile.
    pub async fn start(stage: &Stage, entrant: usize, table: &TableHandle) -> Result<Self, Setback> {
        let who = &stage.contest.entrants[entrant];
        let profile = stage.profile(entrant);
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
                Ok(Self { entrant, profile, process: None, is_proven: true, pass: None, _helper: None })
            }
            Agent::Remote => {
                let lounge = stage.lounges.get(&entrant).ok_or(Setback::Absent)?;
                let pass = Some(lounge.call(table).await.ok_or(Setback::Absent)?);
                Ok(Self {
                    entrant,
                    profile: lounge.profile.clone(),
                    process: None,
                    is_proven: true,
                    pass,
                    _helper: None,
                })
            }
            Agent::Program(program) => {
                let (process, helper) = launch(stage, program, who.start_time, &profile, table)
                    .await
                    .map_err(|failure| match failure {
                        Failure::Agent { cause, output, advice } => Setback::NoStart(NoStart {
                            entrant,
                            cause,
                            program: program.clone(),
                            output,
                            advice,
                        }),
                        Failure::Machine(error) => Setback::Runner(anyhow::anyhow!(
                            "this machine cannot start {}: {error}{}",
                            who.name,
                            if is_out_of_resources(&error) { "; try a lower -j" } else { "" }
                        )),
                    })?;
                Ok(Self {
                    entrant,
                    profile,
                    process: Some(process),
                    is_proven: false,
                    pass: None,
                    _helper: Some(helper),
                })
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
    Agent { cause: String, output: Option<String>, advice: &'static str },
    Machine(io::Error),
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self::Agent { cause, output: None, advice: "" }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if is_out_of_resources(&error) {
            Self::Machine(error)
        } else {
            format!("it cannot be run: {error}").into()
        }
    }
}

async fn launch(
    stage: &Stage,
    program: &Program,
    limit: Duration,
    profile: &Profile,
    table: &TableHandle,
) -> Result<(Process, AbortOnDropHandle<()>), Failure> {
    let (tell_started, started) = oneshot::channel();
    let mut started = started.fuse();
    let (mut process, helper) = if program.wire == Wire::Socket {
        let ticket = stage.lobby.tickets.issue(ids::secret());
        let socket = program.sandbox().map(|sandbox| sandbox.scratch.join(ids::room()));
        let relay = socket
            .as_ref()
            .map(|socket| relay_outwards(socket, stage.port, &ticket.secret))
            .transpose()
            .map_err(Failure::Machine)?;
        let dial =
            socket.as_deref().map_or(Dial::Port { port: stage.port, secret: &ticket.secret }, Dial::Relay);
        let process = Process::spawn(program.command(dial)?)?;
        let door = keep_door(ticket, profile.clone(), table.clone(), tell_started);
        (process, tokio::spawn(join(door, OptionFuture::from(relay)).map(drop)))
    } else {
        let (process, stdin, stdout) = Process::spawn_piped(program.command(Dial::Nowhere)?)?;
        let (pipe, end) = Pipe::new();
        table.join(Occupant::new(profile.clone(), Line::Pipe(pipe), None)).await;
        let bridge = match program.wire {
            Wire::Gtp => tokio::spawn(launch::gtp_bridge(stdin, stdout, end, tell_started)),
            _ => tokio::spawn(launch::stdio_bridge(stdin, stdout, end, tell_started)),
        };
        (process, bridge)
    };
    let helper = AbortOnDropHandle::new(helper);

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
                    "it had not {} after {} (the limit is --start-time, or start_time)",
                    sign_of_life(program.wire),
                    crate::referee::written(limit)
                );
            }
        }
    };
    // With few file descriptors to spare, the arena may have failed to let the agent in.
    drop([io::pipe()?, io::pipe()?, io::pipe()?, io::pipe()?]);
    process.finish(Duration::ZERO).await;
    let output = process.output.take();
    let advice = match program.wire {
        // The fault is then plain, and is not in how it connects.
        _ if ["Traceback", "can't open file"].iter().any(|sign| output.contains(sign)) => "",
        Wire::Socket => HOW_TO_CONNECT,
        Wire::Gtp => "\n  Some engines need a flag to speak GTP, such as --mode gtp.",
        Wire::Stdio => "",
    };
    Err(Failure::Agent { cause, output: Some(output), advice })
}

const HOW_TO_CONNECT: &str = "
  An agent finds its address in the variable SERVER_URI, or where its command has {uri}. One that dials
  ws://localhost:8765 is redirected only if it uses Python's websockets 15 or later. One that reads its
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

pub(super) fn wrong_game(wanted: Option<GameKind>, played: GameKind) -> Option<String> {
    wanted
        .filter(|&wanted| wanted != played)
        .map(|wanted| format!("it asks to play {wanted}, but the game is {played}; see --game"))
}
