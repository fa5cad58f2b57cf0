//! Matches, tournaments and ratings.

use axum::Json;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::kept::{Basis, Cursor, Fit};
use super::{Error, Job, Named, Parameters, Result, Worker, page_size};
use crate::event::Plan;
use crate::report::{Conclusion, EventSummary};
use crate::stats::Crosstable;
use crate::store::Filter;

/// Compressing more than this is large work.
const LARGE_ANSWER_BYTES: usize = 512 << 10;

#[derive(Deserialize)]
pub struct EventsQuery {
    limit: Option<u32>,
    before: Option<i64>,
}

pub async fn list(worker: Worker, Parameters(query): Parameters<EventsQuery>) -> Result<Response> {
    let limit = page_size(query.limit)?;
    let answer = move |job: &Job| {
        let mut plans = job.store.plans(query.before, limit + 1)?;
        let next = (plans.len() > limit as usize).then(|| plans[limit as usize - 1].0);
        plans.truncate(limit as usize);
        let events = plans
            .iter()
            .map(|(_, id, plan)| json!({ "id": id, "kind": plan.kind(), "title": plan.title(), "game": plan.game() }));
        Ok(Json(json!({ "events": events.collect::<Vec<_>>(), "next": next })))
    };
    worker.answer(answer).await
}

pub async fn standings(worker: Worker, Named(name): Named) -> Result<Response> {
    let find = move |job: &Job| {
        job.store.event_id(&name)?.ok_or_else(|| Error::not_found(format!("there is no event {name:?}")))
    };
    let id = worker.run(find).await?;
    let mut results = worker.site.kept.events.lock(id.clone()).await;
    worker.answer(move |job| Ok(([(CONTENT_TYPE, "application/json")], results.answer(job, &id)?))).await
}

#[derive(Default)]
pub(super) struct EventResults {
    /// What decided which games count.
    plan: Option<Plan>,
    cursor: Cursor,
    crosstable: Crosstable,
    conclusion: Conclusion,
    fit: Option<Fit<Bytes>>,
}

#[derive(Serialize)]
struct Standings<'a> {
    id: &'a str,
    #[serde(flatten)]
    summary: EventSummary,
    conclusion: Vec<String>,
}

impl EventResults {
    fn answer(&mut self, job: &Job, id: &str) -> Result<Bytes> {
        let plan = self.present_plan(job, id)?;
        if self.plan.as_ref() != Some(&plan) || self.cursor.is_stale(job)? {
            *self = Self { conclusion: Conclusion::of(&plan), plan: Some(plan.clone()), ..Self::default() };
        }
        let counting = plan.counting();
        self.cursor.read_on(job, Filter::of_event(id), |record| {
            if counting.counts(record) {
                self.crosstable.add(record);
                self.conclusion.add(record);
            }
            Ok(())
        })?;
        let (agents, games) = (self.crosstable.agents(), self.crosstable.games);
        let is_final = plan.scheduled(&self.crosstable).is_some_and(|scheduled| games >= scheduled);
        let answer = Fit::get(&mut self.fit, job, Basis { agents, games, is_final }, || {
            let summary = EventSummary::new(id, &plan, &self.crosstable);
            let standings = Standings { id, summary, conclusion: self.conclusion.sentences() };
            Ok(serde_json::to_vec(&standings).map_err(anyhow::Error::from)?.into())
        })?;
        job.go_slow_if(answer.len() > LARGE_ANSWER_BYTES)?;
        Ok(answer.clone())
    }

    /// Guessing an imported event's plan reads all its games, so it is done again only where some are new.
    fn present_plan(&self, job: &Job, id: &str) -> Result<Plan> {
        let last = job.store.newest_first(Filter::of_event(id), Some(1)).next().transpose()?;
        let kept =
            self.plan.clone().filter(|_| last.is_some_and(|(number, _)| number == self.cursor.read_to));
        Ok(job.store.plan(id)?.or(kept).map_or_else(|| job.store.plan_or_guess(id), Ok)?)
    }
}
