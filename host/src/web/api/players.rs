use axum::Json;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

use super::{Job, Parameters, Result, Worker, page_size};

#[derive(Deserialize)]
pub struct PlayersQuery {
    #[serde(default)]
    prefix: String,
    limit: Option<u32>,
}

pub async fn list(worker: Worker, Parameters(query): Parameters<PlayersQuery>) -> Result<Response> {
    let limit = page_size(query.limit)? as usize;
    let answer =
        move |job: &Job| Ok(Json(json!({ "players": job.store.names_beginning(&query.prefix, limit)? })));
    worker.answer(answer).await
}
