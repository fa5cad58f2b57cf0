//! The league's stored games. Each leaves through [`shown`], which takes out names and whatever an agent has written.

use std::sync::Arc;

use arena_games::Seat;
use arena_host::web::api::{
    self, DownloadQuery, Error, Job, Named, Parameters, ReplayQuery, Result, Worker, page_size,
};
use arena_protocol::Seated;
use arena_results::league::Version;
use arena_results::record::{Record, Shown, Summary};
use arena_results::report::describe_forfeit;
use arena_results::store::{Filter, ResultFilter};
use axum::response::Response;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Shared;
use super::sign_in::Anybody;
use crate::league::League;
use crate::league::state::Visitor;

/// The database may also hold the grading, which is not for the league's visitors.
pub fn stored(league: &League, job: &Job, id: &str) -> Result<Record> {
    let record = job.store.game(id)?.filter(|record| record.event.as_ref() == Some(&league.config.event));
    record.ok_or_else(|| Error::not_found(format!("there is no game {id:?}")))
}

fn shown(league: &League, record: Record, visitor: Option<&Visitor>) -> Record {
    let mut record = match visitor {
        Some(Visitor::Staff) => record,
        Some(Visitor::Team(team)) if let Some(own) = record.players.seat_where(|name| name == team) => {
            let mut output = Seated::from_fn(record.players.seats(), |_| String::new());
            output[own] = record.output_of(own).to_owned();
            Record { output: Some(output), ..record.without_output(Some(own)) }
        }
        _ => record.without_output(None),
    };
    let state = league.state();
    record.players = record.players.map(|name| state.public_name(name).to_owned());
    record
}

fn versions(record: &Record) -> Seated<Option<u32>> {
    Seated::from_fn(record.players.seats(), |seat| Version::number_in(record.digest(seat)))
}

/// What explains the forfeit of a seat whose output the visitor `may_read`.
pub fn forfeit_text(league: &League, record: &Record, may_read: impl Fn(Seat) -> bool) -> Option<String> {
    let loser = record.forfeiters().find(|&seat| may_read(seat))?;
    Some(describe_forfeit(record, loser, Some(&league.check_arguments(&record.players[loser])), usize::MAX))
}

#[derive(Deserialize)]
pub struct GamesQuery {
    player: Option<String>,
    version: Option<u32>,
    result: Option<ResultFilter>,
    limit: Option<u32>,
    before: Option<i64>,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    summary: Summary,
    versions: Seated<Option<u32>>,
}

pub async fn list(
    Extension(league): Shared,
    worker: Worker,
    Parameters(query): Parameters<GamesQuery>,
) -> Result<Response> {
    let (GamesQuery { player, version, result, before, .. }, limit) = (&query, page_size(query.limit)?);
    if player.is_none()
        && (version.is_some() || matches!(result, Some(ResultFilter::Won | ResultFilter::Lost)))
    {
        return Err(Error::bad("a version, and a result of won or lost, need a player"));
    }
    // A hidden name finds nothing, like any other that has not played.
    let player = player.as_ref().map(|name| league.state().name_behind(name).unwrap_or("\0").to_owned());
    let (version, filter) = (
        *version,
        Filter { player, result: *result, before: *before, ..Filter::of_event(&league.config.event) },
    );
    let answer = move |job: &Job| {
        let (mut games, mut last, mut next) = (Vec::new(), None, None);
        for game in job
            .store
            .newest_first(job.store.bounded(filter.clone())?, version.map_or(Some(limit + 1), |_| None))
        {
            let (number, record) = game?;
            let (versions, seat) =
                (versions(&record), record.players.seat_where(|name| Some(name) == filter.player.as_ref()));
            if version.is_some() && seat.and_then(|seat| versions[seat]) != version {
                continue;
            } else if games.len() == limit as usize {
                next = last;
                break;
            }
            games.push(Listed { summary: shown(&league, record, None).summary(), versions });
            last = Some(number);
        }
        Ok(Json(json!({ "games": games, "next": next })))
    };
    worker.answer(answer).await
}

pub async fn replay(
    Extension(league): Shared,
    worker: Worker,
    Anybody(visitor): Anybody,
    Named(id): Named,
    Parameters(query): Parameters<ReplayQuery>,
) -> Result<Response> {
    let site = Arc::clone(&worker.site);
    let answer = move |job: &Job| {
        let (record, analyzed) = (stored(&league, job, &id)?, job.store.analysis_depth(&id)?.is_some());
        let may_read = |seat| match &visitor {
            Some(Visitor::Team(team)) => record.players[seat] == *team,
            other => other.is_some(),
        };
        let more =
            json!({ "versions": versions(&record), "forfeit": forfeit_text(&league, &record, may_read) });
        api::replay(
            &site,
            job,
            (shown(&league, record, visitor.as_ref()), Shown::Everything),
            analyzed,
            more,
            query,
        )
    };
    worker.answer(answer).await
}

pub async fn download(
    Extension(league): Shared,
    worker: Worker,
    Named(id): Named,
    Parameters(query): Parameters<DownloadQuery>,
) -> Result<Response> {
    worker
        .answer(move |job| api::record_file(job, &shown(&league, stored(&league, job, &id)?, None), query))
        .await
}

pub async fn analysis(Extension(league): Shared, worker: Worker, Named(id): Named) -> Result<Response> {
    let answer = move |job: &Job| {
        let review = job.store.review(&shown(&league, stored(&league, job, &id)?, None))?;
        review.map(Json).ok_or_else(|| Error::not_found(format!("game {id:?} has no analysis")))
    };
    worker.answer(answer).await
}
