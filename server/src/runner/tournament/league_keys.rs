//! The `[league]` table of a tournament file, and what a league asks of its teams' keys.

use std::time::Duration;

use arena_protocol::RankedBy;
use arena_results::league::Goal;
use bytesize::ByteSize;
use jiff::Timestamp;
use toml::Value;

use super::settings::{Settings, flag};
use crate::runner::launch::SetupLimits;
use crate::runner::launch::limit_values;
use crate::runner::toml_values::{text, unknown_key};

const KEYS: [&str; 8] = [
    "deadline",
    "uploads_per_day",
    "upload_size",
    "team_disk",
    "setup_network",
    "pseudonyms",
    "margin_of_error",
    "max_games",
];

const DEFAULT_ELO_MARGIN: f64 = 50.0;

/// Shorter than a tournament's, since other uploads wait meanwhile.
const DEFAULT_SETUP_TIME: Duration = Duration::from_secs(5 * 60);

#[derive(Clone, Debug)]
pub struct LeagueKeys {
    pub deadline: Option<Timestamp>,
    pub uploads_per_day: usize,
    /// In bytes, as is `team_disk`.
    pub upload_size: u64,
    pub team_disk: u64,
    pub setup_network: bool,
    pub pseudonyms: bool,
    margin: Option<f64>,
    max_games: u64,
}

impl Default for LeagueKeys {
    fn default() -> Self {
        Self {
            deadline: None,
            uploads_per_day: 10,
            upload_size: 100 << 20,
            team_disk: 2 << 30,
            setup_network: false,
            pseudonyms: false,
            margin: None,
            max_games: 400,
        }
    }
}

impl LeagueKeys {
    /// An error is worded to stand alone.
    pub(super) fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let set = match key {
            "deadline" => deadline(value).map(|time| self.deadline = Some(time)),
            "uploads_per_day" => count(value, 1000).map(|count| self.uploads_per_day = count as usize),
            "upload_size" => size(value, ByteSize::gib(4)).map(|bytes| self.upload_size = bytes),
            "team_disk" => size(value, ByteSize::gib(64)).map(|bytes| self.team_disk = bytes),
            "setup_network" => flag(value).map(|is_on| self.setup_network = is_on),
            "pseudonyms" => flag(value).map(|is_on| self.pseudonyms = is_on),
            "margin_of_error" => margin(value).map(|margin| self.margin = Some(margin)),
            "max_games" => count(value, 100_000).map(|count| self.max_games = count),
            _ => return Err(format!("in [league], {}", unknown_key(key, &KEYS))),
        };
        set.map_err(|cause| format!("{key}: {cause}"))
    }

    /// A score has no usual unit, so it has no usual margin.
    pub fn goal(&self, ranked_by: RankedBy) -> Goal {
        let usual = (ranked_by == RankedBy::Wins).then_some(DEFAULT_ELO_MARGIN);
        Goal { margin: self.margin.or(usual), max_games: self.max_games }
    }

    /// The settings that a team's uploads get. It fails if they would not be safe.
    pub(super) fn for_team(&self, mut settings: Settings, defaults: &Settings) -> Result<Settings, String> {
        if settings.remote {
            return Err("a league has no remote entries".into());
        }
        if settings.builtin.is_some() {
            return Err(
                "in a league, a team uploads its agent; if this one is the staff's, set panel = true".into(),
            );
        }
        let limits = settings.limits;
        let needed = [
            ("sandbox = true", settings.sandbox),
            ("cpus", limits.cpus.is_some()),
            ("processes", limits.processes.is_some()),
            ("disk", limits.disk.is_some()),
            ("total_memory", limits.total_memory.is_some()),
        ];
        let missing: Vec<_> = needed.iter().filter(|(_, is_set)| !is_set).map(|&(key, _)| key).collect();
        if !missing.is_empty() {
            return Err(format!(
                "a league runs code that nobody has read, so it needs the sandbox and its limits. Set {} in [defaults]; see docs/sandbox.md",
                missing.join(", ")
            ));
        }
        settings.check_limits()?;
        // `collect` has written these three, for files that are not the next upload's.
        if settings.dir.take().is_some() {
            (settings.command, settings.setup) = (defaults.command.clone(), defaults.setup.clone());
        }
        settings.setup_time = settings.setup_time.or(Some(DEFAULT_SETUP_TIME));
        settings.setup_limits = SetupLimits { has_network: self.setup_network, disk: self.team_disk };
        Ok(settings)
    }
}

fn deadline(value: &Value) -> Result<Timestamp, String> {
    let written = value.as_datetime().map_or_else(|| text(value), |time| Ok(time.to_string()))?;
    written.parse().map_err(|_| {
        format!("write a date, a time and its offset from UTC, such as 2027-03-01T23:59:00Z or 2027-03-01T23:59:00+01:00, not {written}")
    })
}

fn count(value: &Value, most: u64) -> Result<u64, String> {
    limit_values::count(&text(value)?, 1..=most)
}

fn size(value: &Value, most: ByteSize) -> Result<u64, String> {
    let size = text(value)?.parse().ok().filter(|size| (ByteSize::kb(1)..=most).contains(size));
    size.map(|size: ByteSize| size.as_u64()).ok_or_else(|| {
        format!("write a size from 1KiB to {most:.0} with its unit, such as \"100MiB\", not {value}")
    })
}

fn margin(value: &Value) -> Result<f64, String> {
    let margin = text(value)?.parse().ok().filter(|margin: &f64| margin.is_finite() && *margin >= 0.0);
    margin.ok_or_else(|| format!("write a number such as 50, not {value}"))
}
