//! Events and leaderboards. Their results are kept between requests, so that a page which asks every second costs
//! only the games that are new, and no fitting where there are none.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError};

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
use crate::report::EventSummary;
use crate::stats::Crosstable;
use crate::store::{Filter, Store};

const MOST_KEPT: usize = 32;

/// By an event's id, or a game's name after a space.
#[derive(Default)]
pub struct Kept(HashMap<String, Results>);

#[derive(Default)]
struct Results {
    /// What decided which games count.
    plan: Option<Plan>,
    /// The number of the last game that was read.
    read_to: i64,
    crosstable: Crosstable,
    answer: Option<Arc<Value>>,
}

impl Kept {
    fn results(&mut self, key: String, plan: Option<Plan>) -> &mut Results {
        if self.0.len() >= MOST_KEPT && !self.0.contains_key(&key) {
            self.0.clear();
        }
        let results = self.0.entry(key).or_default();
        if results.plan != plan {
            *results = Results { plan, ..Results::default() };
        }
        results
    }
}

impl Results {
    fn answer(
        &mut self,
        store: &Store,
        filter: Filter,
        counts: impl Fn(&Record) -> bool,
        make: impl FnOnce(&Crosstable) -> Value,
    ) -> Result<Arc<Value>> {
        store.results(&Filter { after: Some(self.read_to), ..filter }, |number, record| {
            self.read_to = self.read_to.max(number);
            if counts(&record) {
                self.crosstable.add(&record);
                self.answer = None;
            }
            Ok(())
        })?;
        Ok(Arc::clone(self.answer.get_or_insert_with(|| Arc::new(make(&self.crosstable)))))
    }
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
        let (store, mut kept) = (store(&site), site.standings.lock().unwrap_or_else(PoisonError::into_inner));
        let id = store.find_event(&name).map_err(Error::not_found)?;
        let plan = store.plan_or_guess(&id)?;
        let field = plan.as_tournament().map(|plan| plan.field());
        let counts = |record: &Record| field.as_ref().is_none_or(|field| field.seats(record).is_some());
        let summary = |results: &Crosstable| {
            let mut summary = json!(EventSummary::new(&id, &plan, results));
            summary["id"] = id.clone().into();
            summary
        };
        let filter = Filter { event: Some(id.clone()), ..Filter::default() };
        kept.results(id.clone(), Some(plan.clone())).answer(&store, filter, counts, summary).map(Json)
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
        let (store, mut kept) = (store(&site), site.standings.lock().unwrap_or_else(PoisonError::into_inner));
        let is_named_agent =
            |record: &Record, seat| !record.humans[seat] && !ids::is_nameless(&record.players[seat]);
        let counts = |record: &Record| Seat::BOTH.into_iter().all(|seat| is_named_agent(record, seat));
        let rate = |results: &Crosstable| json!([results.games, results.standings()]);
        let board = kept.results(format!(" {game}"), None).answer(
            &store,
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
