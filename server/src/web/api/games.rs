use std::sync::{Arc, MutexGuard, PoisonError};

use arena_games::GameKind;
use axum::Json;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use super::replay::{self, ReplayQuery};
use super::{Error, Named, Parameters, Result, Site, off_runtime, page_size};
use crate::formats::{Exporter, Format};
use crate::record::{Record, Summary};
use crate::store::{Filter, ResultFilter, Store};

#[derive(Deserialize)]
pub struct GamesQuery {
    game: Option<GameKind>,
    event: Option<String>,
    player: Option<String>,
    opponent: Option<String>,
    result: Option<ResultFilter>,
    limit: Option<u32>,
    before: Option<i64>,
}

#[derive(Serialize)]
pub struct Games {
    games: Vec<Summary>,
    next: Option<i64>,
}

pub async fn list(
    State(site): State<Arc<Site>>,
    Parameters(query): Parameters<GamesQuery>,
) -> Result<Json<Games>> {
    let GamesQuery { game, event, player, opponent, result, limit, before } = query;
    let limit = page_size(limit)?;
    if player.is_none() && matches!(result, Some(ResultFilter::Won | ResultFilter::Lost)) {
        return Err(Error::bad("a result of won or lost needs a player"));
    }
    if player.is_none() && opponent.is_some() {
        return Err(Error::bad("an opponent needs a player"));
    }
    off_runtime(move || {
        let mut page = Games { games: Vec::new(), next: None };
        let (store, mut last) = (store(&site), None);
        let event = event.map(|name| store.event_id(&name).map(|id| id.unwrap_or(name))).transpose()?;
        let filter = Filter { game, event, player, opponent, result, before, after: None };
        for game in store.newest_first(filter, Some(limit + 1)).take(limit as usize + 1) {
            let (number, record) = game?;
            if page.games.len() < limit as usize {
                page.games.push(record.summary());
                last = Some(number);
            } else {
                page.next = last;
            }
        }
        Ok(Json(page))
    })
    .await
}

pub async fn replay(
    State(site): State<Arc<Site>>,
    Named(id): Named,
    Parameters(query): Parameters<ReplayQuery>,
) -> Result<Response> {
    off_runtime(move || {
        let analyzed = store(&site).analysis_depth(&id)?.is_some();
        replay::answer(stored(&site, &id)?, analyzed, query)
    })
    .await
}

#[derive(Deserialize)]
pub struct DownloadQuery {
    #[serde(default)]
    format: Format,
}

pub async fn download(
    State(site): State<Arc<Site>>,
    Named(id): Named,
    Parameters(query): Parameters<DownloadQuery>,
) -> Result<Response> {
    off_runtime(move || {
        let (record, format) = (stored(&site, &id)?, query.format);
        if !format.holds(record.game) {
            return Err(Error::bad(format!("{format} does not hold {} games", record.game)));
        }
        let mut file = Vec::new();
        Exporter::new(format, &mut file).and_then(|mut exporter| exporter.write(&record))?;
        let name = format!("attachment; filename=\"{}-{}.{}\"", record.game, record.id, format.extension());
        Ok(([(CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, name)], file)
            .into_response())
    })
    .await
}

pub(super) fn store(site: &Site) -> MutexGuard<'_, Store> {
    site.store.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn stored(site: &Site, id: &str) -> Result<Record> {
    let record = store(site).game(id)?.ok_or_else(|| Error::not_found(format!("there is no game {id:?}")))?;
    // What agents print is for whoever ran them, not for everyone who can reach the page.
    Ok(Record { output: None, ..record })
}
