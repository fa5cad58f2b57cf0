use arena_games::GameKind;
use axum::Json;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::Response;
use serde::{Deserialize, Serialize};

use super::replay::{self, ReplayQuery};
use super::{Error, Job, Named, Parameters, Result, Worker, page_size};
use crate::event::Counted;
use crate::formats::{Exporter, Format};
use crate::record::{Record, Summary};
use crate::store::{Counter, Filter, ResultFilter};

#[derive(Deserialize)]
pub struct GamesQuery {
    game: Option<GameKind>,
    event: Option<String>,
    player: Option<String>,
    opponent: Option<String>,
    result: Option<ResultFilter>,
    counts: Option<bool>,
    limit: Option<u32>,
    before: Option<i64>,
}

#[derive(Default, Serialize)]
struct Games {
    games: Vec<Counted<Summary>>,
    next: Option<i64>,
}

pub async fn list(worker: Worker, Parameters(query): Parameters<GamesQuery>) -> Result<Response> {
    let GamesQuery { game, event, player, opponent, result, counts, limit, before } = query;
    let limit = page_size(limit)?;
    if player.is_none() && matches!(result, Some(ResultFilter::Won | ResultFilter::Lost)) {
        return Err(Error::bad("a result of won or lost needs a player"));
    }
    if player.is_none() && opponent.is_some() {
        return Err(Error::bad("an opponent needs a player"));
    }
    let filter = Filter { game, event, player, opponent, result, before, after: None };
    worker.answer(move |job| page(job, filter.clone(), counts, limit).map(Json)).await
}

fn page(job: &Job, mut filter: Filter, wanted: Option<bool>, limit: u32) -> Result<Games> {
    if let Some(name) = &filter.event {
        filter.event = job.store.event_id(name)?.or(filter.event);
    }
    let (mut page, mut last, mut counter) = (Games::default(), None, Counter::new(job.store));
    for game in job.store.newest_first(filter, Some(limit + 1)) {
        let (number, record) = game?;
        let counts = counter.counts(&record)?;
        if wanted.is_some() && wanted != counts.map(|counts| counts.counts) {
            continue;
        }
        if page.games.len() == limit as usize {
            page.next = last;
            break;
        }
        page.games.push(Counted { game: record.summary(), counts });
        last = Some(number);
    }
    Ok(page)
}

pub async fn replay(
    worker: Worker,
    Named(id): Named,
    Parameters(query): Parameters<ReplayQuery>,
) -> Result<Response> {
    let answer = move |job: &Job| {
        let (record, analyzed) = (stored(job, &id)?, job.store.analysis_depth(&id)?.is_some());
        replay::answer(job, &record, analyzed, Counter::new(job.store).counts(&record)?, query)
    };
    worker.answer(answer).await
}

#[derive(Deserialize)]
pub struct DownloadQuery {
    #[serde(default)]
    format: Format,
}

pub async fn download(
    worker: Worker,
    Named(id): Named,
    Parameters(DownloadQuery { format }): Parameters<DownloadQuery>,
) -> Result<Response> {
    let answer = move |job: &Job| {
        let record = stored(job, &id)?;
        if !format.holds(record.game) {
            return Err(Error::bad(format!("{format} does not hold {} games", record.game)));
        }
        job.go_slow_if(replay::has_much_info(&record))?;
        let mut file = Vec::new();
        Exporter::new(format, &mut file).and_then(|mut exporter| exporter.write(&record))?;
        let name = format!("attachment; filename=\"{}-{}.{}\"", record.game, record.id, format.extension());
        Ok(([(CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, name)], file))
    };
    worker.answer(answer).await
}

pub(super) fn stored(job: &Job, id: &str) -> Result<Record> {
    let record = job.store.game(id)?.ok_or_else(|| Error::not_found(format!("there is no game {id:?}")))?;
    // What agents print is for whoever ran them, not for everyone who can reach the page.
    Ok(Record { output: None, ..record })
}
