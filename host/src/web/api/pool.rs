//! Where the API's work is done, up to compressing its answers: away from the referee's thread, in two lanes.
//!
//! Every job starts in the quick lane. One that turns out to be large stops there, and starts again in the slow lane.
//! So a cheap request never waits for an expensive one.

use std::convert::Infallible;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Context;
use arena_results::store::Store;
use axum::body::{Bytes, to_bytes};
use axum::extract::FromRequestParts;
use axum::http::HeaderValue;
use axum::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, VARY};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::FutureExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Error, Result, Site};
use crate::background::{Priority, Queue};

const THREADS_PER_LANE: usize = 2;
const QUICK_PLACES: usize = 512;
const SLOW_PLACES: usize = 64;

/// Of SQLite's, in one job of the quick lane. They read some 5,000 games.
const QUICK_STEPS: u32 = 150_000;

/// The memory for large answers that their clients have yet to read, and the size from which an answer is large.
const MAX_UNSENT_BYTES: usize = 64 << 20;
const LARGE_ANSWER_BYTES: usize = 32 << 10;

/// A smaller answer fits in one packet anyway.
const LEAST_COMPRESSED_BYTES: usize = 1024;

/// Far longer than a program takes to open or close a store.
const LOG_CHANGE: Duration = Duration::from_millis(100);

pub struct Pool {
    quick: Queue,
    slow: Queue,
    stores: Stores,
    unsent: Arc<Semaphore>,
}

/// Where jobs get their connections.
pub enum Stores {
    /// The free ones, of one for each thread. They are opened at the start, so that all of them are the same file.
    Kept(Mutex<Vec<Store>>),
    /// Each job opens its own, and so sees the games that other programs have stored by then.
    ReadOnly(PathBuf),
}

impl Stores {
    pub fn kept(open: impl Fn() -> anyhow::Result<Store>) -> anyhow::Result<Self> {
        let stores = (0..2 * THREADS_PER_LANE).map(|_| open()).collect::<anyhow::Result<_>>()?;
        Ok(Self::Kept(Mutex::new(stores)))
    }

    fn take(&self) -> anyhow::Result<Store> {
        match self {
            Self::Kept(free) => free
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .pop()
                .context("no connection to the database is free"),
            // It can fail while another program is just making or deleting the store's log.
            Self::ReadOnly(path) => Store::open_read_only(path).or_else(|_| {
                std::thread::sleep(LOG_CHANGE);
                Store::open_read_only(path)
            }),
        }
    }

    fn give_back(&self, store: Store) {
        if let Self::Kept(free) = self {
            free.lock().unwrap_or_else(PoisonError::into_inner).push(store);
        }
    }
}

/// What a job works with.
pub struct Job<'a> {
    pub store: &'a Store,
    is_quick: bool,
}

impl Job<'_> {
    /// Called before large work that is no query. The store counts that of queries itself.
    pub fn go_slow_if(&self, is_large: bool) -> Result<()> {
        if is_large && self.is_quick { Err(Error::NeedsSlowLane) } else { Ok(()) }
    }
}

impl Pool {
    pub fn new(stores: Stores) -> Self {
        Self {
            quick: Queue::new("api-quick", THREADS_PER_LANE, QUICK_PLACES, Priority::Low),
            slow: Queue::new("api-slow", THREADS_PER_LANE, SLOW_PLACES, Priority::Lower),
            stores,
            unsent: Arc::new(Semaphore::new(MAX_UNSENT_BYTES)),
        }
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.stores, Stores::ReadOnly(_))
    }

    fn work<T>(&self, is_quick: bool, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        let store = self.stores.take()?;
        let limited = store.limit_steps(is_quick.then_some(QUICK_STEPS));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            limited.map_err(Error::from).and_then(|()| work(&Job { store: &store, is_quick }))
        }));
        self.stores.give_back(store);
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Compresses an answer, and counts a large one as unsent for as long as it is in memory.
    fn pack(&self, response: Response, takes_gzip: bool) -> Result<Response> {
        let (mut head, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).now_or_never().context("an answer is not complete")?;
        let mut body = body.map_err(anyhow::Error::from)?;
        head.headers.append(VARY, HeaderValue::from_static("accept-encoding"));
        if takes_gzip && body.len() >= LEAST_COMPRESSED_BYTES {
            head.headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            body = gzip(&body).map_err(anyhow::Error::from)?.into();
        }
        if body.len() >= LARGE_ANSWER_BYTES {
            let share =
                Arc::clone(&self.unsent).try_acquire_many_owned(body.len().min(MAX_UNSENT_BYTES) as u32);
            body = Bytes::from_owner(Unsent { _share: share.map_err(|_| Error::busy())?, body });
        }
        Ok(Response::from_parts(head, body.into()))
    }
}

fn gzip(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

struct Unsent {
    body: Bytes,
    _share: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.body
    }
}

/// A request's way into the pool.
#[derive(Clone)]
pub struct Worker {
    pub site: Arc<Site>,
    takes_gzip: bool,
}

impl FromRequestParts<Arc<Site>> for Worker {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        site: &Arc<Site>,
    ) -> std::result::Result<Self, Infallible> {
        let codings =
            parts.headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
        Ok(Self {
            site: Arc::clone(site),
            takes_gzip: codings.split(',').any(|coding| coding.trim() == "gzip"),
        })
    }
}

impl Worker {
    /// For work that no request has asked for.
    pub fn new(site: Arc<Site>) -> Self {
        Self { site, takes_gzip: false }
    }

    /// `work` is called a second time if it is large.
    pub async fn run<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&Job) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pool = &self.site.pool;
        for (lane, is_quick) in [(&pool.quick, true), (&pool.slow, false)] {
            let (turn, site) = (lane.join().ok_or_else(Error::busy)?.turn().await?, Arc::clone(&self.site));
            match turn.run(move || (site.pool.work(is_quick, &mut work), work)).await?.0 {
                (Err(Error::NeedsSlowLane), again) => work = again,
                (outcome, _) => return outcome,
            }
        }
        Err(Error::NeedsSlowLane)
    }

    pub async fn answer<R: IntoResponse>(
        &self,
        mut work: impl FnMut(&Job) -> Result<R> + Send + 'static,
    ) -> Result<Response> {
        let Self { site, takes_gzip } = self.clone();
        self.run(move |job| site.pool.pack(work(job)?.into_response(), takes_gzip)).await
    }
}
