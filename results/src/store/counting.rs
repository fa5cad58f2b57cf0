use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;

use super::Store;
use crate::event::{Counting, Counts};
use crate::record::Record;

/// Tells of games from any events whether they count, and reads each event's plan once.
pub struct Counter<'a> {
    store: &'a Store,
    events: HashMap<String, Counting>,
}

impl<'a> Counter<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, events: HashMap::new() }
    }

    /// `None` for a game of no event.
    pub fn counts(&mut self, record: &Record) -> Result<Option<Counts>> {
        let Some(event) = &record.event else { return Ok(None) };
        let counting = match self.events.entry(event.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.store.plan_or_guess(event)?.counting()),
        };
        Ok(Some(counting.of(record)))
    }
}
