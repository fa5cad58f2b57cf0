//! A team's page: its uploads and its versions.

use std::time::Duration;

use arena_host::web::api::{Error, Job, Named, Result, Worker};
use arena_results::league::{Fact, TeamFacts};
use arena_results::report::Losses;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, EXPECT};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures_util::StreamExt;
use jiff::Timestamp;
use serde_json::json;

use super::Shared;
use super::games::{forfeit_text, stored};
use super::sign_in::{ReadTeam, Team};
use crate::league::League;
use crate::league::intake::{self, Refusal};
use crate::league::state::State;

const UPLOADS_SHOWN: usize = 20;

/// Many clients cannot read a refusal until they have sent all, so the rest is read and dropped for this long.
const DRAIN_TIME: Duration = Duration::from_secs(5);

pub async fn describe(
    Extension(league): Shared,
    worker: Worker,
    ReadTeam(name): ReadTeam,
) -> Result<Response> {
    worker.answer(move |_| description(&league, &name)).await
}

fn description(league: &League, name: &str) -> Result<Response> {
    let has_room = league.folder.has_room_for(0);
    let (state, now) = (league.state(), Timestamp::now());
    let (_, team) = state.named_team(name)?;
    let refusal = state.ensure_can_upload(name, now).err().or((!has_room).then_some(Refusal::DiskFull));
    let uploads = state.ledger.uploads(name).iter().rev().take(UPLOADS_SHOWN);
    let page = json!({
        "name": name,
        "public_name": state.public_name(name),
        "deadline": state.deadline(team),
        "disabled": team.is_disabled,
        "refusal": refusal.map(|refusal| refusal.to_string()),
        "uploads_left": state.uploads_left(name, now),
        "upload_size": state.file.league.upload_size,
        "active": team.active,
        "rank": state.standings().iter().find(|row| row.real_name == name).map(|row| row.rank),
        "versions": Vec::from_iter(state.ledger.versions(name).rev().map(|version| state.version_view(version))),
        "uploads": Vec::from_iter(uploads.map(|upload| state.upload_view(upload))),
    });
    Ok(Json(page).into_response())
}

pub async fn upload(Extension(league): Shared, Team(name): Team, request: Request) -> Result<Response> {
    let size = request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    let sends_unasked = !request.headers().contains_key(EXPECT);
    let mut body = request.into_body().into_data_stream();
    let upload = intake::receive(&league, name, size, &mut body).await;
    if upload.is_err() && sends_unasked {
        let _ =
            tokio::time::timeout(DRAIN_TIME, async { while let Some(Ok(_)) = body.next().await {} }).await;
    }
    Ok((StatusCode::ACCEPTED, Json(league.state().upload_view(&upload?))).into_response())
}

pub async fn follow_upload(
    Extension(league): Shared,
    worker: Worker,
    ReadTeam(name): ReadTeam,
    Named(id): Named,
) -> Result<Response> {
    let answer = move |job: &Job| {
        let state = league.state();
        let upload = state.ledger.uploads(&name).iter().rfind(|upload| upload.id == id);
        let upload = upload.ok_or_else(|| Error::not_found("this team has no such upload"))?.clone();
        let (mut view, so_far) =
            (state.upload_view(&upload), state.checking.get(&id).map(|progress| progress.log()));
        drop(state);
        view.log =
            Some(if upload.is_waiting() { so_far } else { job.store.upload_log(&id)? }.unwrap_or_default());
        Ok(Json(view).into_response())
    };
    worker.answer(answer).await
}

fn version_number(state: &State, team: &str, number: &str) -> Result<u32> {
    let number = number.parse().ok().filter(|&number| state.ledger.version(team, number).is_some());
    number.ok_or_else(|| Error::not_found("this team has no such version"))
}

pub async fn version(
    Extension(league): Shared,
    worker: Worker,
    ReadTeam(name): ReadTeam,
    Named(number): Named,
) -> Result<Response> {
    let answer = move |job: &Job| {
        let (forfeited, defeats) = {
            let state = league.state();
            let player = state
                .player(&name, version_number(&state, &name, &number)?)
                .map(|player| &state.ratings[player]);
            player.map(|player| (player.forfeited.clone(), player.defeats.clone())).unwrap_or_default()
        };
        let mut forfeits = Vec::new();
        for id in forfeited.iter().rev() {
            let record = stored(&league, job, id)?;
            let text = forfeit_text(&league, &record, |seat| record.players[seat] == name);
            forfeits.push(json!({ "game_id": id, "reason": record.reason, "text": text }));
        }
        let (mut losses, arguments) = (Losses::default(), league.check_arguments(&name));
        for id in &defeats {
            let record = stored(&league, job, id)?;
            losses.add(&record, job.store.review(&record)?.as_ref(), |_| Some(arguments.clone()));
        }
        let worst = losses.agents().find(|agent| agent.name == name).map_or(&[][..], |agent| &agent.worst);
        Ok(Json(
            json!({ "forfeits": forfeits, "worst": worst, "analyzed": losses.analyzed, "no_analysis": league.why_no_analysis() }),
        ))
    };
    worker.answer(answer).await
}

pub async fn activate(
    Extension(league): Shared,
    worker: Worker,
    Team(name): Team,
    Named(number): Named,
) -> Result<Response> {
    let own = name.clone();
    let decide = move |state: &State| {
        let ((_, team), number) = (state.named_team(&own)?, version_number(state, &own, &number)?);
        state.ensure_open(team, Timestamp::now())?;
        if state.ledger.version(&own, number).is_none_or(|(_, version)| version.disk.is_none()) {
            return Err(Error::bad("the files of this version were deleted to save disk; upload them again"));
        }
        Ok(vec![Fact::Team(TeamFacts { active: Some(number), ..team.clone() })].into())
    };
    league.change(decide).await?;
    worker.answer(move |_| description(&league, &name)).await
}
