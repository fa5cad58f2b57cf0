//! Gives the agents of a match or a rating the sandbox of a tournament's entries.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use arena_results::event::AgentPlan;
use arena_results::limits::SandboxPlan;

use super::settings::Settings;
use super::workspace::Workspace;
use super::{Entry, Submission};
use crate::runner::{Agent, Entrant};

/// `entrants` begin with those of the `agents`. Their files are copied now, and the runner runs their `setup`.
pub fn sandboxed(
    mut entrants: Vec<Arc<Entrant>>,
    agents: &[AgentPlan],
    plan: Option<&SandboxPlan>,
    db: &Path,
) -> Result<Vec<Arc<Entrant>>> {
    let Some(plan) = plan else { return Ok(entrants) };
    let entry = |(entrant, who): (&Arc<Entrant>, &AgentPlan)| {
        let dir = match &entrant.agent {
            Agent::Program(program) if program.folder.is_some() || who.dir_as_given.is_some() => {
                Some(program.dir.canonicalize()?)
            }
            _ => None,
        };
        let (memory, limits, expose) = (plan.memory, plan.limits, plan.expose.clone());
        let settings = Settings { sandbox: true, dir, memory, limits, expose, ..Settings::default() };
        Ok(Entry { name: entrant.name.clone(), agent: entrant.agent.clone(), settings, problem: None })
    };
    let entries = entrants.iter().zip(agents).map(entry).collect::<Result<Vec<_>>>()?;
    let workspace = Arc::new(Workspace::around(&entries, &std::env::current_dir()?, &[], db)?);
    let read = |(number, entry)| Submission::read(number, entry, &workspace);
    let submissions = entries.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
    Submission::try_sandbox(&submissions)?;
    for (entrant, submission) in entrants.iter_mut().zip(&submissions) {
        Arc::make_mut(entrant).agent = submission.copied_agent()?;
    }
    Ok(entrants)
}
