//! Makes entries fit to play: each gets its digest, a private copy of its folder, its confinement and its `setup`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use arena_results::ids;

use super::files::EntryFiles;
use super::scratch::Scratch;
use super::{Entry, TournamentFile, tokens_file};
use crate::platform::is_out_of_resources;
use crate::runner::launch::{Confinement, Dial, Network, Process, Program, Sandbox, Wire};
use crate::runner::start_failure::StartCause;
use crate::runner::{Agent, DEFAULT_START_TIME, Entrant, StartFailure, time_control};

/// A `setup` is on no game's clock, but a run must end by itself.
const DEFAULT_SETUP_TIME: Duration = Duration::from_secs(15 * 60);

const APPARMOR_ADVICE: &str = "
  On Ubuntu 24.04 and later, AppArmor blocks bubblewrap for ordinary users. To allow it until the next restart, run:
    sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  docs/sandbox.md shows how to allow only bubblewrap, for good.";

pub struct Submissions {
    pub entrants: Vec<Entrant>,
    /// For each entrant that is a program.
    jobs: Vec<Option<Job>>,
    _scratch: Scratch,
}

struct Job {
    /// With its digest, or else why it cannot be read.
    submission: Result<(EntryFiles, u128), String>,
    /// Holds its `work` and `tmp`; `None` where it runs in the tournament's folder.
    scratch: Option<PathBuf>,
    program: Program,
    setup: Vec<String>,
    setup_time: Duration,
}

impl Submissions {
    /// Reads every submission, but copies and runs nothing. `db` is the store, which no agent may get.
    pub fn new(file: &TournamentFile, db: &Path) -> Result<Self> {
        let scratch = Scratch::new().context("cannot make a folder for the agents' copies")?;
        let root = scratch.path.clone();
        let db = db.canonicalize().or_else(|_| std::path::absolute(db))?;
        let dirs = file.entries.iter().filter_map(|entry| entry.settings.dir.clone());
        let private = [
            db.parent().map(Path::to_owned),
            std::env::home_dir(),
            Some(file.folder.clone()),
            Some(root.clone()),
        ];
        let hidden: Vec<_> =
            private.into_iter().flatten().chain(dirs).filter_map(|path| path.canonicalize().ok()).collect();
        let store_files = ["", "-wal", "-shm", "-journal"]
            .map(|suffix| PathBuf::from([db.as_os_str(), suffix.as_ref()].join(OsStr::new(""))));
        let ours = [&store_files[..], &[tokens_file(&db), root.clone()], &file.sources].concat();
        let locks = [db.as_os_str().as_encoded_bytes(), b"-run-"].concat();
        let is_ours = |path: &Path| {
            ours.iter().any(|own| own == path) || path.as_os_str().as_encoded_bytes().starts_with(&locks)
        };

        let (mut entrants, mut jobs) = (Vec::new(), Vec::new());
        for (index, entry) in file.entries.iter().enumerate() {
            let job = match &entry.agent {
                Agent::Program(program) => {
                    Some(Job::new(entry, program, root.join(index.to_string()), &hidden, is_ours)?)
                }
                _ => None,
            };
            entrants.push(entrant(entry, job.as_ref()));
            jobs.push(job);
        }
        Ok(Self { entrants, jobs, _scratch: scratch })
    }

    /// Fails where an entry asks for a sandbox and this machine cannot make one.
    pub async fn try_sandbox(&self) -> Result<()> {
        let Some(sandbox) = self.jobs.iter().flatten().find_map(|job| job.program.sandbox()) else {
            return Ok(());
        };
        make_scratch(&sandbox.scratch)?;
        let trial = sandbox.command(&sandbox.arena, Network::None).arg("--version").output().await?;
        if !trial.status.success() {
            let said = String::from_utf8_lossy(&trial.stderr);
            bail!(
                "sandbox = true, but bubblewrap cannot make a sandbox on this machine, so nothing was run. It says: {}{APPARMOR_ADVICE}",
                said.trim()
            );
        }
        Ok(())
    }

