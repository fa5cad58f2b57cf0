//! All that a run needs to know of a tournament's stored games, for which it reads each of them once.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use arena_games::Seat;
use arena_results::event::TournamentPlan;
use arena_results::stats::Crosstable;
use arena_results::store::{Filter, Store};

use super::{Shard, Share};

pub struct Results {
    event: String,
    /// The number of the last game that was read.
    read_to: i64,
    /// By name: every digest under which an entry has played.
    pub(super) played_as: HashMap<String, BTreeSet<String>>,
    pub share: Share,
    crosstable: Crosstable,
}

impl Results {
    pub fn read(store: &Store, event: &str, plan: &TournamentPlan, shard: Shard) -> Result<Self> {
        let (read_to, played_as, crosstable) = Default::default();
        let mut results =
            Self { event: event.to_owned(), read_to, played_as, share: Share::new(plan, shard), crosstable };
        results.read_on(store, plan)?;
        Ok(results)
    }

    /// The games that count at the end of the run, with those that were stored meanwhile, by whichever shard.
    pub fn into_crosstable(mut self, store: &Store, plan: &TournamentPlan) -> Result<Crosstable> {
        self.read_on(store, plan)?;
        Ok(self.crosstable)
    }

    fn read_on(&mut self, store: &Store, plan: &TournamentPlan) -> Result<()> {
        let field = plan.field();
        let filter =
            Filter { event: Some(self.event.clone()), after: Some(self.read_to), ..Filter::default() };
        store.results(&filter, |number, record| {
            self.read_to = number;
            if let Some(digests) = &record.digests {
                for seat in Seat::BOTH {
                    self.played_as
                        .entry(record.players[seat].clone())
                        .or_default()
                        .insert(digests[seat].clone());
                }
            }
            if let Ok(seats) = field.seats(&record) {
                self.share.count(seats, &record);
                self.crosstable.add(&record);
            }
            Ok(())
        })
    }
}
