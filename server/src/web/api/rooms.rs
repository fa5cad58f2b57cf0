use std::sync::Arc;

use arena_games::GameKind;
use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::replay::{self, ReplayQuery};
use super::{Error, Named, Parameters, Result, Site, off_runtime, page_size};

#[derive(Deserialize)]
pub struct RoomsQuery {
    game: Option<GameKind>,
    limit: Option<u32>,
    before: Option<u64>,
}

#[derive(Serialize)]
pub struct Rooms {
    rooms: Vec<Box<RawValue>>,
    total: usize,
    next: Option<u64>,
}

pub async fn list(
    State(site): State<Arc<Site>>,
    Parameters(query): Parameters<RoomsQuery>,
) -> Result<Json<Rooms>> {
    let limit = page_size(query.limit)? as usize;
    let (mut page, total): (Vec<_>, _) = {
        let directory = site.lobby.directory.borrow();
        let older = directory
            .newest_first(query.game)
            .filter(|&(number, _)| query.before.is_none_or(|before| number < before));
        (
            older.take(limit + 1).map(|(number, table)| (number, table.clone())).collect(),
            directory.newest_first(query.game).count(),
        )
    };
    let next = (page.len() > limit).then(|| page[limit - 1].0);
    page.truncate(limit);
    let updates = futures_util::future::join_all(page.iter().map(|(_, table)| table.update())).await;
    let rooms = updates
        .into_iter()
        .flatten()
        .filter_map(|update| serde_json::from_slice(update.json()).ok())
        .collect();
    Ok(Json(Rooms { rooms, total, next }))
}

pub async fn replay(
    State(site): State<Arc<Site>>,
    Named(code): Named,
    Parameters(query): Parameters<ReplayQuery>,
) -> Result<Response> {
    let table = site.lobby.directory.borrow().room(&code.to_lowercase()).cloned();
    let table = table.ok_or_else(|| Error::not_found(format!("there is no room {code:?}")))?;
    let record = table
        .record()
        .await
        .ok_or_else(|| Error::not_found(format!("no game has begun in room {code:?}")))?;
    off_runtime(move || replay::answer(record, false, query)).await
}
