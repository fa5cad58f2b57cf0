//! Events' plans. Guessing that of an imported event reads all its games, so a guess is kept until they change.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use arena_results::event::Plan;

use super::{Job, Result};

/// More than a page of events has.
const MOST_GUESSES: usize = 1024;

/// The number of an event's last game, and the store's revision.
type Basis = (Option<i64>, i64);

#[derive(Default)]
pub(super) struct Plans(Mutex<HashMap<String, (Basis, Plan)>>);

impl Plans {
    pub fn of(&self, job: &Job, event: &str) -> Result<Plan> {
        if let Some(plan) = job.store.plan(event)? {
            return Ok(plan);
        }
        let guesses = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let basis = (job.store.span_of(event)?.map(|span| *span.end()), job.store.revision()?);
        if let Some((_, plan)) = guesses().get(event).filter(|(old, _)| *old == basis) {
            return Ok(plan.clone());
        }
        let plan = job.store.plan_or_guess(event)?;
        let mut guesses = guesses();
        if guesses.len() >= MOST_GUESSES {
            guesses.clear();
        }
        guesses.insert(event.to_owned(), (basis, plan.clone()));
        Ok(plan)
    }
}
