//! Prepares and checks each entry of a tournament, and plays no games.

use anyhow::Result;
use futures_util::stream::{self, StreamExt, TryStreamExt};

use super::Submission;
use crate::runner::Runner;
use crate::runner::check::{self, Findings, Positions};

/// What was found of each, in order. A remote entry is not tried.
pub async fn check(runner: &Runner, submissions: &[Submission]) -> Result<Vec<Findings>> {
    Submission::try_sandbox(submissions).await?;
    let positions = Positions::usual(&runner.config.start)?;
    let checks = stream::iter(submissions).map(async |submission| {
        let findings = match submission.prepare().await? {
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
