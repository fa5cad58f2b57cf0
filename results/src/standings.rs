//! The running results of an event, for the terminal and the pages alike. Each stored game is read once.

use anyhow::Result;
use serde::Serialize;

use crate::event::{Counting, Plan};
use crate::record::Record;
use crate::report::{Conclusion, EventSummary};
use crate::stats::Crosstable;
use crate::store::{Cursor, Filter, Store};

pub struct EventResults {
    event: String,
    plan: Plan,
    counting: Counting,
    cursor: Cursor,
    /// Of the games that count.
    pub crosstable: Crosstable,
    pub conclusion: Conclusion,
    /// How many games do not count.
    pub set_aside: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Finished,
    Unfinished,
    /// Its games do not tell whether any are missing.
    Imported,
}

impl EventResults {
    /// With no games read yet.
    pub fn new(event: String, plan: Plan) -> Self {
        let (cursor, crosstable, set_aside) = Default::default();
        let (counting, conclusion) = (plan.counting(), Conclusion::of(&plan));
        Self { event, plan, counting, cursor, crosstable, conclusion, set_aside }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Takes the event's latest plan. If that counts the games differently, they will all be read again.
    pub fn follow(&mut self, plan: Plan) {
        let counts_alike = match &plan {
            Plan::Match(resumed) if matches!(self.plan, Plan::Match(_)) => {
                self.conclusion.resume(resumed);
                true
            }
            _ => plan == self.plan || plan.as_tournament().is_some() && plan.counting() == self.counting,
        };
        self.plan = plan;
        if !counts_alike {
            self.forget_games();
        }
    }

    /// Whether a game that it has counted may have been replaced.
    pub fn is_stale(&self, store: &Store) -> Result<bool> {
        self.cursor.is_stale(store)
    }

    /// Counts the games that are new, or all of them if it is stale. `on_game` is shown each, whether it counts or not.
    pub fn read_on(&mut self, store: &Store, mut on_game: impl FnMut(&Record)) -> Result<()> {
        if self.is_stale(store)? {
            self.forget_games();
        }
        let mut cursor = self.cursor;
        let read = cursor.read_on(store, Filter::of_event(&self.event), |record| {
            self.add(record);
            on_game(record);
            Ok(())
        });
        self.cursor = cursor;
        read
    }

    /// Counts one game. A command that has all of its event's games in hand uses this, and never [`Self::read_on`].
    pub fn add(&mut self, record: &Record) {
        if self.counting.counts(record) {
            self.crosstable.add(record);
            self.conclusion.add(record);
        } else {
            self.set_aside += 1;
        }
    }

    /// How many games count.
    pub fn games(&self) -> u64 {
        self.crosstable.games
    }

    pub fn state(&self) -> State {
        let games = self.crosstable.games;
        match self.scheduled() {
            Some(scheduled) if games > 0 && games >= scheduled => State::Finished,
            None if !matches!(self.plan, Plan::Match(_)) => State::Imported,
            _ => State::Unfinished,
        }
    }

    /// It fits the ratings, which is slow for many agents.
    pub fn summary(&self) -> EventSummary {
        let mut summary = EventSummary::new(&self.event, &self.plan, &self.crosstable);
        summary.scheduled = self.scheduled();
        summary
    }

    /// How many games there will be, if that is known.
    fn scheduled(&self) -> Option<u64> {
        if self.conclusion.ends_early() {
            Some(self.crosstable.games)
        } else {
            self.plan.scheduled(&self.crosstable)
        }
    }

    fn forget_games(&mut self) {
        *self = Self::new(self.event.clone(), self.plan.clone());
    }
}
