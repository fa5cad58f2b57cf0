//! Sees a program from its spawning to its seat, or says why it never got there.

use std::io;
use std::time::Duration;

use arena_games::GameKind;
use arena_protocol::ErrorCode;
use arena_results::ids;
use arena_results::time_control::written;
use futures_util::future::{FusedFuture, FutureExt, OptionFuture, join};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::Runner;
use super::launch::{self, Dial, Process, Program, Started, Wire, gtp};
use crate::connection::{CloseCode, Pipe};
use crate::lobby::{Arrival, Token};
use crate::platform::{is_out_of_resources, relay_outwards};
use crate::table::{Occupant, Profile, TableHandle, Transport};
use crate::time;

/// How long an agent's hello may still be on its way after the agent has exited.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub enum Failure {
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

/// A program that has its seat.
pub struct Launched {
    pub process: Process,
    /// Carries its messages, or lets its connections in.
    pub helper: AbortOnDropHandle<()>,
    pub gtp: Option<gtp::Handle>,
}

pub async fn launch(
    runner: &Runner,
    program: &Program,
    limit: Duration,
    profile: &Profile,
    table: &TableHandle,
) -> Result<Launched, Failure> {
    let (tell_started, started) = oneshot::channel();
    let mut started = started.fuse();
    let mut gtp = None;
    let (mut process, helper) = if program.wire == Wire::Socket {
        let token = runner.lobby.tokens.issue(ids::secret());
        let socket = program.sandbox().map(|sandbox| sandbox.scratch.join(ids::room()));
        let relay = socket
            .as_ref()
            .map(|socket| relay_outwards(socket, runner.port, &token.secret))
            .transpose()
            .map_err(Failure::Machine)?;
        let dial =
            socket.as_deref().map_or(Dial::Port { port: runner.port, secret: &token.secret }, Dial::Relay);
        let process = Process::spawn(program.command(dial)?)?;
        let sender = accept_connections(token, profile.clone(), table.clone(), tell_started);
        (process, tokio::spawn(join(sender, OptionFuture::from(relay)).map(drop)))
    } else {
        let (mut process, pipes) = Process::spawn_piped(program.command(Dial::Nowhere)?)?;
        let (pipe, end) = Pipe::new();
        table.join(Occupant::new(profile.clone(), Transport::Pipe(pipe), None)).await;
        let bridge = match program.wire {
            Wire::Gtp => {
                let (handle, bridge) = gtp::bridge(&mut process, pipes, end, tell_started);
                gtp = Some(handle);
                tokio::spawn(bridge)
            }
            _ => tokio::spawn(launch::stdio_bridge(&mut process, pipes, end, tell_started)),
        };
        (process, bridge)
    };
    let helper = AbortOnDropHandle::new(helper);

    let arrival = async {
        tokio::select! {
            biased;
            Ok(outcome) = &mut started => outcome,
            exit = process.exit() => match timeout(LAST_WORDS, &mut started).await {
                Ok(Ok(outcome)) => outcome,
                _ => Err(format!("it {exit} before it {}", first_sign(program.wire))),
            },
        }
    };
    let cause = match within_start_time(limit, first_sign(program.wire), arrival).await.flatten() {
        Ok(()) => return Ok(Launched { process, helper, gtp }),
        Err(cause) => cause,
    };
    // With few file descriptors to spare, the arena may have failed to let the agent in.
    drop([io::pipe()?, io::pipe()?, io::pipe()?, io::pipe()?]);
    process.finish(Duration::ZERO).await;
    let output = process.output.take();
    let advice = match program.wire {
        // The fault is then plain, and is not in how it connects.
        _ if ["Traceback", "can't open file"].iter().any(|sign| output.contains(sign)) => "",
        Wire::Socket if started.is_terminated() => "",
        Wire::Socket => HOW_TO_CONNECT,
        Wire::Gtp => "\n  Some engines need a flag to speak GTP, such as --mode gtp.",
        Wire::Stdio => "",
    };
    Err(Failure::Agent { cause, output: Some(output), advice })
}

/// Waits for an agent to have done `deed`, or says that it has not.
pub async fn within_start_time<T>(
    limit: Duration,
    deed: &str,
    work: impl Future<Output = T>,
) -> Result<T, String> {
    let (mut work, began) = (std::pin::pin!(work), time::now());
    // The timer rings early where the arena itself has not been running.
    while let Some(left) = limit.checked_sub(time::now() - began) {
        if let Ok(outcome) = timeout(left, &mut work).await {
            return Ok(outcome);
        }
    }
    Err(format!("it had not {deed} after {} (the limit is --start-time, or start_time)", written(limit)))
}

const HOW_TO_CONNECT: &str = "
  An agent finds its address in the variable SERVER_URI, or where its command has {uri}. One that dials
  ws://localhost:8765 is redirected only if it uses Python's websockets 15 or later. One that reads its
  standard input needs stdio: or gtp: before its command.";

fn first_sign(wire: Wire) -> &'static str {
    match wire {
        Wire::Socket => "connected",
        Wire::Stdio => "read its first line",
        Wire::Gtp => "answered `protocol_version`",
    }
}

/// Seats the first connection that has the token. Any later one resumes that seat.
async fn accept_connections(mut token: Token, profile: Profile, table: TableHandle, started: Started) {
    let Some(Arrival { socket, resumable, game, games }) = token.arrivals.recv().await else { return };
    if let Some(cause) = wrong_game(game, table.game) {
        socket.refuse(CloseCode::Policy, ErrorCode::RoomMismatch.because(&cause));
        return drop(started.send(Err(cause)));
    }
    let key = profile.key.clone();
    table.join(Occupant::new(Profile { resumable, ..profile }, Transport::Socket(socket), games)).await;
    let _ = started.send(Ok(()));
    while let Some(Arrival { socket, .. }) = token.arrivals.recv().await {
        if resumable {
            table.resume(key.clone(), Transport::Socket(socket)).await;
        } else {
            socket.refuse(CloseCode::Policy, ErrorCode::RoomFull.because("this agent is connected already"));
        }
    }
}

pub(super) fn wrong_game(wanted: Option<GameKind>, played: GameKind) -> Option<String> {
    wanted
        .filter(|&wanted| wanted != played)
        .map(|wanted| format!("it asks to play {wanted}, but the game is {played}; see --game"))
}
