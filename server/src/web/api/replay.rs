use arena_games::{Seat, Snapshot};
use axum::Json;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use super::Result;
use crate::record::Record;

#[derive(Deserialize)]
pub struct ReplayQuery {
    #[serde(default)]
    from: usize,
}

/// A record with its positions, since the viewer has no rules by which to work them out.
#[derive(Serialize)]
struct Replay {
    #[serde(flatten)]
    record: Record,
    movers: Vec<Seat>,
    positions: Vec<Snapshot>,
    analyzed: bool,
}

pub fn answer(record: Record, analyzed: bool, ReplayQuery { from }: ReplayQuery) -> Result<Response> {
    let mut positions = Vec::new();
    let game = record.replay(|game| {
        // A forced pass that is written shares the position of the move before it.
        if let Some(index) = game.moves().len().checked_sub(from) {
            positions.resize(index + 1, game.snapshot());
        }
    })?;
    let movers = game.moves().iter().map(|&(seat, _)| seat).collect();
    Ok(Json(Replay { record, movers, positions, analyzed }).into_response())
}
