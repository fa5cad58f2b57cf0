//! Makes an entry ready to play: it gets its digest, a private copy of its folder, its confinement and its `setup`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use arena_host::platform::limits::give_to_agent;
use arena_host::process::Output;
use arena_results::ids;
use arena_results::limits::AgentLimits;

use super::confined::confined;
use super::files::{EntryFiles, build_products};
use super::workspace::Workspace;
use super::{Entry, TournamentFile, requirements};
use crate::runner::launch::{Folder, Network, Program, Sandbox};
use crate::runner::setup::{self, DEFAULT_SETUP_TIME};
use crate::runner::start_failure::StartCause;
use crate::runner::{Agent, DEFAULT_START_TIME, Entrant, StartFailure, time_control};

const APPARMOR_ADVICE: &str = "
  On Ubuntu 24.04 and later, AppArmor blocks bubblewrap for ordinary users. To allow it until the next restart, run:
    sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  docs/sandbox.md shows how to allow only bubblewrap, permanently.";

pub struct Submission {
    pub entrant: Arc<Entrant>,
    /// `None` unless it is a program.
    preparation: Option<Arc<Preparation>>,
}

struct Preparation {
    /// With its digest, or else why it cannot be read.
    files: Result<(EntryFiles, u128), String>,
    /// Holds its `work` and `tmp`; `None` where it runs in the tournament's folder.
    scratch: Option<PathBuf>,
    program: Program,
    setup: Vec<String>,
    setup_time: Duration,
}

impl Submission {
    /// Reads each entry of the file. `db` is the database, which no agent may get.
    pub fn read_all(file: &TournamentFile, db: &Path) -> Result<Vec<Self>> {
        let workspace = Arc::new(Workspace::new(file, db)?);
        file.entries.iter().enumerate().map(|(number, entry)| Self::read(number, entry, &workspace)).collect()
    }

    /// Reads all its files, but copies and runs nothing. It blocks, so during a run it needs a thread of its own.
    pub fn read(number: usize, entry: &Entry, workspace: &Arc<Workspace>) -> Result<Self> {
        Self::read_into(number, entry, workspace.folder(number), workspace)
    }

    /// The same, for an entry whose copy is to be in this folder.
    pub fn read_into(
        number: usize,
        entry: &Entry,
        scratch: PathBuf,
        workspace: &Arc<Workspace>,
    ) -> Result<Self> {
        let preparation = match &entry.agent {
            Agent::Program(program) => Some(Arc::new(Preparation::new(entry, program, scratch, workspace)?)),
            _ => None,
        };
        Ok(Self { entrant: Arc::new(entrant(number, entry, preparation.as_deref())), preparation })
    }

    /// An entry that was prepared in this folder before. No file is read, so its digest is still to be set.
    pub fn prepared(
        number: usize,
        entry: &Entry,
        scratch: &Path,
        workspace: &Arc<Workspace>,
    ) -> Result<Entrant> {
        let agent = match &entry.agent {
            Agent::Program(program) => Agent::Program(confined(entry, program, scratch, workspace)?.into()),
            other => other.clone(),
        };
        Ok(Entrant { agent, digest: None, ..entrant(number, entry, None) })
    }

    pub fn entrants(submissions: &[Self]) -> Vec<Arc<Entrant>> {
        submissions.iter().map(|submission| Arc::clone(&submission.entrant)).collect()
    }

    /// Fails if one of these asks for a sandbox or for limits, and this machine cannot give them. It blocks briefly.
    pub fn try_sandbox(submissions: &[Self]) -> Result<()> {
        let programs =
            || submissions.iter().filter_map(|submission| Some(&submission.preparation.as_ref()?.program));
        if let Some(sandbox) = programs().find_map(Program::sandbox)
            && let Some(said) = trial(sandbox, AgentLimits::default())?
        {
            bail!(
                "sandbox = true, but bubblewrap cannot make a sandbox on this machine, so nothing was run. It says: {said}{APPARMOR_ADVICE}"
            );
        }
        let limited = programs().filter(|program| !program.limits().is_off());
        let limited = limited.filter_map(|program| Some((program.sandbox()?, program.limits())));
        // One with files of its own needs all that any other does.
        if let Some((sandbox, limits)) = limited.min_by_key(|(_, limits)| limits.share_files)
            && let Some(said) = trial(sandbox, limits)?
        {
            bail!("this machine cannot enforce the agents' limits, so nothing was run. It says: {said}");
        }
        Ok(())
    }

    /// Its agent in a copy of its files, with its `setup` still to be run.
    pub(super) fn copied_agent(&self) -> Result<Agent> {
        let Some(preparation) = &self.preparation else { return Ok(self.entrant.agent.clone()) };
        let name = &self.entrant.name;
        preparation.files.as_ref().map_err(|cause| anyhow!("the files of {name} cannot be used: {cause}"))?;
        let needs_setup =
            preparation.copy_files().with_context(|| format!("cannot copy the files of {name}"))?;
        let folder = Some(Folder { setup: if needs_setup { preparation.setup.clone() } else { Vec::new() } });
        Ok(Agent::Program(Box::new(Program { folder, ..preparation.program.clone() })))
    }

    /// Copies its files and runs its `setup`, off this thread. The outer error is the machine's, and the inner the entry's.
    pub async fn prepare(&self) -> Result<Result<(), StartFailure>> {
        self.prepare_on(None, drop).await
    }