    /// Copies an entrant's files and runs its `setup`. The outer error is the machine's, and the inner the entry's.
    pub async fn prepare(&self, entrant: usize) -> Result<Result<(), StartFailure>> {
        let Some(job) = &self.jobs[entrant] else { return Ok(Ok(())) };
        let failure = |program: &Program, cause, output| {
            Ok(Err(StartFailure { entrant, cause, program: Box::new(program.clone()), output }))
        };
        let submission = match &job.submission {
            Ok((submission, _)) => submission,
            Err(cause) => return failure(&job.program, StartCause::BadFiles(cause.clone()), None),
        };
        if let Some(scratch) = &job.scratch {
            let copied = make_scratch(scratch).and_then(|()| submission.copy_to(&job.program.dir));
            copied.with_context(|| format!("cannot copy the files of {}", self.entrants[entrant].name))?;
        }
        if job.setup.is_empty() {
            return Ok(Ok(()));
        }

        let confinement =
            job.program.confinement.clone().map(|own| Confinement { is_setup: true, memory: None, ..own });
        let setup =
            Program { wire: Wire::Stdio, argv: job.setup.clone(), confinement, ..job.program.clone() };
        let mut process = match setup.command(Dial::Nowhere).map(Process::spawn) {
            Ok(Ok(process)) => process,
            Ok(Err(error)) if is_out_of_resources(&error) => {
                bail!("this machine cannot run a setup: {error}")
            }
            Ok(Err(error)) => {
                return failure(&setup, StartCause::SetupCannotRun(error.to_string()), None);
            }
            Err(cause) => return failure(&setup, StartCause::SetupCannotRun(cause), None),
        };
        let cause = match process.finish(job.setup_time).await {
            Some(exit) if exit.is_success() => return Ok(Ok(())),
            Some(exit) => StartCause::SetupFailed(exit),
            None => StartCause::SetupTooSlow(job.setup_time),
        };
        failure(&setup, cause, Some(process.output.take()))
    }
}

impl Job {
    fn new(
        entry: &Entry,
        program: &Program,
        scratch: PathBuf,
        hidden: &[PathBuf],
        is_ours: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let (settings, folder) = (&entry.settings, &program.dir);
        let submission = match &settings.dir {
            Some(dir) => EntryFiles::folder(dir, is_ours),
            None => Ok(EntryFiles::named(folder, &[&program.argv[..], &settings.setup].concat())),
        };
        let submission = submission.and_then(|files| files.digest().map(|digest| (files, digest)));
        let submission = submission.map_err(|error| format!("{error:#}"));
        let sandbox = settings.sandbox.then(|| {
            let bwrap = which::which("bwrap").map_err(|_| {
                anyhow!("{} has sandbox = true, but bubblewrap (bwrap) is not installed, so nothing was run. It needs Linux: apt install bubblewrap", entry.name)
            })?;
            let exposed = settings.expose.iter().map(|path| {
                let full = folder.join(path);
                full.metadata().map(|_| full).with_context(|| format!("cannot expose {path}"))
            });
            let exposed = exposed.collect::<Result<_>>()?;
            anyhow::Ok(Sandbox { bwrap, arena: std::env::current_exe()?, scratch: scratch.clone(), exposed, hidden: hidden.to_vec() })
        });
        // The wrapper is the teacher's, so the files that it names are beside the tournament file, not the entry's.
        let anchored = |(nth, word): (usize, &String)| {
            let path = folder.join(word);
            if path.is_file() && (nth > 0 || word.contains(['/', '\\'])) {
                path.display().to_string()
            } else {
                word.clone()
            }
        };
        let confinement = Confinement {
            env: settings.env.clone(),
            memory: settings.memory,
            wrapper: settings.wrapper.iter().enumerate().map(anchored).collect(),
            sandbox: sandbox.transpose()?,
            is_setup: false,
            original: settings.dir.clone(),
        };
        let scratch = (settings.dir.is_some() || settings.sandbox).then_some(scratch);
        let dir = scratch.as_ref().map_or(folder.clone(), |scratch| scratch.join("work"));
        Ok(Self {
            submission,
            scratch,
            program: Program { dir, confinement: Some(confinement), ..program.clone() },
            setup: settings.setup.clone(),
            setup_time: settings.setup_time.unwrap_or(DEFAULT_SETUP_TIME),
        })
    }
}

fn make_scratch(scratch: &Path) -> std::io::Result<()> {
    ["work", "tmp"].iter().try_for_each(|folder| std::fs::create_dir_all(scratch.join(folder)))
}

fn entrant(entry: &Entry, job: Option<&Job>) -> Entrant {
    let settings = &entry.settings;
    let time = time_control(settings.move_time, settings.clock);
    // All that can change how it plays, and nothing that differs from one machine to the next. Stored games bear it,
    // so the JSON of these parts is fixed for good; tests/released holds it to that.
    let digest = match (&entry.agent, job) {
        (Agent::Program(program), Some(job)) => {
            let files = job.submission.as_ref().ok().map(|(_, digest)| digest);
            let confinement = (&settings.env, settings.memory, settings.sandbox, &settings.wrapper);
            ids::hash((
                time,
                program.wire,
                &program.argv,
                &settings.setup,
                settings.restart,
                confinement,
                files,
            ))
        }
        (Agent::BuiltIn(name), _) => ids::hash((time, name)),
        _ => ids::hash((time, "remote")),
    };
    Entrant {
        name: entry.name.clone(),
        agent: job.map_or(entry.agent.clone(), |job| Agent::Program(Box::new(job.program.clone()))),
        time,
        start_time: settings.start_time.unwrap_or(DEFAULT_START_TIME),
        restart: settings.restart,
        digest: Some(ids::digits(digest, 16)),
    }
}
