//! Which event a file stands for, and which of its stored games still count.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use arena_host::platform::quote;
use arena_results::event::{EntryPlan, Openings, Plan, Schedule, TournamentPlan};
use arena_results::failure::Code;
use arena_results::ids;
use arena_results::record::composed;
use arena_results::report::clipped;
use arena_results::store::{Filter, Store};

use super::history::History;
use super::{Entry, TournamentFile};

use crate::runner::{Agent, Entrant, EventConfig};

impl TournamentFile {
    /// The event's id leaves out the entries and `games`, so that a late entry or more games go on with the same event.
    pub fn config(&self, pace: Duration) -> EventConfig {
        let openings = match &self.openings {
            Openings::Auto => None,
            Openings::None => Some(&[][..]),
            Openings::File { lines, .. } => Some(&lines[..]),
        };
        let identity =
            (self.start.game(), self.start.options(), self.format, self.seed, &self.name, openings);
        let hash = self.id.as_ref().map_or_else(|| ids::hash(&identity), |id| ids::hash((&identity, id)));
        // A knockout's later rounds depend on them.
        let hash =
            self.knockout.as_ref().map_or(hash, |keys| ids::hash((hash.to_string(), keys.top, self.pairs)));
        EventConfig::new(ids::digits(hash, 10), Arc::clone(&self.start), self.seed, pace)
    }

    /// The file's league is another event. It must last the term, so it depends on nothing that the teacher may tune.
    pub fn league_id(&self) -> String {
        ids::digits(ids::hash(("league", self.id.as_ref().unwrap_or(&self.name))), 10)
    }

    /// The plan as it would be with no earlier run, and before a knockout is seeded.
    pub fn plan(&self, entrants: &[Arc<Entrant>]) -> TournamentPlan {
        let entry_plan = |(entry, entrant): (&Entry, &Arc<Entrant>)| EntryPlan {
            name: entry.name.clone(),
            digest: entrant.digest.clone().unwrap_or_default(),
            panel: entry.settings.panel,
            team: entry.settings.team.clone(),
            time: Some(entrant.time),
            allowance: entrant.time.allowance(),
            command: match &entry.agent {
                Agent::Program(program) => Some(program.as_named()),
                Agent::BuiltIn(name) => Some(name.clone()),
                Agent::Remote => None,
            },
            is_folder: matches!(&entry.agent, Agent::Program(program) if program.folder.is_some()),
            dir: match &entry.agent {
                Agent::Program(program) => {
                    Some(entry.settings.dir.as_ref().unwrap_or(&program.dir).display().to_string())
                }
                _ => None,
            },
            ..EntryPlan::default()
        };
        TournamentPlan {
            title: self.name.clone(),
            given_title: self.title.clone(),
            id: self.id.clone(),
            game: self.start.game(),
            rules: self.start.rules_plan().cloned(),
            format: self.format,
            knockout: None,
            is_league: false,
            schedule: Some(Schedule { seed: self.seed, pairs: self.pairs }),
            entries: self.entries.iter().zip(entrants).map(entry_plan).collect(),
            from_command_line: None,
        }
    }
}

/// Fails if any stored game of the event was played by other rules of the same name.
pub fn ensure_same_rules(store: &Store, config: &EventConfig) -> Result<()> {
    let Some(rules) = config.start.rules_plan() else { return Ok(()) };
    store.results(&Filter::of_event(&config.event), |_, record| {
        ensure!(
            record.rules.is_some_and(|label| label.digest == rules.label.digest),
            Code::Changed.because(format!("the rules in {} have changed since games were played with them. Put them back, or start the whole tournament again with a different `seed`.",
            rules.as_from_here())));
        Ok(())
    })
}

/// The plan with what earlier runs have left. It fails where an entry has changed since it played, unless that
/// `is_replayed`.
pub fn resumed(
    mut plan: TournamentPlan,
    earlier: Option<Plan>,
    history: &History,
    is_replayed: impl Fn(&String) -> bool,
) -> Result<TournamentPlan> {
    let earlier = earlier.as_ref().and_then(Plan::as_tournament).map_or(&[][..], |plan| &plan.entries);
    let mut changed = Vec::new();
    let needed = history.share.needed();
    for (index, entry) in plan.entries.iter_mut().enumerate() {
        entry.retired = history.played_as.get(&entry.name).cloned().unwrap_or_default();
        entry.retired.remove(&entry.digest);
        let earlier = earlier.iter().find(|earlier| earlier.name == entry.name);
        let is_known = earlier.is_some_and(|earlier| entry.retired.is_subset(&earlier.retired));
        if !entry.retired.is_empty() && !is_known && !is_replayed(&entry.name) {
            changed.push(entry.name.as_str());
        }
        // It keeps its problem until it has played again, however this run ends.
        let same = earlier.filter(|earlier| earlier.digest == entry.digest && needed.contains(&index));
        entry.problem = same.and_then(|same| same.problem.clone());
    }
    ensure!(
        changed.is_empty(),
        Code::Changed.because(format!("the files or settings of {} have changed since games were played with them. Put them back, or play those games again with{}, or --replay-changed for all of them. A different `seed` starts the whole tournament again. If this is another class, give its file an `id` of its own.",
        changed.join(", "),
        changed.iter().map(|name| format!(" --replay {}", quote(name))).collect::<String>())));
    Ok(plan)
}

/// What the teacher should know of how this run differs from the stored games. `replayed` are the names of `--replay`.
pub fn warnings(
    file: &TournamentFile,
    plan: &TournamentPlan,
    history: &History,
    replayed: &[String],
) -> Vec<String> {
    let mut warnings = Vec::new();
    let gone: BTreeSet<_> = history.played_as.keys().filter(|name| plan.entry(name).is_none()).collect();
    if !gone.is_empty() {
        warnings.push(format!("these entries have played in this tournament and are not in the file, so their games do not count: {}. If they are another class, give this file an `id` of its own, such as id = \"tuesday\", and run their file again.", listed(gone.iter().copied())));
    }
    for name in
        gone.iter().filter(|&name| plan.entries.iter().any(|entry| composed(&entry.name) == composed(name)))
    {
        warnings.push(format!("the file has {name} in another Unicode normal form than before. It looks the same, but is another team."));
    }
    let unchanged =
        plan.entries.iter().filter(|entry| replayed.contains(&entry.name) && entry.retired.is_empty());
    warnings.extend(
        unchanged.map(|entry| {
            format!("{} has not changed since it played, so its games still count.", entry.name)
        }),
    );
    let is_unwatched = |Entry { agent, settings, .. }: &&Entry| {
        matches!(agent, Agent::Program(_)) && settings.dir.is_none() && !settings.sandbox
    };
    let unwatched: Vec<_> = file
        .entries
        .iter()
        .filter(is_unwatched)
        .filter(|entry| history.played_as.contains_key(&entry.name))
        .collect();
    if !unwatched.is_empty() {
        warnings.push(format!("these entries have no `dir`, so a change is noticed only in the files that their commands name, and not in modules that those import: {}", listed(unwatched.iter().map(|entry| &entry.name))));
    }
    warnings
}

pub fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    clipped(&names.into_iter().map(String::as_str).collect::<Vec<_>>().join(", "), 300)
}
