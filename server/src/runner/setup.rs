//! Runs an agent's `setup`, which compiles it or installs what it needs.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use arena_host::platform::is_out_of_resources;
use arena_host::process::{Output, Process};

use super::launch::{Confinement, Program, SeatAddress, Wire};
use super::player::RunError;
use super::start_failure::StartCause;
use super::{Agent, Entrant, Runner, StartFailure};

/// A `setup` is on no game's clock, but a run must end by itself.
pub const DEFAULT_SETUP_TIME: Duration = Duration::from_secs(15 * 60);

impl Runner {
    /// Sets up every folder among these before any game, so that no compiler takes time from an agent.
    pub async fn set_up_folders(&self, entrants: &[Arc<Entrant>]) -> Result<()> {
        for entrant in entrants {
            match self.set_up_folder(entrant).await {
                Ok(()) | Err(RunError::Absent) => {}
                Err(RunError::StartFailure(failure)) => return Err(failure.into_error()),
                Err(RunError::Runner(error)) => return Err(error),
            }
        }
        Ok(())
    }

    /// If the entrant is a folder, runs its `setup` there: once in a run, however many entrants share the folder.
    pub(super) async fn set_up_folder(&self, entrant: &Arc<Entrant>) -> Result<(), RunError> {
        let Agent::Program(program) = &entrant.agent else { return Ok(()) };
        let Some(folder) = &program.folder else { return Ok(()) };
        let mut ready = self.ready_folders.lock().await;
        if !ready.contains(&program.dir) {
            run(entrant, program, &folder.setup, DEFAULT_SETUP_TIME, drop)
                .await?
                .map_err(RunError::StartFailure)?;
            ready.insert(program.dir.clone());
        }
        Ok(())
    }
}

/// Runs `setup` where `program` runs, unless it is empty. The outer error is the machine's, and the inner the agent's.
/// `watch` gets the output as it starts.
pub async fn run(
    entrant: &Arc<Entrant>,
    program: &Program,
    setup: &[String],
    limit: Duration,
    watch: impl FnOnce(Output),
) -> Result<Result<(), StartFailure>> {
    if setup.is_empty() {
        return Ok(Ok(()));
    }
    let confinement = program.confinement.clone().map(Confinement::of_setup);
    let setup = Program { wire: Wire::Stdio, argv: setup.to_vec(), confinement, ..program.clone() };
    let spawn = |command| Process::spawn(command).inspect(|process| watch(process.output.clone()));
    let (cause, output) = match setup.command(SeatAddress::None).map(spawn) {
        Ok(Ok(mut process)) => match process.finish(limit).await {
            Some(exit) if exit.is_success() => return Ok(Ok(())),
            Some(exit) => (StartCause::SetupFailed(exit), Some(process.output.so_far())),
            None => (StartCause::SetupTooSlow(limit), Some(process.output.so_far())),
        },
        Ok(Err(error)) if is_out_of_resources(&error) => bail!("this machine cannot run a setup: {error}"),
        Ok(Err(error)) => (StartCause::SetupCannotRun(error.to_string()), None),
        Err(cause) => (StartCause::SetupCannotRun(cause), None),
    };
    Ok(Err(StartFailure { entrant: Arc::clone(entrant), cause, program: Box::new(setup), output }))
}
