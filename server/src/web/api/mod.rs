//! The JSON API that docs/api.md describes.

mod analysis;
mod games;
mod preview;
mod replay;
mod rooms;
mod server;
mod standings;

use std::fmt::Display;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::json;
use tracing::error;

pub use self::standings::KeptStandings;
use super::Site;

pub fn router() -> Router<Arc<Site>> {
    Router::new()
        .route("/server", get(server::describe))
        .route("/rooms", get(rooms::list))
        .route("/rooms/{code}/game", get(rooms::replay))
        .route("/games", get(games::list))
        .route("/games/{id}", get(games::replay))
        .route("/games/{id}/record", get(games::download))
        .route("/games/{id}/analysis", get(analysis::read).post(analysis::make))
        .route("/events", get(standings::events))
        .route("/events/{id}", get(standings::event))
        .route("/leaderboard", get(standings::leaderboard))
        .route("/preview", get(preview::preview))
        .fallback(async || Error::not_found("the API has no such route"))
        .method_not_allowed_fallback(async || {
            Error(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method".into())
        })
}

struct Error(StatusCode, String);

type Result<T> = std::result::Result<T, Error>;

impl Error {
    fn bad(cause: impl Display) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }

    fn not_found(cause: impl Display) -> Self {
        Self(StatusCode::NOT_FOUND, cause.to_string())
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

impl From<anyhow::Error> for Error {
    fn from(cause: anyhow::Error) -> Self {
        error!("cannot answer a request: {cause:#}");
        Self(StatusCode::INTERNAL_SERVER_ERROR, "the server could not do that; its log says why".into())
    }
}

/// The query, where a failure to read it is an [`Error`].
struct Parameters<T>(T);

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
struct Named(String);

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        Path::from_request_parts(parts, state).await.map(|Path(name)| Self(name)).map_err(Error::bad)
    }
}

fn page_size(limit: Option<u32>) -> Result<u32> {
    Some(limit.unwrap_or(50))
        .filter(|limit| (1..=200).contains(limit))
        .ok_or_else(|| Error::bad("limit must be from 1 to 200"))
}

/// Does slow work, such as reading the store, where it holds no game up.
async fn off_runtime<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from)?
}
