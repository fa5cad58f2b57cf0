//! From the name that a user gives a game to its start.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use arena_games::{AnyGame, GameKind, Options};
use arena_results::event::Conditions;
use arena_results::report::python_file;

use super::loaded::{FailureKind, Rules, SHIPPED, Source};
use super::{Step, native};
use crate::platform::split;

/// A mistake in the name or the options, as opposed to a fault in the rules.
#[derive(Debug, thiserror::Error)]
pub enum BadChoice {
    #[error("{0}")]
    Game(String),
    #[error("{0}")]
    Options(String),
}

/// Runs the rules of a loaded game, and blocks until they answer. Paths are relative to `dir`.
pub fn start_of(named: &str, dir: &Path, options: &Options) -> Result<Arc<dyn Step>> {
    let named = named.trim();
    let Some(source) = source_of(named, dir).map_err(BadChoice::Game)? else {
        let game =
            AnyGame::new(named.parse()?, options).map_err(|error| BadChoice::Options(error.to_string()))?;
        return Ok(native(game));
    };
    match Rules::load(source, named, dir, options) {
        Ok(start) => Ok(Arc::new(start)),
        Err(failure) if failure.kind == FailureKind::BadOptions => {
            Err(BadChoice::Options(format!("bad options for {named}: {failure}")).into())
        }
        Err(failure) => Err(anyhow!("cannot load the rules {named}: {failure}")),
    }
}

/// The game of a stored event. It fails if the rules have changed since.
pub fn start_of_event(conditions: &Conditions) -> Result<Arc<dyn Step>> {
    let Some(plan) = &conditions.rules else {
        return Ok(native(conditions.game.start(&conditions.options)?));
    };
    let start = start_of(&plan.named, &plan.dir, &plan.options)?;
    anyhow::ensure!(
        start.game().label().is_some_and(|label| label.digest == plan.label.digest),
        "the rules in {} have changed since this match began. Put them back, or start a new match",
        plan.as_from_here()
    );
    Ok(start)
}

/// `None` for a loaded game, whose rules are not started.
pub fn native_kind(named: &str) -> Result<Option<GameKind>, String> {
    let named = named.trim();
    named.parse().map(Some).or_else(|unknown| match source_of(named, Path::new("")) {
        Err(_) if python_file(named).is_none() => Err(format!("{unknown}")),
        _ => Ok(None),
    })
}

/// `None` for a native game.
fn source_of(named: &str, dir: &Path) -> Result<Option<Source>, String> {
    if let Some(command) = named.strip_prefix("stdio:") {
        let words =
            split(command).map_err(|cause| format!("cannot read the command {command:?}: {cause}"))?;
        return if words.is_empty() {
            Err("the command is empty".to_owned())
        } else {
            Ok(Some(Source::Command(words)))
        };
    }
    if let Some(name) = named.strip_prefix("openspiel:") {
        return Ok(Some(Source::OpenSpiel(name.trim().to_owned())));
    }
    if let Some(path) = python_file(named) {
        return Source::file(dir.join(path)).map(Some).map_err(|error| format!("{error:#}"));
    }
    let Err(unknown) = named.parse::<GameKind>() else { return Ok(None) };
    match SHIPPED.into_iter().find(|name| name.eq_ignore_ascii_case(&named.replace('_', "-"))) {
        Some(name) => Ok(Some(Source::Shipped(name))),
        None if dir.join(format!("{named}.py")).is_file() => {
            Err(format!("to name a game's file, write {named}.py"))
        }
        None => Err(format!(
            "{unknown}, {}. You can also name a Python file, such as my_game.py, or a game of OpenSpiel, such as openspiel:chess",
            SHIPPED.join(", ")
        )),
    }
}
