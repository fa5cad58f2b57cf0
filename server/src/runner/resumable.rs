//! Plays a schedule whose agents are named on the command line, and goes on from the games that are stored.

use anyhow::Result;
use arena_results::event::Plan;
use arena_results::record::Record;
use arena_results::standings::EventResults;
use arena_results::store::Store;

use super::{EventConfig, Next, Scheduler};

/// Gives all the games of an event in order, the stored ones too. It is shown the results so far.
pub type Schedule<'a> = Box<dyn FnMut(&EventResults) -> Result<Next> + 'a>;

pub struct Resumable<'a, F> {
    results: &'a mut EventResults,
    config: &'a EventConfig,
    /// Asked which games are played already, where some are.
    store: Option<&'a Store>,
    schedule: Schedule<'a>,
    on_game: F,
}

impl<'a, F: FnMut(&EventResults, &Record)> Resumable<'a, F> {
    /// `results` must have counted the stored games. `on_game` is shown those that are played now.
    pub fn new(
        config: &'a EventConfig,
        schedule: Schedule<'a>,
        store: &'a Store,
        results: &'a mut EventResults,
        on_game: F,
    ) -> Self {
        Self { store: (results.games() > 0).then_some(store), results, config, schedule, on_game }
    }
}

impl<F: FnMut(&EventResults, &Record)> Scheduler for Resumable<'_, F> {
    fn next(&mut self) -> Result<Next> {
        loop {
            let games = match (self.schedule)(self.results)? {
                Next::Play(games) => games,
                other => return Ok(other),
            };
            let missing = match self.store {
                Some(store) => self.config.missing(games, store)?,
                None => games,
            };
            if !missing.is_empty() {
                return Ok(Next::Play(missing));
            }
        }
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        self.results.add(record);
        (self.on_game)(self.results, record);
        Ok(())
    }

    fn is_sequential(&self) -> bool {
        matches!(self.results.plan(), Plan::Match(plan) if plan.sprt.is_some())
    }
}
