use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use arena_results::analysis::Depth;
use arena_results::record::Record;
use axum::Json;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::analysis_queue::{MOST_QUEUED, Progress, affordable_efforts, analyze, rules_to_analyze};
use super::games::stored;
use super::{Error, Named, Parameters, Result, Worker};

const LEAST_EFFORT: f64 = 0.01;
const PROGRESS_PERIOD: Duration = Duration::from_millis(250);

pub async fn read(worker: Worker, Named(id): Named) -> Result<Response> {
    worker
        .answer(move |job| {
            let review = job.store.review(&stored(job, &id)?)?;
            let missing =
                || Error::not_found(format!("game {id:?} has no analysis yet; send a POST to ask for one"));
            review.map(Json).ok_or_else(missing)
        })
        .await
}

#[derive(Deserialize)]
pub struct AnalysisQuery {
    effort: Option<f64>,
}

/// The job belongs to the answer's stream, so it ends when the asker hangs up.
pub async fn make(
    worker: Worker,
    Named(id): Named,
    Parameters(query): Parameters<AnalysisQuery>,
) -> Result<Response> {
    let record = Arc::new(worker.run(move |job| stored(job, &id)).await?);
    let [usual, .., most] = affordable_efforts(&record);
    let effort = Some(query.effort.unwrap_or(usual)).filter(|effort| (LEAST_EFFORT..=most).contains(effort));
    let effort = effort.ok_or_else(|| {
        Error::bad(format!(
            "effort must be from {LEAST_EFFORT} to {most} for this game; `arena analyze` allows more"
        ))
    })?;
    if let Some(answer) = stored_answer(&worker, &record, effort).await? {
        return Ok(Sse::new(stream::iter([Ok::<_, Infallible>(answer)])).into_response());
    }

    let rules = rules_to_analyze(&worker.site, &record).map_err(Error::bad)?;
    // Its games fill the processors, and even an idle thread slows the one with which it shares a core.
    if worker.site.lobby.event.is_some() && worker.site.run_ending.borrow().is_none() {
        return Err(Error::unavailable(
            "this server is playing games with time limits; use `arena analyze` afterwards",
        ));
    }
    let full =
        || Error::unavailable(format!("the server has {MOST_QUEUED} analyses to do already; try again soon"));
    let place = worker.site.analyses.join().ok_or_else(full)?;

    let (progress, total) = (Arc::new(Progress::default()), record.plies() + 1);
    let counter = Arc::clone(&progress);
    let job = tokio::spawn(async move {
        let turn = place.turn().await?;
        // Somebody ahead may have asked for the same game.
        if let Some(answer) = stored_answer(&worker, &record, effort).await? {
            return Ok(answer);
        }
        let (analysis, _turn) = analyze(turn, Arc::clone(&record), rules, effort, counter).await?;
        let (writer, id) = (worker.site.writer.upgrade()?, record.id.clone());
        writer.change(move |store| store.put_analysis(&id, &analysis)).await?;
        stored_answer(&worker, &record, effort)
            .await?
            .ok_or_else(|| anyhow::anyhow!("an analysis was lost").into())
    });
    Ok(follow(AbortOnDropHandle::new(job), progress, total))
}

/// The last event of a stream, where the store has an analysis with at least this effort.
async fn stored_answer(worker: &Worker, record: &Arc<Record>, effort: f64) -> Result<Option<Event>> {
    let record = Arc::clone(record);
    worker
        .run(move |job| {
            let review = job.store.review(&record)?;
            let review = review.filter(|review| review.depth >= Depth::of(effort));
            Ok(review.map(|review| event(&json!({ "analysis": review }))))
        })
        .await
}

/// Tells of a job's progress, and then of its end.
fn follow(job: AbortOnDropHandle<Result<Event>>, progress: Arc<Progress>, total: usize) -> Response {
    let events = stream::unfold(Some((job, progress)), move |running| async move {
        let (mut job, progress) = running?;
        let Ok(ended) = timeout(PROGRESS_PERIOD, &mut job).await else {
            let waiting = !progress.has_begun.load(Ordering::Relaxed);
            let done = progress.positions.load(Ordering::Relaxed);
            let news = event(&json!({ "waiting": waiting, "done": done, "total": total }));
            return Some((Ok::<_, Infallible>(news), Some((job, progress))));
        };
        let answer = ended.unwrap_or_else(|failure| Err(anyhow::Error::from(failure).into()));
        Some((Ok(answer.unwrap_or_else(|cause| event(&json!({ "error": cause.to_string() })))), None))
    });
    Sse::new(events).into_response()
}

fn event(data: &serde_json::Value) -> Event {
    Event::default().data(data.to_string())
}
