//! The keys of an agent, which `[defaults]`, `[[agents]]` and a roster's columns share. A roster has only text, so
//! every key takes its value as text too.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use arena_results::event::Team;
use arena_results::limits::AgentLimits;
use arena_results::record::checked_name;
use arena_results::time_control::{GameClock, parse_limit};
use toml::Value;

use crate::runner::launch::{SetupLimits, Wire, limit_values};
use crate::runner::toml_values::{command, setup, text, unknown_key, words};

/// The file's own keys. One that is added at its end falls into the last table.
const TOURNAMENT_KEYS: [&str; 13] = [
    "id",
    "title",
    "game",
    "options",
    "format",
    "top",
    "seeding",
    "tie_break",
    "games",
    "seed",
    "openings",
    "roster",
    "roster_encoding",
];

pub const KEYS: [&str; 23] = [
    "name",
    "command",
    "builtin",
    "remote",
    "dir",
    "panel",
    "move_time",
    "clock",
    "start_time",
    "restart",
    "setup",
    "setup_time",
    "env",
    "memory",
    "sandbox",
    "expose",
    "wrapper",
    "cpus",
    "ponder",
    "processes",
    "disk",
    "total_memory",
    "share_files",
];

pub const MEMBERS: &str = "members";

/// How many of the [`KEYS`] 0.1.0 had. A roster that it accepted may have a column that nearly spells a later one.
pub const FIRST_KEYS: usize = 17;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub name: Option<String>,
    pub command: Option<(Wire, Vec<String>)>,
    pub builtin: Option<String>,
    pub remote: bool,
    pub dir: Option<PathBuf>,
    pub panel: bool,
    pub team: Team,
    pub move_time: Option<Duration>,
    pub clock: Option<GameClock>,
    pub start_time: Option<Duration>,
    pub restart: bool,
    /// Empty for none, as are `expose` and `wrapper`. If it is not set, an `arena.toml` may have one.
    pub setup: Option<Vec<String>>,
    pub setup_time: Option<Duration>,
    /// Only a league changes these.
    pub setup_limits: SetupLimits,
    pub env: BTreeMap<String, String>,
    pub memory: Option<u64>,
    pub sandbox: bool,
    pub expose: Vec<String>,
    pub wrapper: Vec<String>,
    pub limits: AgentLimits,
}

impl Settings {
    pub fn names_no_agent(&self) -> bool {
        self.command.is_none() && self.builtin.is_none() && !self.remote
    }

    /// Whether it runs in a copy of its files.
    pub fn has_copy(&self) -> bool {
        self.dir.is_some() || self.sandbox
    }

    /// Fails if a program cannot be held to its limits.
    pub fn check_limits(&self) -> Result<(), String> {
        match self.limits.key_for_sandbox() {
            Some(key) if !self.sandbox => {
                Err(format!("only the sandbox can enforce {key}; set sandbox = true, or {key} = \"none\""))
            }
            _ if self.limits.share_files && self.limits.disk.is_some() => {
                Err("disk cannot be enforced with share_files = true; set disk = \"none\"".to_owned())
            }
            _ => Ok(()),
        }
    }

    /// Overrides one key. An error is worded to stand alone.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        if TOURNAMENT_KEYS.contains(&key) {
            return Err(format!(
                "{key} is for the whole tournament, so it goes above [defaults] and [[agents]]"
            ));
        }
        // It is not among the keys, since a roster may have any text under this heading or a like one.
        if key == MEMBERS {
            self.team.members = members(value).map_err(|cause| format!("{key}: {cause}"))?;
            return Ok(());
        }
        if !KEYS.contains(&key) {
            return Err(unknown_key(key, &KEYS));
        }
        self.set_known(key, value).map_err(|cause| format!("{key}: {cause}"))
    }

    fn set_known(&mut self, key: &str, value: &Value) -> Result<(), String> {
        match key {
            "name" => self.name = Some(checked_name(&text(value)?)?),
            "command" => self.command = Some(command(value)?),
            "builtin" => self.builtin = Some(text(value)?),
            "remote" => self.remote = flag(value)?,
            "dir" => self.dir = Some(text(value)?.into()),
            "panel" => self.panel = flag(value)?,
            "move_time" => self.move_time = unless_none(value, parse_limit)?,
            "clock" => self.clock = unless_none(value, str::parse)?,
            "start_time" => self.start_time = Some(parse_limit(&text(value)?)?),
            "restart" => self.restart = flag(value)?,
            "setup" => self.setup = Some(setup(value)?),
            "setup_time" => self.setup_time = Some(parse_limit(&text(value)?)?),
            "env" => self.env.extend(variables(value)?),
            "memory" => self.memory = unless_none(value, limit_values::memory)?,
            "sandbox" => self.sandbox = flag(value)?,
            "expose" => self.expose = words(value)?,
            "wrapper" => self.wrapper = words(value)?,
            "cpus" => self.limits.cpus = unless_none(value, limit_values::cpus)?,
            "ponder" => self.limits.no_ponder = !flag(value)?,
            "processes" => self.limits.processes = unless_none(value, limit_values::processes)?,
            "disk" => self.limits.disk = unless_none(value, limit_values::disk)?,
            "total_memory" => self.limits.total_memory = unless_none(value, limit_values::memory)?,
            "share_files" => self.limits.share_files = flag(value)?,
            _ => unreachable!("{key} is among the KEYS"),
        }
        Ok(())
    }
}

/// `none` lifts a limit that `[defaults]` sets.
fn unless_none<T>(value: &Value, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    Some(text(value)?).filter(|text| !text.eq_ignore_ascii_case("none")).map(|text| parse(&text)).transpose()
}

pub fn flag(value: &Value) -> Result<bool, String> {
    match text(value)?.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "x" => Ok(true),
        "false" | "no" | "n" | "0" => Ok(false),
        other => Err(format!("it must be true or false, not {other:?}")),
    }
}

fn members(value: &Value) -> Result<Vec<String>, String> {
    match value {
        Value::Array(members) => members.iter().map(text).collect(),
        _ => Ok(Team::members_in(&text(value)?)),
    }
}

fn variables(value: &Value) -> Result<Vec<(String, String)>, String> {
    let pairs: Vec<_> = match value {
        Value::Table(table) => table
            .iter()
            .map(|(name, value)| Ok((name.clone(), text(value)?)))
            .collect::<Result<_, String>>()?,
        _ => {
            let pair =
                |word: &String| word.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
            words(value)?
                .iter()
                .map(pair)
                .collect::<Option<_>>()
                .ok_or("write it as NAME=VALUE NAME=VALUE")?
        }
    };
    match pairs.iter().find(|(name, _)| name.is_empty() || name.contains(['=', '\0'])) {
        Some((name, _)) => Err(format!("{name:?} is not a valid name for a variable")),
        None => Ok(pairs),
    }
}
