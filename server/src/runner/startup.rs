//! Sees a program from its spawning to its seat, or says why it never got there.

use std::future::pending;
use std::io;
use std::pin::pin;
use std::time::Duration;

use arena_host::connection::{CloseCode, Pipe};
use arena_host::lobby::{Arrival, Token};
use arena_host::platform::{adopt_orphans, can_pause, is_out_of_resources, relay_outwards};
use arena_host::process::{Process, Started, stdio};
use arena_host::table::{Occupant, Profile, TableHandle, Transport};
use arena_host::time;
use arena_protocol::ErrorCode;
use arena_results::ids;
use futures_util::future::{FutureExt, OptionFuture, join};
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::Runner;
use super::launch::{Program, SeatAddress, Wire, gtp};
use super::start_failure::{Milestone, StartCause};

/// How long an agent's hello may still be on its way after the agent has exited.
const LAST_WORDS: Duration = Duration::from_millis(200);

const CANNOT_PAUSE: &str = "`ponder = false` needs Linux, with /proc/PID/task/TID/children";

pub enum LaunchError {
    Agent { cause: StartCause, output: Option<String> },
    Machine(io::Error),
}

impl From<StartCause> for LaunchError {
    fn from(cause: StartCause) -> Self {
        Self::Agent { cause, output: None }
    }
}

impl From<io::Error> for LaunchError {
    fn from(error: io::Error) -> Self {
        if is_out_of_resources(&error) { Self::Machine(error) } else { StartCause::CannotRun(error).into() }
    }
}

/// A program that has its seat.
pub struct Launched {
    pub process: Process,
    /// Carries its messages, or lets its connections in.
    pub helper: AbortOnDropHandle<()>,
    pub gtp: Option<gtp::Handle>,
    /// Where it takes its seat again if it has lost its connection.
    pub table: watch::Sender<TableHandle>,
}

pub async fn launch(
    runner: &Runner,
    program: &Program,
    limit: Duration,
    profile: &Profile,
    table: &TableHandle,
) -> Result<Launched, LaunchError> {
    let ((tell_started, started), (tell_refused, refused)) = (oneshot::channel(), oneshot::channel());
    let program = &Program {
        rules: runner.rules_copy.path(&*runner.config.start).map_err(LaunchError::Machine)?,
        ..program.clone()
    };
    let may_ponder = !program.limits().no_ponder;
    if !may_ponder && !can_pause() {
        return Err(LaunchError::Machine(io::Error::other(CANNOT_PAUSE)));
    }
    let command = |address: SeatAddress| {
        let mut command = program.command(address).map_err(StartCause::NoSuchProgram)?;
        // A sandbox has a first process of its own, which does that.
        if !may_ponder && program.sandbox().is_none() {
            adopt_orphans(&mut command);
        }
        Ok::<_, StartCause>(command)
    };
    let (own_table, tables) = watch::channel(table.clone());
    let mut gtp = None;
    let (mut process, helper) = if program.wire == Wire::Socket {
        let token = runner.lobby.tokens.issue(ids::secret());
        let socket = program.sandbox().map(|sandbox| sandbox.sockets.join(ids::event()));
        let relay = socket
            .as_ref()
            .map(|socket| relay_outwards(socket, runner.port, &token.secret))
            .transpose()
            .map_err(LaunchError::Machine)?;
        let address = socket
            .as_deref()
            .map_or(SeatAddress::Port { port: runner.port, secret: &token.secret }, SeatAddress::Relay);
        let process = Process::spawn(command(address)?)?;
        let accepting = accept_connections(token, profile.clone(), tables, tell_started, tell_refused);
        (process, tokio::spawn(join(accepting, OptionFuture::from(relay)).map(drop)))
    } else {
        let (mut process, pipes) = Process::spawn_piped(command(SeatAddress::None)?)?;
        let (pipe, end) = Pipe::new();
        table.join(Occupant::new(profile.clone(), Transport::Pipe(pipe), None)).await;
        let bridge = match program.wire {
            Wire::Gtp => {
                let (handle, bridge) = gtp::bridge(&mut process, pipes, end, tell_started);
                gtp = Some(handle);
                tokio::spawn(bridge)
            }
            _ => stdio::bridge(&mut process, pipes, end, tell_started),
        };
        (process, bridge)
    };
    let helper = AbortOnDropHandle::new(helper);
    process.take_control(may_ponder);

    let mut outcome = pin!(async {
        tokio::select! {
            Ok(()) = started => Ok(()),
            Ok(cause) = refused => Err(cause),
            else => pending().await,
        }
    });
    let milestone = Milestone::first(program.wire);
    let arrival = async {
        tokio::select! {
            biased;
            outcome = &mut outcome => outcome,
            exit = process.exit() => {
                timeout(LAST_WORDS, outcome).await.unwrap_or(Err(StartCause::Exited { exit, before: milestone }))
            }
        }
    };
    let Err(cause) = within_start_time(limit, milestone, arrival).await.flatten() else {
        return Ok(Launched { process, helper, gtp, table: own_table });
    };
    // With few file descriptors to spare, the arena may have failed to let the agent in.
    drop([io::pipe()?, io::pipe()?, io::pipe()?, io::pipe()?]);
    process.finish(Duration::ZERO).await;
    Err(LaunchError::Agent { cause, output: Some(process.output.take()) })
}

/// Waits for `work`, which ends when an agent has reached the `awaited` milestone.
pub async fn within_start_time<T>(
    limit: Duration,
    awaited: Milestone,
    work: impl Future<Output = T>,
) -> Result<T, StartCause> {
    let (mut work, began) = (pin!(work), time::now());
    // The timer rings early where the arena itself has not been running.
    while let Some(left) = limit.checked_sub(time::now() - began) {
        if let Ok(outcome) = timeout(left, &mut work).await {
            return Ok(outcome);
        }
    }
    Err(StartCause::TooSlow { limit, awaited })
}

/// Seats the first connection that has the token. Any later one resumes that seat.
async fn accept_connections(
    mut token: Token,
    profile: Profile,
    tables: watch::Receiver<TableHandle>,
    started: Started,
    refused: oneshot::Sender<StartCause>,
) {
    let Some(Arrival { socket, resumable, game, games }) = token.arrivals.recv().await else { return };
    let table = || tables.borrow().clone();
    if let Err(cause) = StartCause::check_game(game, &table().game) {
        socket.refuse(CloseCode::Policy, ErrorCode::RoomMismatch.because(&cause));
        return drop(refused.send(cause));
    }
    let key = profile.key.clone();
    table().join(Occupant::new(Profile { resumable, ..profile }, Transport::Socket(socket), games)).await;
    let _ = started.send(());
    while let Some(Arrival { socket, .. }) = token.arrivals.recv().await {
        if resumable {
            table().resume(key.clone(), Transport::Socket(socket)).await;
        } else {
            socket.refuse(CloseCode::Policy, ErrorCode::RoomFull.because("this agent is connected already"));
        }
    }
}
