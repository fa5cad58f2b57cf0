//! The routes that docs/league-api.md describes. A league has only these and the live boards.

mod games;
mod public;
mod rules;
mod sign_in;
mod staff;
mod team;
mod views;

use std::sync::Arc;

use arena_host::web::api::{Error, Routes};
use axum::Extension;
use axum::http::header::CACHE_CONTROL;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{get, post};

pub use self::rules::KitArchive;
use super::League;
use super::intake::Refusal;

type Shared = Extension<Arc<League>>;

pub fn routes(league: &Arc<League>, kits: Vec<KitArchive>) -> Routes {
    Routes::new()
        .route("/league", get(public::describe))
        .route("/games", get(games::list))
        .route("/games/{id}", get(games::replay))
        .route("/games/{id}/record", get(games::download))
        .route("/games/{id}/analysis", get(games::analysis))
        .route("/league/kit", get(rules::kit))
        .route("/league/rules", get(rules::describe))
        .route("/league/team", get(team::describe))
        .route("/league/uploads", post(team::upload))
        .route("/league/uploads/{id}", get(team::follow_upload))
        .route("/league/versions/{number}", get(team::version))
        .route("/league/versions/{number}/activate", post(team::activate))
        .route("/league/staff", get(staff::describe))
        .route("/league/staff/pause", post(staff::pause))
        .route("/league/staff/deadline", post(staff::deadline))
        .route("/league/staff/disable", post(staff::disable))
        .route("/league/staff/link", post(staff::replace_link))
        .layer(map_response(uncached))
        .layer(Extension(Arc::clone(league)))
        .layer(Extension(Arc::new(kits)))
}

/// An answer may depend on the link, so no proxy or shared computer may keep it.
async fn uncached(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::Disabled | Refusal::Late(_) => StatusCode::FORBIDDEN,
            Refusal::TooOften(..) | Refusal::TooManyWaiting | Refusal::Busy => StatusCode::TOO_MANY_REQUESTS,
            Refusal::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Refusal::Empty | Refusal::CutOff => StatusCode::BAD_REQUEST,
            Refusal::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            Refusal::Failed(error) => return error.into(),
        };
        Self::Status(status, refusal.to_string())
    }
}
