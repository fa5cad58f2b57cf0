use arena_games::{Seat, Snapshot};
use arena_results::analysis::Depth;
use arena_results::event::Counts;
use arena_results::record::Record;
use axum::Json;
use axum::response::{IntoResponse, Response};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::analysis_queue::affordable_efforts;
use super::{Job, Result};

/// A replay with more cells in its positions, or with more bytes of `info`, is large work.
const LARGE_REPLAY: usize = 100_000;

#[derive(Clone, Copy, Deserialize)]
pub struct ReplayQuery {
    #[serde(default)]
    from: usize,
}

/// A record with its positions, since the viewer has no rules by which to work them out.
#[derive(Serialize)]
struct Replay<'a> {
    #[serde(flatten)]
    record: &'a Record,
    #[serde(flatten)]
    counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_result: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Date>,
    movers: Vec<Seat>,
    positions: Vec<Snapshot>,
    analyzed: bool,
    analysis_depths: [Depth; 3],
}

pub fn answer(
    job: &Job,
    record: &Record,
    analyzed: bool,
    counts: Option<Counts>,
    ReplayQuery { from }: ReplayQuery,
) -> Result<Response> {
    let cells = record.plies().saturating_sub(from) * record.cells();
    job.go_slow_if(cells > LARGE_REPLAY || has_much_info(record))?;
    let mut positions = Vec::new();
    record.replay(|game| {
        // A forced pass that is written shares the position of the move before it.
        if let Some(index) = game.moves().len().checked_sub(from) {
            positions.resize(index + 1, game.snapshot());
        }
    })?;
    let movers = record.movers.iter().map(|mover| mover.seat).collect();
    let analysis_depths = affordable_efforts(record).map(Depth::of);
    let (recorded_result, date) = (record.recorded_result(), record.date_without_time());
    Ok(Json(Replay { record, counts, recorded_result, date, movers, positions, analyzed, analysis_depths })
        .into_response())
}

pub fn has_much_info(record: &Record) -> bool {
    record.info.iter().flatten().map(|info| info.get().len()).sum::<usize>() > LARGE_REPLAY
}
