//! The staff's page, and what the staff can change.

use std::sync::Arc;

use arena_host::platform::limits::free_disk;
use arena_host::web::api::{Error, Result, Worker};
use arena_results::league::{Fact, LeagueFacts, TeamFacts};
use arena_results::store::files;
use axum::extract::rejection::JsonRejection;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use tracing::info;

use super::Shared;
use super::sign_in::Staff;
use crate::league::League;
use crate::league::state::State;

type Body<T> = std::result::Result<Json<T>, JsonRejection>;

fn read<T>(body: Body<T>) -> Result<T> {
    body.map(|Json(body)| body).map_err(|rejection| Error::bad(rejection.body_text()))
}

pub async fn describe(Extension(league): Shared, worker: Worker, _: Staff) -> Result<Response> {
    worker.answer(move |_| Ok(description(&league))).await
}

fn description(league: &League) -> Response {
    let (database, free) = (files::bytes_of(&league.db), free_disk(&league.folder.path));
    let is_full = !league.folder.has_room_for(0);
    let state = league.state();
    let teams = state.teams().map(|(_, team)| {
        json!({
            "name": team.name,
            "public_name": state.public_name(&team.name),
            "disabled": team.is_disabled,
            "deadline": state.deadline(team),
            "extended": team.deadline.is_some(),
            "disk": state.ledger.disk(&team.name),
            "active": state.ledger.active(&team.name).map(|version| state.version_view(version)),
            "last_upload": state.ledger.uploads(&team.name).last().map(|upload| state.upload_view(upload)),
        })
    });
    let benched = state.benched.iter().map(|(&player, bench)| (&state.ratings[player], bench));
    let of_staff = benched
        .filter(|(own, _)| own.is_staff())
        .map(|(own, bench)| format!("{} cannot start: {}", own.name, bench.problem));
    let of_disk = is_full.then(|| "the disk is full, so uploads are refused".to_owned());
    let page = json!({
        "paused": state.ledger.league.is_paused,
        "problems": Vec::from_iter(of_disk.into_iter().chain(state.problems.values().cloned()).chain(of_staff)),
        "disk": {
            "uploads": state.ledger.teams().map(|team| state.ledger.disk(&team.name)).sum::<u64>(),
            "database": database,
            "free": free,
        },
        "queue": Vec::from_iter(state.queue().map(|upload| state.upload_view(upload))),
        "teams": Vec::from_iter(teams),
    });
    Json(page).into_response()
}

async fn change_league(
    league: &Arc<League>,
    change: impl FnOnce(&mut LeagueFacts) + Send + 'static,
) -> Result<()> {
    let decide = |state: &State| {
        let mut facts = state.ledger.league.clone();
        change(&mut facts);
        Ok(vec![Fact::League(facts)].into())
    };
    league.change(decide).await
}

async fn change_team(
    league: &Arc<League>,
    name: &str,
    change: impl FnOnce(&mut TeamFacts) + Send + 'static,
) -> Result<()> {
    let name = name.to_owned();
    let decide = move |state: &State| {
        let mut facts = state.named_team(&name)?.1.clone();
        change(&mut facts);
        Ok(vec![Fact::Team(facts)].into())
    };
    league.change(decide).await
}

#[derive(Deserialize)]
pub struct Pause {
    paused: bool,
}

pub async fn pause(league: Shared, worker: Worker, staff: Staff, body: Body<Pause>) -> Result<Response> {
    let Pause { paused } = read(body)?;
    change_league(&league, move |league| league.is_paused = paused).await?;
    info!("the staff has {} the league", if paused { "paused" } else { "continued" });
    describe(league, worker, staff).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deadline {
    team: String,
    deadline: Option<Timestamp>,
}

pub async fn deadline(
    league: Shared,
    worker: Worker,
    staff: Staff,
    body: Body<Deadline>,
) -> Result<Response> {
    let Deadline { team, deadline } = read(body)?;
    change_team(&league, &team, move |team| team.deadline = deadline).await?;
    info!(
        "the staff has given {team} the deadline {}",
        deadline.map_or("of the league".to_owned(), |time| time.to_string())
    );
    describe(league, worker, staff).await
}

#[derive(Deserialize)]
pub struct Disable {
    team: String,
    disabled: bool,
}

pub async fn disable(league: Shared, worker: Worker, staff: Staff, body: Body<Disable>) -> Result<Response> {
    let Disable { team, disabled } = read(body)?;
    change_team(&league, &team, move |team| team.is_disabled = disabled).await?;
    info!("the staff has {} {team}", if disabled { "disabled" } else { "enabled" });
    describe(league, worker, staff).await
}

/// A misspelt field must not replace the staff's own link.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    team: Option<String>,
}

pub async fn replace_link(league: Shared, _: Staff, body: Body<Link>) -> Result<Json<Value>> {
    let Link { team } = read(body)?;
    match &team {
        Some(team) => change_team(&league, team, |team| team.replaced_links += 1).await?,
        None => change_league(&league, |league| league.replaced_links += 1).await?,
    }
    info!("the staff has replaced the link of {}", team.as_deref().unwrap_or("the staff"));
    let state = league.state();
    let url = state.ledger.league.url.as_deref().unwrap_or_default();
    Ok(Json(json!({ "link": league.folder.link(url, team.as_deref(), &state.ledger) })))
}
