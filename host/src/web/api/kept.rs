//! Sums of results that are kept between requests, so that a page which asks every second costs only the games that
//! are new, and no fitting where there are none. Each has a lock of its own, which is awaited outside the pool.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::OwnedMutexGuard;

use super::{Job, Result};

const MOST_KEPT: usize = 32;

/// The ratings of more agents than this take long to fit.
const MOST_QUICKLY_FITTED: usize = 100;

/// Such a fit is given again for this many times as long as it took, whatever games come in.
const FIT_STANDS: u32 = 4;

pub(super) struct Kept<K, V>(Mutex<HashMap<K, Arc<tokio::sync::Mutex<V>>>>);

impl<K, V> Default for Kept<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Default> Kept<K, V> {
    pub async fn lock(&self, key: K) -> OwnedMutexGuard<V> {
        let value = {
            let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if values.len() >= MOST_KEPT && !values.contains_key(&key) {
                values.retain(|_, value| Arc::strong_count(value) > 1);
            }
            Arc::clone(values.entry(key).or_default())
        };
        value.lock_owned().await
    }
}

/// The last answer that ratings were fitted for.
pub(super) struct Fit<T> {
    answer: T,
    games: u64,
    stands_until: Instant,
}

/// What a fit would rest on now.
pub(super) struct Basis {
    pub agents: usize,
    pub games: u64,
    /// Whether no more games will come, so that nobody may ask again.
    pub is_final: bool,
}

impl<T> Fit<T> {
    /// The answer that is kept if it will do, or else a new one.
    pub fn get<'a>(
        kept: &'a mut Option<Self>,
        job: &Job,
        basis: Basis,
        fit: impl FnOnce() -> Result<T>,
    ) -> Result<&'a T> {
        let is_large = basis.agents > MOST_QUICKLY_FITTED;
        let will_do =
            |old: &Self| old.games == basis.games || !basis.is_final && Instant::now() < old.stands_until;
        let fit = match kept.take().filter(will_do) {
            Some(old) => old,
            None => {
                job.go_slow_if(is_large)?;
                let began = Instant::now();
                let answer = fit()?;
                let stands = if is_large { began.elapsed() * FIT_STANDS } else { Duration::ZERO };
                Self { answer, games: basis.games, stands_until: Instant::now() + stands }
            }
        };
        Ok(&kept.insert(fit).answer)
    }
}
