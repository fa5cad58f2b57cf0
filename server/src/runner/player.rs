//! An entrant as it sits at one table, from its start to its end.

use std::sync::Arc;
use std::time::Duration;

use arena_games::Seat;
use arena_host::platform::Footprint;
use arena_host::platform::{Exit, is_out_of_resources};
use arena_host::process::{Control, IDLE_WAIT, Process};
use arena_host::referee::Forfeit;
use arena_host::rules::{BuiltInAgent, Step};
use arena_host::table::{Engine, Occupant, Profile, TableHandle, Transport};
use arena_protocol::{PlayerKind, Seated};
use futures_util::future::OptionFuture;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::Runner;
use super::entrant::{Agent, Entrant};
use super::launch::gtp;
use super::remote_queue::ReturnPath;
use super::start_failure::{Milestone, StartFailure};
use super::startup::{LaunchError, Launched, launch, within_start_time};

/// How long an agent gets to exit once its connection is closed, in which it may save what it has learnt.
pub const EXIT_GRACE: Duration = Duration::from_secs(5);

/// The reason with which that connection is closed.
pub const DISMISSAL: &str = "its games have been played";

/// A process plays on only if its limits leave room for this many times what it grew in its last game.
const GROWTH_MARGIN: u64 = 3;

pub struct Player {
    pub entrant: Arc<Entrant>,
    pub profile: Profile,
    pub process: Option<Process>,
    /// Whether it has shown that it lives through the start of a game.
    pub is_proven: bool,
    /// Of a remote entry: its way back to its queue.
    pub return_path: Option<ReturnPath>,
    /// The id of its last game and its seat there, until all its output for that game is taken.
    pub last_game: Option<(String, Seat)>,
    /// What it held when it had started, or before its last game.
    footprint: Footprint,
    gtp: Option<gtp::Handle>,
    /// Of a program: where it resumes.
    table: Option<watch::Sender<TableHandle>>,
    /// Carries its messages, or lets its connections in.
    _helper: Option<AbortOnDropHandle<()>>,
}

/// What an agent printed after a game was stored, as in `on_game_over`.
pub struct LateOutput {
    pub game_id: String,
    pub output: Seated<String>,
}

/// Why a game could not be played.
#[derive(Debug)]
pub enum RunError {
    StartFailure(StartFailure),
    /// A remote entry is not there after all.
    Absent,
    /// The runner's own trouble, which is never an agent's loss.
    Runner(anyhow::Error),
}

impl From<anyhow::Error> for RunError {
    fn from(error: anyhow::Error) -> Self {
        Self::Runner(error)
    }
}

impl Player {
    pub fn is(&self, entrant: &Entrant) -> bool {
        self.entrant.number == entrant.number
    }

    /// One with no process.
    fn new(entrant: Arc<Entrant>, profile: Profile) -> Self {
        Self {
            entrant,
            profile,
            process: None,
            is_proven: true,
            return_path: None,
            last_game: None,
            footprint: Footprint::default(),
            gtp: None,
            table: None,
            _helper: None,
        }
    }

    /// Starts an entrant, and ends once it is in the mailbox of the table.
    pub async fn start(runner: &Runner, who: &Arc<Entrant>, table: &TableHandle) -> Result<Self, RunError> {
        let (entrant, profile) = (Arc::clone(who), who.profile());
        match &who.agent {
            Agent::BuiltIn(name) => {
                let profile = Profile { kind: PlayerKind::Builtin, ..profile };
                let agent = BuiltInAgent::new(&*runner.config.start, name, 0)?;
                table
                    .join(Occupant::new(
                        profile.clone(),
                        Transport::Engine(Engine::new(agent, runner.engines.clone())),
                        None,
                    ))
                    .await;
                Ok(Self::new(entrant, profile))
            }
            Agent::Remote => {
                let queue =
                    runner.remote_queues.borrow().get(&who.number).cloned().ok_or(RunError::Absent)?;
                let return_path = Some(queue.call(table).await.ok_or(RunError::Absent)?);
                Ok(Self { return_path, ..Self::new(entrant, queue.profile.clone()) })
            }
            Agent::Program(program) => {
                runner.set_up_folder(who).await?;
                let Launched { process, helper, gtp, table } =
                    launch(runner, program, who.start_time, &profile, table).await.map_err(|failure| {
                        match failure {
                            LaunchError::Agent { cause, output } => RunError::StartFailure(StartFailure {
                                entrant: Arc::clone(who),
                                cause,
                                program: program.clone(),
                                output,
                            }),
                            LaunchError::Machine(error) => RunError::Runner(anyhow::anyhow!(
                                "this machine cannot start {}: {error}{}",
                                who.name,
                                if is_out_of_resources(&error) { "; try a lower -j" } else { "" }
                            )),
                        }
                    })?;
                Ok(Self {
                    footprint: process
                        .control
                        .as_ref()
                        .map(|control| control.footprint())
                        .unwrap_or_default(),
                    process: Some(process),
                    is_proven: false,
                    gtp,
                    table: Some(table),
                    _helper: Some(helper),
                    ..Self::new(entrant, profile)
                })
            }
        }
    }