    /// The same, where the `setup` is kept to some `cores`, and `watch` gets its output.
    pub async fn prepare_on(
        &self,
        cores: Option<&[usize]>,
        watch: impl FnOnce(Output),
    ) -> Result<Result<(), StartFailure>> {
        let Some(preparation) = &self.preparation else { return Ok(Ok(())) };
        if let Err(cause) = &preparation.files {
            let (entrant, program) = (Arc::clone(&self.entrant), Box::new(preparation.program.clone()));
            return Ok(Err(StartFailure {
                entrant,
                cause: StartCause::BadFiles(cause.clone()),
                program,
                output: None,
            }));
        }
        let own_job = Arc::clone(preparation);
        let copied = tokio::task::spawn_blocking(move || own_job.copy_files()).await?;
        if !copied.with_context(|| format!("cannot copy the files of {}", self.entrant.name))? {
            return Ok(Ok(()));
        }
        let mut program = preparation.program.clone();
        program.confinement.iter_mut().for_each(|own| own.cores = cores.map(<[_]>::to_vec));
        setup::run(&self.entrant, &program, &preparation.setup, preparation.setup_time, watch).await
    }
}

impl Preparation {
    /// Says whether its `setup` then has work to do.
    fn copy_files(&self) -> std::io::Result<bool> {
        let (Some(scratch), Ok((files, _))) = (&self.scratch, &self.files) else { return Ok(true) };
        make_scratch(scratch)?;
        files.copy_to(&self.program.dir)?;
        let needs_setup = requirements::adapt(&self.setup, &self.program.dir)?;
        if self.program.is_supervised() {
            ["work", "tmp"].iter().try_for_each(|folder| give_to_agent(&scratch.join(folder)))?;
        }
        Ok(needs_setup)
    }

    fn new(entry: &Entry, program: &Program, scratch: PathBuf, workspace: &Arc<Workspace>) -> Result<Self> {
        let (settings, folder) = (&entry.settings, &program.dir);
        let own_setup = program.folder.as_ref().map(|folder| &folder.setup);
        let setup = settings.setup.as_ref().or(own_setup).cloned().unwrap_or_default();
        let files = match (&entry.problem, &settings.dir) {
            (Some(problem), _) => Err(anyhow!("{problem}")),
            (None, Some(dir)) => {
                // `arena check` leaves these in the folder itself.
                let built = if own_setup.is_some() {
                    build_products(dir, &setup, &program.argv[0])
                } else {
                    Vec::new()
                };
                EntryFiles::folder(dir, |path| {
                    workspace.owns(path) || built.iter().any(|built| built == path)
                })
            }
            (None, None) => Ok(EntryFiles::named(folder, &[&program.argv[..], &setup].concat())),
        };
        let files = files.and_then(|files| files.digest().map(|digest| (files, digest)));
        let files = files.map_err(|error| format!("{error:#}"));
        let program = confined(entry, program, &scratch, workspace)?;
        Ok(Self {
            files,
            scratch: entry.settings.has_copy().then_some(scratch),
            program,
            setup,
            setup_time: settings.setup_time.unwrap_or(DEFAULT_SETUP_TIME),
        })
    }
}

/// What a sandbox says if it cannot run a program.
fn trial(sandbox: &Sandbox, limits: AgentLimits) -> Result<Option<String>> {
    make_scratch(&sandbox.scratch)?;
    let mut command = sandbox.command(&sandbox.arena, Network::None, None, limits);
    let trial = command.arg("--version").as_std_mut().output()?;
    Ok((!trial.status.success()).then(|| String::from_utf8_lossy(&trial.stderr).trim().to_owned()))
}

fn make_scratch(scratch: &Path) -> std::io::Result<()> {
    ["work", "tmp"].iter().try_for_each(|folder| std::fs::create_dir_all(scratch.join(folder)))
}

fn entrant(number: usize, entry: &Entry, preparation: Option<&Preparation>) -> Entrant {
    let settings = &entry.settings;
    let time = time_control(settings.move_time, settings.clock);
    // All that can change how it plays, and nothing that differs from one machine to the next. Stored games contain it,
    // so the JSON of these parts must never change; tests/released checks that.
    let digest = match (&entry.agent, preparation) {
        (Agent::Program(program), Some(preparation)) => {
            let files = preparation.files.as_ref().ok().map(|(_, digest)| digest);
            let confinement = (&settings.env, settings.memory, settings.sandbox, &settings.wrapper);
            let parts =
                (time, program.wire, &program.argv, &preparation.setup, settings.restart, confinement, files);
            if settings.limits.is_off() { ids::hash(parts) } else { ids::hash((parts, settings.limits)) }
        }
        (Agent::BuiltIn(name), _) => ids::hash((time, name)),
        _ => ids::hash((time, "remote")),
    };
    Entrant {
        number,
        name: entry.name.clone(),
        alias: None,
        agent: preparation
            .map_or(entry.agent.clone(), |preparation| Agent::Program(Box::new(preparation.program.clone()))),
        time,
        start_time: settings.start_time.unwrap_or(DEFAULT_START_TIME),
        restart: settings.restart,
        digest: Some(ids::digits(digest, 16)),
    }
}
