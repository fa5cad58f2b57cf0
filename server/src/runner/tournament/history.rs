//! What a run needs to know of the games that earlier runs have stored.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use arena_results::event::TournamentPlan;
use arena_results::standings::EventResults;
use arena_results::store::Store;

use super::share::Share;

pub struct History {
    /// By name: every digest under which an entry has played a game that is not void.
    pub played_as: HashMap<String, BTreeSet<String>>,
    pub voided: HashSet<String>,
    pub share: Share,
}

impl History {
    /// Reads the games into `results` too, so that each is read once. `share` must have counted none yet.
    pub fn read(
        store: &Store,
        plan: &TournamentPlan,
        mut share: Share,
        results: &mut EventResults,
    ) -> Result<Self> {
        let (field, mut played_as) = (plan.field(), HashMap::<_, BTreeSet<_>>::new());
        let mut voided = HashSet::new();
        results.read_on(store, |record| {
            if record.void {
                voided.insert(record.id.clone());
            } else if let Some(digests) = &record.digests {
                for seat in record.seats() {
                    played_as.entry(record.players[seat].clone()).or_default().insert(digests[seat].clone());
                }
            }
            if let Ok(seats) = field.seats(record) {
                share.count(seats, record);
            }
        })?;
        Ok(Self { played_as, voided, share })
    }
}
