use std::sync::Arc;

use axum::Json;

use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::replay::{self, ReplayQuery};
use super::{Error, Named, Parameters, Result, Worker, offered_game, page_size};

#[derive(Deserialize)]
pub struct RoomsQuery {
    game: Option<String>,
    limit: Option<u32>,
    before: Option<u64>,
}

#[derive(Serialize)]
pub struct Rooms {
    rooms: Vec<Box<RawValue>>,
    total: usize,
    next: Option<u64>,
}

pub async fn list(worker: Worker, Parameters(query): Parameters<RoomsQuery>) -> Result<Response> {
    let limit = page_size(query.limit)? as usize;
    let game = query
        .game
        .map(|name| offered_game(&name, &worker.site.lobby.usual.game()))
        .transpose()
        .map_err(Error::bad)?;
    let (mut page, total): (Vec<_>, _) = {
        let directory = worker.site.lobby.directory.borrow();
        let older = directory
            .newest_first(game.clone())
            .filter(|&(number, _)| query.before.is_none_or(|before| number < before));
        (
            older.take(limit + 1).map(|(number, table)| (number, table.clone())).collect(),
            directory.newest_first(game.clone()).count(),
        )
    };
    let next = (page.len() > limit).then(|| page[limit - 1].0);
    page.truncate(limit);
    let updates = futures_util::future::join_all(page.iter().map(|(_, table)| table.update())).await;
    worker
        .answer(move |_| {
            let rooms = updates
                .iter()
                .flatten()
                .filter_map(|update| serde_json::from_slice(update.json()).ok())
                .collect();
            Ok(Json(Rooms { rooms, total, next }))
        })
        .await
}

pub async fn replay(
    worker: Worker,
    Named(code): Named,
    Parameters(query): Parameters<ReplayQuery>,
) -> Result<Response> {
    let table = worker.site.lobby.directory.borrow().room(&code.to_lowercase()).cloned();
    let table = table.ok_or_else(|| Error::not_found(format!("there is no room {code:?}")))?;
    let game = table
        .record()
        .await
        .ok_or_else(|| Error::not_found(format!("no game has begun in room {code:?}")))?;
    let site = Arc::clone(&worker.site);
    worker.answer(move |job| replay::replay(&site, job, game.clone(), false, (), query)).await
}
