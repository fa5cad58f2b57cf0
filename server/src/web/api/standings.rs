//! Events and leaderboards. Their results are kept between requests, so that a page which asks every second costs
//! only the games that are new, and no fitting where there are none.

use std::collections::HashMap;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use arena_games::{GameKind, Seat};
use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::games::store;
use super::{Error, Named, Parameters, Result, Site, off_runtime, page_size};
use crate::event::Plan;
use crate::ids;
use crate::record::Record;
use crate::report::{Conclusion, EventSummary};
use crate::stats::Crosstable;
use crate::store::{Filter, Store};

const MOST_KEPT: usize = 32;

/// The ratings of more agents than this take long to fit, so they stand for a while, whatever games come in.
const MOST_ALWAYS_FITTED: usize = 100;
const LARGE_FIT_STANDS: Duration = Duration::from_secs(10);

pub struct KeptStandings {
    /// A connection of its own, so that a first reading of many games keeps no page of history waiting.
    store: Store,
    /// By an event's id, or a game's name after a space.
    results: HashMap<String, Results>,
}

#[derive(Default)]
struct Results {
    /// What decided which games count.
    plan: Option<Plan>,
    /// The number of the last game that was read.
    read_to: i64,
    crosstable: Crosstable,
    conclusion: Conclusion,
    answer: Option<Answer>,
}

struct Answer {
    value: Arc<Value>,
    games: u64,
    made: Instant,
}

impl KeptStandings {
    pub fn new(store: Store) -> Self {
        Self { store, results: HashMap::new() }
    }

    fn answer(
        &mut self,
        (key, plan): (String, Option<Plan>),
        filter: Filter,
        counts: impl Fn(&Record) -> bool,
        make: impl FnOnce(&Crosstable, &Conclusion) -> Value,
    ) -> Result<Arc<Value>> {
        if self.results.len() >= MOST_KEPT && !self.results.contains_key(&key) {
            // A leaderboard has no plan, and is the dearest to read again.
            self.results.retain(|_, results| results.plan.is_none());
        }
        let kept = self.results.entry(key).or_default();
        if kept.plan != plan {
            let conclusion = plan.as_ref().map(Conclusion::of).unwrap_or_default();
            *kept = Results { plan, conclusion, ..Results::default() };
        }
        self.store.results(&Filter { after: Some(kept.read_to), ..filter }, |number, record| {
            kept.read_to = kept.read_to.max(number);
            if counts(&record) {
                kept.crosstable.add(&record);
                kept.conclusion.add(&record);
            }
            Ok(())
        })?;
        let (games, is_large) = (kept.crosstable.games, kept.crosstable.agents() > MOST_ALWAYS_FITTED);
        kept.answer.take_if(|old| old.games != games && !(is_large && old.made.elapsed() < LARGE_FIT_STANDS));
        let fit = || Answer {
            value: Arc::new(make(&kept.crosstable, &kept.conclusion)),
            games,
            made: Instant::now(),
        };
        Ok(Arc::clone(&kept.answer.get_or_insert_with(fit).value))
    }
}

fn kept(site: &Site) -> MutexGuard<'_, KeptStandings> {
    site.standings.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Deserialize)]
pub struct EventsQuery {
    limit: Option<u32>,
    before: Option<i64>,
}

pub async fn events(
    State(site): State<Arc<Site>>,
    Parameters(query): Parameters<EventsQuery>,
) -> Result<Json<Value>> {
    let limit = page_size(query.limit)?;
    off_runtime(move || {
        let mut plans = store(&site).plans(query.before, limit + 1)?;
        let next = (plans.len() > limit as usize).then(|| plans[limit as usize - 1].0);
        plans.truncate(limit as usize);
        let events = plans.iter().map(|(_, id, plan)| json!({ "id": id, "kind": plan.kind(), "title": plan.title(), "game": plan.game() }));
        Ok(Json(json!({ "events": events.collect::<Vec<_>>(), "next": next })))
    })
    .await
}

pub async fn event(State(site): State<Arc<Site>>, Named(name): Named) -> Result<Json<Arc<Value>>> {
    off_runtime(move || {
        let mut kept = kept(&site);
        let missing = || Error::not_found(format!("there is no event {name:?}"));
        let id = kept.store.event_id(&name)?.ok_or_else(missing)?;
        let plan = kept.store.plan_or_guess(&id)?;
        let summary = |results: &Crosstable, conclusion: &Conclusion| {
            let mut summary = json!(EventSummary::new(&id, &plan, results));
            summary["id"] = id.clone().into();
            summary["conclusion"] = conclusion.sentences().into();
            summary
        };
        let filter = Filter { event: Some(id.clone()), ..Filter::default() };
        kept.answer((id.clone(), Some(plan.clone())), filter, plan.counts(), summary).map(Json)
    })
    .await
}

#[derive(Deserialize)]
pub struct LeaderboardQuery {
    game: Option<GameKind>,
    limit: Option<u32>,
    #[serde(default)]
    offset: usize,
}

pub async fn leaderboard(
    State(site): State<Arc<Site>>,
    Parameters(query): Parameters<LeaderboardQuery>,
) -> Result<Json<Value>> {
    let (limit, game) = (page_size(query.limit)?, query.game.unwrap_or(site.lobby.usual.kind()));
    off_runtime(move || {
        let is_named_agent =
            |record: &Record, seat| !record.humans[seat] && !ids::is_nameless(&record.players[seat]);
        let counts = |record: &Record| Seat::BOTH.into_iter().all(|seat| is_named_agent(record, seat));
        let rate = |results: &Crosstable, _: &Conclusion| json!([results.games, results.standings()]);
        let board = kept(&site).answer(
            (format!(" {game}"), None),
            Filter { game: Some(game), ..Filter::default() },
            counts,
            rate,
        )?;
        let standings = board[1].as_array().map_or(&[][..], Vec::as_slice);
        let page: Vec<_> = standings.iter().skip(query.offset).take(limit as usize).collect();
        Ok(Json(json!({ "game": game, "games": board[0], "total": standings.len(), "standings": page })))
    })
    .await
}