    /// Lets a GTP engine set the next game up. Some load their network only then, so it counts as starting.
    pub async fn set_up(&mut self, opening: &dyn Step) -> Result<(), RunError> {
        let who = &self.entrant;
        let (Some((gtp, opening)), Some(process), Agent::Program(program)) =
            (self.gtp.as_ref().zip(opening.native()), &mut self.process, &who.agent)
        else {
            return Ok(());
        };
        process.control.iter().for_each(Control::resume);
        let work = async {
            tokio::select! {
                () = gtp.set_up(opening.clone(), who.time.after(Duration::ZERO)) => {}
                _ = process.exit() => {}
            }
        };
        let Err(cause) = within_start_time(who.start_time, Milestone::SetUpBoard, work).await else {
            process.control.iter().for_each(Control::end_turn);
            return Ok(());
        };
        process.finish(Duration::ZERO).await;
        let (program, output) = (program.clone(), Some(process.output.take()));
        Err(RunError::StartFailure(StartFailure { entrant: Arc::clone(who), cause, program, output }))
    }

    /// Moves its processes, which may have been started for another game, to these cores.
    pub fn pin(&self, cores: Option<&[usize]>) {
        if let Some((process, cores)) = self.process.as_ref().and_then(Process::id).zip(cores) {
            arena_host::platform::limits::pin(process, cores);
        }
    }

    /// How its process ended, once it has. For a built-in agent that is never.
    pub async fn exit(&mut self) -> Exit {
        match &mut self.process {
            Some(process) => process.exit().await,
            None => std::future::pending().await,
        }
    }

    /// Ends once it has lost its game in a way that the table cannot see.
    pub async fn fault(&mut self) -> Forfeit {
        let control = self.control();
        tokio::select! {
            biased;
            Some(()) = OptionFuture::from(control.as_ref().map(Control::caught)) => Forfeit::RanWhilePaused,
            exit = self.exit() => Forfeit::Exited(exit),
        }
    }

    pub fn control(&self) -> Option<Control> {
        self.process.as_ref()?.control.clone()
    }

    /// Between games. A table or a log that grows with each would end in a forfeit, which a new process would not have.
    pub fn may_outgrow_limits(&mut self) -> bool {
        let (Agent::Program(program), Some(control)) = (&self.entrant.agent, self.control()) else {
            return false;
        };
        let limits = [program.memory(), program.limits().total_memory, program.limits().disk];
        if limits == [None; 3] {
            return false;
        }
        let sizes = |own: Footprint| [own.largest_data, own.memory + own.files, own.files];
        let before = sizes(std::mem::replace(&mut self.footprint, control.footprint()));
        limits.into_iter().zip(sizes(self.footprint)).zip(before).any(|((limit, now), before)| {
            let growth = now.saturating_sub(before);
            growth > 0 && limit.is_some_and(|limit| now + GROWTH_MARGIN * growth > limit)
        })
    }

    /// Pauses one that may not ponder, until its first turn.
    pub async fn await_game(&mut self) {
        OptionFuture::from(self.process.as_mut().map(Process::await_game)).await;
    }

    /// Whether its process is soon done with its last game, and lives on.
    pub async fn becomes_idle(&mut self) -> bool {
        let Some(process) = &mut self.process else { return false };
        process.control.iter().for_each(Control::resume);
        process.becomes_idle(IDLE_WAIT).await
    }

    /// If it loses its connection from now on, it resumes at this table.
    pub fn move_to(&self, table: &TableHandle) {
        self.table.iter().for_each(|own| _ = own.send(table.clone()));
    }

    /// Gives all that it has printed so far to its last game.
    pub fn end_output(&mut self, seats: &[Seat]) -> Option<LateOutput> {
        self.process.as_ref()?.output.end_game();
        self.take_late_output(seats)
    }

    /// What belongs to its last game, if anything does.
    pub fn take_late_output(&mut self, seats: &[Seat]) -> Option<LateOutput> {
        let ((game_id, seat), process) = self.last_game.take().zip(self.process.as_ref())?;
        let mut output = Seated::from_fn(seats, |_| String::new());
        output[seat] = process.output.take_late();
        (!output[seat].is_empty()).then_some(LateOutput { game_id, output })
    }

    pub fn take_output(&self) -> String {
        self.process.as_ref().map(|process| process.output.take()).unwrap_or_default()
    }
}
