//! A knockout's keys in the tournament file, and who enters it in which order.

use anyhow::{Context, Result, bail, ensure};
use arena_results::event::{KnockoutPlan, Pairings, Plan, TournamentPlan};
use arena_results::record::{GameName, composed};
use arena_results::standings::{EventResults, State};
use arena_results::store::Store;
use toml::Spanned;

use super::identity::listed;

const DEFAULT_TIE_BREAK: u32 = 5;
const MAX_TIE_BREAK: u32 = 100;
const MAX_SEEDS: usize = 256;
const MAX_PAIRS: u32 = 500;

pub struct KnockoutKeys {
    /// `None` for all the entries.
    pub top: Option<u32>,
    seeding: Option<String>,
    tie_break: u32,
}

impl KnockoutKeys {
    /// `None` for any other format. `place` names the line of an offset in the file.
    pub(super) fn read(
        format: Pairings,
        game: &GameName,
        [top, tie_break]: [Option<Spanned<u32>>; 2],
        seeding: Option<Spanned<String>>,
        place: impl Fn(usize) -> String,
    ) -> Result<Option<Self>> {
        if format != Pairings::Knockout {
            let spans = [
                ("top", top.map(|key| key.span())),
                ("tie_break", tie_break.map(|key| key.span())),
                ("seeding", seeding.map(|key| key.span())),
            ];
            return match spans.into_iter().find_map(|(key, span)| Some((key, span?))) {
                Some((key, span)) => bail!("{}: {key} needs format = \"knockout\"", place(span.start)),
                None => Ok(None),
            };
        }
        ensure!(!game.is_solo(), "a knockout needs a game for two players, and {game} is played alone");
        if let Some(top) = top.as_ref().filter(|top| *top.get_ref() < 2) {
            bail!("{}: top must be at least 2", place(top.span().start));
        }
        if let Some(pairs) = tie_break.as_ref().filter(|pairs| *pairs.get_ref() > MAX_TIE_BREAK) {
            bail!("{}: tie_break must be from 0 to {MAX_TIE_BREAK}", place(pairs.span().start));
        }
        Ok(Some(Self {
            top: top.map(Spanned::into_inner),
            seeding: seeding.map(Spanned::into_inner),
            tie_break: tie_break.map_or(DEFAULT_TIE_BREAK, Spanned::into_inner),
        }))
    }

    /// With the seeds of the event's first run, and no tie reached yet.
    pub(super) fn plan(
        &self,
        store: &Store,
        event: &str,
        plan: &TournamentPlan,
        warnings: &mut Vec<String>,
    ) -> Result<KnockoutPlan> {
        let names: Vec<_> = plan.entries.iter().map(|entry| entry.name.clone()).collect();
        let top = self.top.map_or(usize::MAX, |top| top as usize);
        let (seeding, seeds) = match store.plan(event)? {
            Some(Plan::Tournament(TournamentPlan { knockout: Some(first), .. })) => {
                let has_late_entry =
                    first.seeds.len() < top && names.iter().any(|name| !first.seeds.contains(name));
                if first.seeding != self.seeding || has_late_entry {
                    warnings.push(format!("the seeds were fixed at the first run, and are still {}. To seed the knockout again, change its `seed` or its `id`.", listed(&first.seeds)));
                }
                (first.seeding, first.seeds)
            }
            _ => {
                let seeds = match &self.seeding {
                    Some(seeding) => best_of(store, seeding, names, top, warnings).context("seeding")?,
                    None => names.into_iter().take(top).collect(),
                };
                (self.seeding.clone(), seeds)
            }
        };
        ensure!(seeds.len() <= MAX_SEEDS, "a knockout has at most {MAX_SEEDS} entries; set `top`");
        ensure!(
            plan.schedule.is_some_and(|schedule| schedule.pairs <= MAX_PAIRS),
            "in a knockout, games must be at most {}",
            2 * MAX_PAIRS
        );
        Ok(KnockoutPlan { seeding, seeds, tie_break: self.tie_break, reached: Vec::new() })
    }
}

/// The `top` of these names, in the order of an event's standings. Those with no rank there come last.
fn best_of(
    store: &Store,
    event: &str,
    mut names: Vec<String>,
    top: usize,
    warnings: &mut Vec<String>,
) -> Result<Vec<String>> {
    let results = EventResults::read(store, store.find_event(event)?)?;
    let standings = results.summary().standings;
    let place = |name: &String| standings.iter().position(|own| composed(&own.name) == composed(name));
    let unranked: Vec<_> = names.iter().filter(|name| place(name).is_none()).collect();
    ensure!(unranked.len() < names.len(), "no entry of this file has a rank in event {event:?}");
    if !unranked.is_empty() {
        warnings.push(format!(
            "these entries have no rank in event {event:?}, so they come last in the seeding: {}",
            listed(unranked)
        ));
    }
    if results.state() == State::Unfinished {
        warnings.push(format!("event {event:?} is not finished, so the seeds come from its standings so far. They will not change."));
    }
    names.sort_by_cached_key(|name| place(name).unwrap_or(usize::MAX));
    names.truncate(top);
    Ok(names)
}
