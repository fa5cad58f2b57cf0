//! Puts an entry's program under its sandbox, its limits and its wrapper.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::Entry;
use super::workspace::Workspace;
use crate::runner::launch::{Confinement, Program, Sandbox};

/// `scratch` is the entry's private folder, which is to hold `work` and `tmp`.
pub fn confined(
    entry: &Entry,
    program: &Program,
    scratch: &Path,
    workspace: &Arc<Workspace>,
) -> Result<Program> {
    let (settings, folder) = (&entry.settings, &program.dir);
    let sandbox = settings.sandbox.then(|| {
            let bwrap = which::which("bwrap").map_err(|_| {
                anyhow!("{} has sandbox = true, but bubblewrap (bwrap) is not installed, so nothing was run. It needs Linux: apt install bubblewrap", entry.name)
            })?;
            let exposed = settings.expose.iter().map(|path| {
                let full = folder.join(path);
                full.metadata().map(|_| full).with_context(|| format!("cannot expose {path}"))
            });
            let exposed = exposed.collect::<Result<_>>()?;
            let (arena, hidden) = (std::env::current_exe()?, workspace.hidden.clone());
            anyhow::Ok(Sandbox { bwrap, arena, scratch: scratch.to_owned(), sockets: workspace.sockets(), exposed, hidden })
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
        limits: settings.limits,
        wrapper: settings.wrapper.iter().enumerate().map(anchored).collect(),
        sandbox: sandbox.transpose()?,
        is_setup: false,
        setup: settings.setup_limits,
        cores: None,
        _workspace: Some(Arc::clone(workspace) as _),
        original: settings.dir.clone(),
    };
    let dir = if settings.has_copy() { scratch.join("work") } else { folder.clone() };
    Ok(Program { dir, confinement: Some(confinement), folder: None, ..program.clone() })
}
