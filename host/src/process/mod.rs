//! An agent's process, and its pipes.

mod control;
pub mod java;
pub mod output;
pub mod stdio;

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

pub use self::control::Control;
pub use self::output::Output;
use crate::platform::{Exit, Family, Tree, async_reader, is_at_work};

/// The pipes of a dead process end at once, unless something that escaped its group holds them.
const DRAIN: Duration = Duration::from_millis(500);

/// How long an agent that has been told a result is waited for, to be done with it, and how often it is looked at.
pub const IDLE_WAIT: Duration = Duration::from_secs(1);
const IDLE_POLL: Duration = Duration::from_millis(1);

/// Told once an agent is ready to play.
pub type Started = tokio::sync::oneshot::Sender<()>;

/// A running agent. Dropping it kills it, and all that it started.
pub struct Process {
    pub output: Output,
    /// Of an agent, where the system can tell which processes are its own.
    pub control: Option<Control>,
    child: Child,
    family: Option<Family>,
    /// Whether it has outlasted [`IDLE_WAIT`], as one that thinks all the time would after every game.
    is_never_idle: bool,
    readers: JoinSet<()>,
}

impl Process {
    /// Its standard input is empty, and all that it prints is collected, through one pipe so as to keep its order.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let reader = async_reader(reader)?;
        let mut process =
            Self::start(command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer))?;
        process.read_with(|output| output.collect(reader));
        Ok(process)
    }

    /// Its standard input and output are the caller's to talk through.
    pub fn spawn_piped(mut command: Command) -> io::Result<(Self, (ChildStdin, ChildStdout))> {
        let mut process =
            Self::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let pipes =
            process.child.stdin.take().zip(process.child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((process, pipes))
    }

    /// Starts a task that reads one of its pipes, and that gets to read its last words.
    pub fn read_with<F: Future<Output = ()> + Send + 'static>(&mut self, reader: impl FnOnce(Output) -> F) {
        self.readers.spawn(reader(self.output.clone()));
    }

    fn start(command: &mut Command) -> io::Result<Self> {
        let (mut child, family) = Family::spawn(command)?;
        let output = Output::default();
        let readers = child.stderr.take().map(|stderr| output.clone().collect(stderr)).into_iter().collect();
        Ok(Self { output, control: None, child, family: Some(family), is_never_idle: false, readers })
    }

    /// From now on it can be measured and paused.
    pub fn take_control(&mut self, may_ponder: bool) {
        self.control = self.child.id().and_then(Tree::of).map(|tree| Control::new(tree, may_ponder));
    }

    /// Whether, within this time, it has done all that it had to do and waits for a message.
    pub async fn becomes_idle(&mut self, limit: Duration) -> bool {
        let id = self.child.id();
        let idle = async {
            // Between two looks, the arena passes messages on and answers any ping.
            let mut idle_looks = 0;
            while idle_looks < 2 {
                sleep(IDLE_POLL).await;
                idle_looks = if id.is_some_and(is_at_work) { 0 } else { idle_looks + 1 };
            }
            Output::catch_up().await;
        };
        timeout(limit, idle).await.is_ok() && matches!(self.child.try_wait(), Ok(None))
    }

    /// Pauses an agent that may not ponder, once it is done with its start or with its last game.
    pub async fn await_game(&mut self) {
        let Some(control) = self.control.clone().filter(|control| !control.may_ponder) else { return };
        self.is_never_idle = self.is_never_idle || !self.becomes_idle(IDLE_WAIT).await;
        control.end_turn();
    }

    /// Ends the output of a game, once the agent has had its say on the result. One that marks that is not waited for.
    pub async fn end_output(&mut self) {
        let idle = async {
            while !self.output.has_marks() {
                sleep(IDLE_POLL).await;
                if self.is_never_idle || !self.child.id().is_some_and(is_at_work) {
                    return Output::catch_up().await;
                }
            }
        };
        self.is_never_idle |= timeout(IDLE_WAIT, idle).await.is_err();
        if !self.output.has_marks() {
            self.output.end_game();
        }
    }

    /// `None` once it is known to have ended.
    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    /// Waits for it to end. Cancelling this loses nothing, and it may be asked again.
    pub async fn exit(&mut self) -> Exit {
        self.child.wait().await.map_or_else(|error| Exit::Lost(error.kind()), Exit::Status)
    }

    /// Gives it this long to exit, kills whatever is left, and reads the rest of its output. `None` where it had
    /// to be killed.
    pub async fn finish(&mut self, grace: Duration) -> Option<Exit> {
        self.control.iter().for_each(Control::resume);
        let exit = timeout(grace, self.exit()).await.ok();
        self.control.take().iter().for_each(Control::kill);
        self.family = None;
        // It may have left its group.
        let _ = self.child.kill().await;
        let _ = timeout(DRAIN, async { while self.readers.join_next().await.is_some() {} }).await;
        exit
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.control.iter().for_each(Control::kill);
    }
}
