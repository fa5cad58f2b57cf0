use arena_games::Seat;
use arena_results::analysis::Depth;
use arena_results::record::{Record, Scene, Shown};
use axum::Json;
use axum::response::{IntoResponse, Response};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::analysis_queue::{affordable_efforts, rules_to_analyze};
use super::{Job, Result, Site};
use crate::rules::View;

/// A replay with more cells in its positions, or with more bytes of `info` and scenes, is large work.
const LARGE_REPLAY: usize = 100_000;

#[derive(Clone, Copy, Deserialize)]
pub struct ReplayQuery {
    #[serde(default)]
    from: usize,
}

/// A record with its positions, since the viewer has no rules by which to work them out.
#[derive(Serialize)]
struct Replay<'a, More> {
    #[serde(flatten)]
    record: &'a Record,
    #[serde(flatten)]
    more: More,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_result: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Date>,
    movers: Vec<Seat>,
    positions: Vec<View>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    secret: bool,
    analyzed: bool,
    analysis_depths: Vec<Depth>,
}

/// The fields of `more` are added.
pub fn replay(
    site: &Site,
    job: &Job,
    (record, shown): (Record, Shown),
    analyzed: bool,
    more: impl Serialize,
    ReplayQuery { from }: ReplayQuery,
) -> Result<Response> {
    let cells = record.plies().saturating_sub(from) * record.cells();
    job.go_slow_if(cells > LARGE_REPLAY || is_bulky(&record))?;
    let (mut record, secret) = (record.shown(shown)?, shown != Shown::Everything);
    let positions = positions(&record, from)?;
    record.scenes.clear();
    let record = &record;
    let movers = record.movers.iter().map(|mover| mover.seat).collect();
    let analysis_depths = rules_to_analyze(site, record)
        .map_or(Vec::new(), |_| affordable_efforts(record).map(Depth::of).into());
    let (recorded_result, date) = (record.recorded_result(), record.date_without_time());
    Ok(Json(Replay {
        record,
        more,
        recorded_result,
        date,
        movers,
        positions,
        secret,
        analyzed,
        analysis_depths,
    })
    .into_response())
}

pub fn positions(record: &Record, from: usize) -> anyhow::Result<Vec<View>> {
    if record.game.native().is_none() {
        let scenes = record.scenes.iter().enumerate().skip(from);
        let views = scenes.map(|(plies, text)| Ok(View::Loaded(Scene::read(text)?.position(plies))));
        let mut positions = views.collect::<anyhow::Result<Vec<_>>>()?;
        positions.last_mut().into_iter().for_each(|last| last.end_with(record.payoffs.clone()));
        return Ok(positions);
    }
    let mut positions = Vec::new();
    record.replay(|game| {
        // A forced pass that is written shares the position of the move before it.
        if let Some(index) = game.moves().len().checked_sub(from) {
            positions.resize(index + 1, game.snapshot());
        }
    })?;
    Ok(positions.into_iter().map(View::Native).collect())
}

pub fn is_bulky(record: &Record) -> bool {
    record.bulk() > LARGE_REPLAY
}
