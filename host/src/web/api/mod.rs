//! The JSON API that docs/api.md describes.

mod analysis;
mod analysis_queue;
mod events;
mod games;
mod kept;
mod leaderboard;
mod plans;
mod players;
mod pool;
mod preview;
mod replay;
mod rooms;
mod run;
mod server;

use std::fmt::Display;
use std::sync::Arc;

use arena_results::record::GameName;
use arena_results::store::Store;
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::json;
use tracing::error;

pub use self::analysis_queue::queue as analysis_queue;
use self::events::KeptEvent;
pub use self::games::{DownloadQuery, record_file};
use self::kept::Kept;
use self::leaderboard::Ratings;
use self::plans::Plans;
pub use self::pool::{Job, Pool, Stores, Worker};
pub use self::replay::{ReplayQuery, positions, replay};
pub use self::run::{RunEnding, announce};
use super::Site;
use super::hello::offered_game;

#[derive(Default)]
pub struct KeptResults {
    events: Kept<String, KeptEvent>,
    /// By the game's name.
    leaderboards: Kept<String, Ratings>,
    plans: Plans,
}

/// Their paths follow `/api`.
pub type Routes = Router<Arc<Site>>;

/// The routes that show all of the store, which a league cannot serve.
pub(super) fn store_routes() -> Routes {
    Router::new()
        .route("/games", get(games::list))
        .route("/games/{id}", get(games::replay))
        .route("/games/{id}/record", get(games::download))
        .route("/games/{id}/analysis", get(analysis::read).post(analysis::make))
        .route("/players", get(players::list))
        .route("/events", get(events::list))
        .route("/events/{id}", get(events::standings))
        .route("/run", get(run::follow))
        .route("/leaderboard", get(leaderboard::leaderboard))
        .route("/preview", get(preview::preview))
}

/// Adds the routes that every server has.
pub(super) fn with_rooms(routes: Routes) -> Routes {
    routes
        .route("/server", get(server::describe))
        .route("/rooms", get(rooms::list))
        .route("/rooms/{code}/game", get(rooms::replay))
        .fallback(async || Error::not_found("the API has no such route"))
        .method_not_allowed_fallback(async || {
            Error::Status(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method".into())
        })
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{1}")]
    Status(StatusCode, String),
    /// Only the pool sees this.
    #[error("the work is too large for the quick lane")]
    NeedsSlowLane,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn bad(cause: impl Display) -> Self {
        Self::Status(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub fn not_found(cause: impl Display) -> Self {
        Self::Status(StatusCode::NOT_FOUND, cause.to_string())
    }

    fn unavailable(cause: impl Display) -> Self {
        Self::Status(StatusCode::SERVICE_UNAVAILABLE, cause.to_string())
    }

    fn busy() -> Self {
        Self::unavailable("the server has too many requests to answer; try again soon")
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status =
            if let Self::Status(status, _) = self { status } else { StatusCode::INTERNAL_SERVER_ERROR };
        let retry = (status == StatusCode::SERVICE_UNAVAILABLE).then_some([(RETRY_AFTER, "1")]);
        (status, retry, Json(json!({ "error": self.to_string() }))).into_response()
    }
}

impl From<anyhow::Error> for Error {
    fn from(cause: anyhow::Error) -> Self {
        if Store::is_out_of_steps(&cause) {
            return Self::NeedsSlowLane;
        }
        error!("cannot answer a request: {cause:#}");
        Self::Status(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server could not do that; its log says why".into(),
        )
    }
}

/// The query, where a failure to read it is an [`Error`].
pub struct Parameters<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Parameters<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        match Query::try_from_uri(&parts.uri) {
            Ok(Query(parameters)) => Ok(Self(parameters)),
            Err(rejection) => {
                Err(Error::bad(rejection.body_text().replace("Failed to deserialize query string: ", "")))
            }
        }
    }
}

/// The room's code or the game's id in a route, where a failure to read it is an [`Error`].
pub struct Named(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        Path::from_request_parts(parts, state).await.map(|Path(name)| Self(name)).map_err(Error::bad)
    }
}

/// The game that a filter names: the server's own, a native one, or one whose games are stored.
fn named_game(site: &Site, job: &Job, name: &str) -> Result<GameName> {
    offered_game(name, &site.lobby.usual.game()).or_else(|_| job.store.find_game(name)?.map_err(Error::bad))
}

pub fn page_size(limit: Option<u32>) -> Result<u32> {
    Some(limit.unwrap_or(50))
        .filter(|limit| (1..=200).contains(limit))
        .ok_or_else(|| Error::bad("limit must be from 1 to 200"))
}
