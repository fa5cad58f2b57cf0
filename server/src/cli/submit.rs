use std::io::Write;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use arena_results::failure::Code;
use arena_results::record::printable;
use bytesize::ByteSize;
use clap::Args;
use serde_json::json;

use super::stdout::stdout;
use super::usage;
use crate::league::client::{Client, Unreachable, UploadState, pack};

const POLL: Duration = Duration::from_millis(300);

/// For a league that is being started again.
const LONGEST_ABSENCE: Duration = Duration::from_secs(120);

/// Upload an agent to a league, and wait for its check
///
/// The exit status is 0 if the league has accepted it.
#[derive(Args)]
#[command(after_help = "Example: arena submit my_agent --url \"https://arena.example.edu/team#SECRET\"")]
pub struct Submit {
    /// The agent's folder, or a zip of it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Your team's secret link. On a shared machine use the variable, since others can see your commands
    #[arg(long, value_name = "LINK", env = "ARENA_LINK", hide_env_values = true)]
    url: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Submit {
    pub fn run(self) -> Result<()> {
        let client = Client::new(&self.url).map_err(usage)?;
        let team = client.team()?;
        if let Some(refusal) = team.refusal {
            bail!("{}", printable(&refusal));
        }
        let archive = pack(&self.dir, team.upload_size)?;
        note!("Uploading {} for {}", ByteSize(archive.metadata()?.len()), printable(&team.name));
        let upload = client.upload(archive)?;
        note!("The league has it, and will check it even if you stop this command.");
        let UploadState { version, problem, log, .. } = self.follow(&client, &upload.id)?;
        if self.json {
            writeln!(
                stdout(),
                "{}",
                json!({ "ok": version.is_some(), "version": version, "problem": problem, "log": log })
            )?;
        } else if let Some(version) = version {
            writeln!(stdout(), "\nAccepted as version {version}. See how it plays at {}/team", client.site)?;
        }
        let Some(problem) = problem else { return Ok(()) };
        let active = client.team().map_or(team.active, |team| team.active);
        let kept = active.map(|version| format!("\nVersion {version} stays active.")).unwrap_or_default();
        bail!(Code::CheckFailed.because(format!("the upload is rejected: {}{kept}", printable(&problem))))
    }

    /// Prints its log as it grows, until it has a verdict.
    fn follow(&self, client: &Client, id: &str) -> Result<UploadState> {
        let (mut place, mut printed, mut last_answer) = (None, String::new(), Instant::now());
        loop {
            sleep(POLL);
            let upload = match client.follow(id) {
                Err(error) if error.is::<Unreachable>() && last_answer.elapsed() < LONGEST_ABSENCE => {
                    continue;
                }
                outcome => outcome.context("your team's page will show the result of the check")?,
            };
            last_answer = Instant::now();
            if let Some(now) = upload.place.filter(|&now| place.replace(now) != Some(now)) {
                note!("It is number {now} in the queue.");
            }
            let (log, is_done) = (printable(&upload.log), ["accepted", "rejected"].contains(&&*upload.state));
            // Only the end of a long output is kept, so the log may no longer begin with what is printed.
            let new = log.strip_prefix(&printed).or(is_done.then_some(&log));
            if let Some(new) = new.filter(|_| !self.json) {
                write!(stdout(), "{new}")?;
                printed.clone_from(&log);
            }
            if is_done {
                return Ok(upload);
            }
        }
    }
}
