//! The Python and the programs that the arena was installed with, if it came from its wheel.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};

/// The wheel's script that prints the path of its Python. It is beside the arena, and no other installation has it.
static FINDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    // pipx and uv put links on the PATH.
    let arena = env::current_exe().and_then(|link| link.canonicalize()).ok()?;
    which::which(arena.with_file_name("arena-python")).ok()
});

static OWN_PYTHON: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let printed = Command::new(FINDER.as_ref()?).stdin(Stdio::null()).output().ok()?.stdout;
    Some(PathBuf::from(String::from_utf8(printed).ok()?)).filter(|python| python.is_file())
});

/// The Python that `ARENA_PYTHON` names, or else the wheel's.
pub fn python() -> Result<Option<PathBuf>> {
    let Some(chosen) = env::var_os("ARENA_PYTHON").filter(|chosen| !chosen.is_empty()) else {
        return Ok(OWN_PYTHON.clone());
    };
    let found = which::which(&chosen).ok();
    found
        .map(Some)
        .with_context(|| format!("ARENA_PYTHON is {}, but there is no such program", chosen.display()))
}

/// The wheel's sample agent of this name.
pub fn sample(name: &str) -> Option<PathBuf> {
    let is_sample = ["manual-agent", "mcts-agent", "minimax-agent", "random-agent"].contains(&name);
    beside(FINDER.as_ref().filter(|_| is_sample)?, name)
}

/// What the first word of a user's command means, so that the wheel's environment need not be activated. `None`
/// leaves it to the `PATH`.
pub fn program(name: &str) -> Result<Option<PathBuf>> {
    let replaces_path = FINDER.is_some() && (is_set("ARENA_PYTHON") || !is_in_an_environment());
    match name {
        "python" | "python3" if replaces_path => python(),
        "pip" | "pip3" if replaces_path => Ok(python()?.and_then(|python| beside(&python, name))),
        _ => Ok(sample(name)),
    }
}

/// Whoever has activated an environment expects their agents to have its packages. Conda activates `base` unasked.
fn is_in_an_environment() -> bool {
    is_set("VIRTUAL_ENV") || env::var_os("CONDA_DEFAULT_ENV").is_some_and(|name| name != "base")
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn beside(program: &Path, name: &str) -> Option<PathBuf> {
    which::which(program.with_file_name(name)).ok()
}
