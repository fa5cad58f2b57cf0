//! Prepares and checks each entry of a tournament, and plays no games.

use anyhow::Result;
use futures_util::stream::{self, StreamExt, TryStreamExt};

use super::Submission;
use crate::runner::Runner;
use crate::runner::check::{self, Findings, Positions};

/// What was found of each, in order. A remote entry is not tried.
pub async fn check(runner: &Runner, submissions: &[Submission]) -> Result<Vec<Findings>> {
    Submission::try_sandbox(submissions)?;
    let positions = Positions::usual(&runner.config.start)?;
    // Every `setup` ends first, so that none takes time from a check.
    let prepared: Vec<_> =
        stream::iter(submissions).map(Submission::prepare).buffered(runner.jobs).try_collect().await?;
    let checks = stream::iter(submissions.iter().zip(prepared)).map(async |(submission, prepared)| {
        let findings = match prepared {
            Ok(()) if submission.entrant.agent.is_remote() => Findings::default(),
            Ok(()) => check::check(runner, &submission.entrant, &positions, async |_| Ok(())).await?,
            Err(failure) => Findings { start_failure: Some(failure), ..Findings::default() },
        };
        anyhow::Ok((submission.entrant.number, findings))
    });
    let mut findings: Vec<_> = checks.buffer_unordered(runner.jobs).try_collect().await?;
    findings.sort_by_key(|&(number, _)| number);
    Ok(findings.into_iter().map(|(_, findings)| findings).collect())
}
