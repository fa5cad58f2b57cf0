use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde_json::json;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::games::{store, stored};
use super::{Error, Named, Result, Site, off_runtime};
use crate::analysis::{Depth, Progress, Queue, affordable_effort};
use crate::record::Record;

const PROGRESS_PERIOD: Duration = Duration::from_millis(250);

pub async fn read(State(site): State<Arc<Site>>, Named(id): Named) -> Result<Response> {
    off_runtime(move || {
        let record = stored(&site, &id)?;
        let review = store(&site).review(&record)?;
        let missing = || Error::not_found(format!("game {id:?} has no analysis yet; a POST asks for one"));
        Ok(Json(review.ok_or_else(missing)?).into_response())
    })
    .await
}

/// The job belongs to the answer's stream, so it ends when the asker hangs up.
pub async fn make(State(site): State<Arc<Site>>, Named(id): Named) -> Result<Response> {
    let reader = Arc::clone(&site);
    let record = Arc::new(off_runtime(move || stored(&reader, &id)).await?);
    if let Some(answer) = stored_answer(&site, &record).await? {
        return Ok(Sse::new(stream::iter([Ok::<_, Infallible>(answer)])).into_response());
    }
    let refusal = |cause: String| Error(StatusCode::SERVICE_UNAVAILABLE, cause);
    // Its games fill the processors, and even an idle thread slows the one with which it shares a core.
    if site.lobby.event.is_some() {
        return Err(refusal("this server's games are on the clock; use `arena analyze` afterwards".into()));
    }
    let full = || refusal(format!("the server has {} analyses to do already; try again soon", Queue::PLACES));
    let place = site.analyses.join().ok_or_else(full)?;

    let (progress, total) = (Arc::new(Progress::default()), record.plies() + 1);
    let counter = Arc::clone(&progress);
    let job = tokio::spawn(async move {
        let turn = place.turn().await?;
        // Somebody ahead may have asked for the same game.
        if let Some(answer) = stored_answer(&site, &record).await? {
            return Ok(answer);
        }
        let (analysis, _turn) = turn.analyze(Arc::clone(&record), counter).await?;
        let (writer, id) = (Arc::clone(&site), record.id.clone());
        off_runtime(move || Ok(store(&writer).put_analysis(&id, &analysis)?)).await?;
        stored_answer(&site, &record).await?.ok_or_else(|| anyhow::anyhow!("an analysis was lost").into())
    });
    Ok(follow(AbortOnDropHandle::new(job), progress, total))
}

/// The last event of a stream, where the store has as good an analysis as this server would make.
async fn stored_answer(site: &Arc<Site>, record: &Arc<Record>) -> Result<Option<Event>> {
    let (site, record) = (Arc::clone(site), Arc::clone(record));
    off_runtime(move || {
        let review = store(&site).review(&record)?;
        let review = review.filter(|review| review.depth >= Depth::of(affordable_effort(&record)));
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
        Some((Ok(answer.unwrap_or_else(|Error(_, cause)| event(&json!({ "error": cause })))), None))
    });
    Sse::new(events).into_response()
}

fn event(data: &serde_json::Value) -> Event {
    Event::default().data(data.to_string())
}
