//! Which event a file stands for, and which of its stored games still count.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::{Result, ensure};
use arena_games::Seat;

use super::TournamentFile;
use crate::event::{EntryPlan, Openings, Plan, TournamentPlan};
use crate::ids;
use crate::platform::quote;
use crate::runner::{Agent, Contest, Entrant};
use crate::store::Store;

impl TournamentFile {
    /// The event's id leaves out the entries and `games`, so that a late entry or more games go on with the same event.
    pub fn contest(&self, entrants: Vec<Entrant>, pace: Duration) -> Contest {
        let openings = match &self.openings {
            Openings::Auto => None,
            Openings::None => Some(&[][..]),
            Openings::File { lines, .. } => Some(&lines[..]),
        };
        let identity =
            (self.start.kind(), self.start.options(), self.format, self.seed, &self.name, openings);
        Contest {
            event: ids::digits(ids::hash(identity), 10),
            start: self.start.clone(),
            seed: self.seed,
            entrants,
            pace,
        }
    }
}

/// The plan for this run. It fails where an entry has changed since it played, unless that is to be `replayed`.
pub fn plan(
    file: &TournamentFile,
    contest: &Contest,
    store: &Store,
    replayed: &[String],
) -> Result<TournamentPlan> {
    let mut played_as = HashMap::<String, BTreeSet<String>>::new();
    store.results_of(&contest.event, |_, record| {
        for (seat, digests) in
            Seat::BOTH.into_iter().zip(std::iter::repeat(&record.digests).map_while(Option::as_ref))
        {
            played_as.entry(record.players[seat].clone()).or_default().insert(digests[seat].clone());
        }
        Ok(())
    })?;
    let earlier = store.plan(&contest.event)?;
    let earlier = earlier.as_ref().and_then(Plan::as_tournament).map_or(&[][..], |plan| &plan.entries);

    let (mut entries, mut changed) = (Vec::new(), Vec::new());
    for (entry, entrant) in file.entries.iter().zip(&contest.entrants) {
        let digest = entrant.digest.clone().unwrap_or_default();
        let mut retired = played_as.remove(&entry.name).unwrap_or_default();
        retired.remove(&digest);
        let is_known =
            |earlier: &EntryPlan| earlier.name == entry.name && retired.is_subset(&earlier.retired);
        if !retired.is_empty() && !earlier.iter().any(is_known) && !replayed.contains(&entry.name) {
            changed.push(entry.name.as_str());
        }
        // It stays left out until it has played again, however this run ends.
        let same = earlier.iter().find(|earlier| earlier.name == entry.name && earlier.digest == digest);
        let problem = same.and_then(|earlier| earlier.problem.clone());
        let command =
            if let Agent::Program(program) = &entry.agent { Some(program.as_named()) } else { None };
        entries.push(EntryPlan {
            name: entry.name.clone(),
            digest,
            retired,
            panel: entry.settings.panel,
            command,
            problem,
        });
    }
    ensure!(
        changed.is_empty(),
        "the files or settings of {} have changed since games were played with them. Put them back, or play those games afresh with{}. Another `seed` starts the whole tournament afresh.",
        changed.join(", "),
        changed.iter().map(|name| format!(" --replay {}", quote(name))).collect::<String>()
    );
    Ok(TournamentPlan {
        title: file.name.clone(),
        game: file.start.kind(),
        format: file.format,
        seed: Some(file.seed),
        pairs: file.pairs,
        entries,
    })
}
