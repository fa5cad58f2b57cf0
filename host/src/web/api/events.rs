//! Matches, tournaments and ratings.

use std::sync::Arc;

use arena_games::Options;
use arena_results::event::Plan;
use arena_results::record::{GameName, Shown};
use arena_results::report::{EventSummary, PlaceFigures, PrintedStanding, Table};
use arena_results::standings::{EventResults, State};
use arena_results::store::Filter;
use axum::Json;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::kept::{Basis, Fit};
use super::plans::Plans;
use super::{Error, Job, Named, Parameters, Result, Worker, page_size};

/// Compressing more than this is large work.
const LARGE_ANSWER_BYTES: usize = 512 << 10;

#[derive(Deserialize)]
pub struct EventsQuery {
    limit: Option<u32>,
    before: Option<i64>,
}

#[derive(Serialize)]
struct Heading {
    id: String,
    kind: &'static str,
    title: String,
    game: GameName,
    #[serde(flatten)]
    beginning: Beginning,
}

/// What an event's first game tells of it.
#[derive(Default, Serialize)]
struct Beginning {
    options: Option<Options>,
    started_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Date>,
}

impl Beginning {
    fn of(job: &Job, event: &str) -> Result<Self> {
        let Some(span) = job.store.span_of(event)? else { return Ok(Self::default()) };
        let filter = Filter { before: Some(span.start() + 1), ..Filter::of_event(event) };
        let first = job.store.newest_first(filter, Some(1)).next().transpose()?;
        Ok(first.map_or_else(Self::default, |(_, record)| Self {
            date: record.date_without_time(),
            options: Some(record.options),
            started_at: record.started_at,
        }))
    }
}

pub async fn list(worker: Worker, Parameters(query): Parameters<EventsQuery>) -> Result<Response> {
    let (limit, site) = (page_size(query.limit)?, Arc::clone(&worker.site));
    let answer = move |job: &Job| {
        let mut ids = job.store.events(query.before, limit + 1)?;
        let next = (ids.len() > limit as usize).then(|| ids[limit as usize - 1].0);
        ids.truncate(limit as usize);
        let previous = query.before.map(|before| job.store.event_above(before, limit)).transpose()?.flatten();
        let heading = |(_, id): (i64, String)| {
            let (plan, beginning) = (site.kept.plans.of(job, &id)?, Beginning::of(job, &id)?);
            Ok(Heading { id, kind: plan.kind(), title: plan.title(), game: plan.game().clone(), beginning })
        };
        let events = ids.into_iter().map(heading).collect::<Result<Vec<_>>>()?;
        Ok(Json(json!({ "events": events, "next": next, "previous": previous })))
    };
    worker.answer(answer).await
}

pub async fn standings(worker: Worker, Named(name): Named) -> Result<Response> {
    let find = move |job: &Job| {
        job.store.event_id(&name)?.ok_or_else(|| Error::not_found(format!("there is no event {name:?}")))
    };
    let id = worker.run(find).await?;
    let mut results = worker.site.kept.events.lock(id.clone()).await;
    let site = Arc::clone(&worker.site);
    worker
        .answer(move |job| {
            Ok(([(CONTENT_TYPE, "application/json")], results.answer(job, &site.kept.plans, &id)?))
        })
        .await
}

/// The same when a run has ended, so that an earlier fit will not do.
pub(super) async fn final_answer(worker: &Worker, id: String) -> Result<Bytes> {
    let mut results = worker.site.kept.events.lock(id.clone()).await;
    results.fit = None;
    let site = Arc::clone(&worker.site);
    worker.run(move |job| results.answer(job, &site.kept.plans, &id)).await
}

/// How much of a stored game may be shown. The entries of a solo event all play the same seeds, so its games are secret
/// while any are missing, on any server that reads the store. A rating has one entry, and cannot be resumed.
pub(super) async fn shown_of_game(worker: &Worker, game_id: &str) -> Result<Shown> {
    let game_id = game_id.to_owned();
    let Some(id) = worker.run(move |job| Ok(job.store.solo_event_of(&game_id)?)).await? else {
        return Ok(Shown::Everything);
    };
    let site = Arc::clone(&worker.site);
    let is_running_here = site.lobby.event.as_ref() == Some(&id) && site.run_ending.borrow().is_none();
    let mut kept = worker.site.kept.events.lock(id.clone()).await;
    let decide = move |job: &Job| {
        let results = kept.read_on(job, &site.kept.plans, &id)?;
        let is_open = is_running_here || results.state() == State::Unfinished;
        Ok(match results.plan() {
            Plan::Tournament(plan) if is_open && plan.from_command_line.is_none() => {
                Shown::in_solo_tournament(&plan.game)
            }
            Plan::Match(_) | Plan::Tournament(_) if is_open => Shown::Public,
            _ if is_running_here => Shown::Public,
            _ => Shown::Everything,
        })
    };
    worker.run(decide).await
}

#[derive(Default)]
pub(super) struct KeptEvent {
    results: Option<EventResults>,
    fit: Option<Fit<Bytes>>,
}

/// docs/api.md describes each field.
#[derive(Serialize)]
struct Standings<'a> {
    id: &'a str,
    #[serde(flatten)]
    summary: EventSummary,
    #[serde(flatten)]
    beginning: Beginning,
    state: State,
    set_aside: u64,
    printed: Vec<PrintedStanding>,
    conclusion: Vec<String>,
    table: Option<Table>,
    place: Option<PlaceFigures>,
}

impl KeptEvent {
    /// Counts the games that are new, and drops a fit that they make wrong.
    fn read_on(&mut self, job: &Job, plans: &Plans, id: &str) -> Result<&EventResults> {
        let plan = plans.of(job, id)?;
        let results = self.results.get_or_insert_with(|| EventResults::new(id.to_owned(), plan.clone()));
        // A tuning's verdict changes with the games of its test.
        if matches!(plan, Plan::Tuning(_)) || *results.plan() != plan || results.is_stale(job.store)? {
            self.fit = None;
        }
        results.follow(plan);
        results.read_on(job.store, |_| {})?;
        Ok(results)
    }

    fn answer(&mut self, job: &Job, plans: &Plans, id: &str) -> Result<Bytes> {
        self.read_on(job, plans, id)?;
        let results = self.results.as_ref().expect("it has just been read");
        let state = results.state();
        let basis = Basis {
            agents: results.crosstable.agents(),
            games: results.crosstable.games + results.set_aside,
            is_final: state == State::Finished,
        };
        let answer = Fit::get(&mut self.fit, job, basis, || {
            let summary = results.summary();
            let standings = Standings {
                id,
                beginning: Beginning::of(job, id)?,
                state,
                set_aside: results.set_aside,
                printed: summary.standings.iter().map(PrintedStanding::of).collect(),
                summary,
                conclusion: results.sentences(job.store)?,
                table: results.conclusion.table(),
                place: results.conclusion.place(),
            };
            Ok(serde_json::to_vec(&standings).map_err(anyhow::Error::from)?.into())
        })?;
        job.go_slow_if(answer.len() > LARGE_ANSWER_BYTES)?;
        Ok(answer.clone())
    }
}
