//! The viewer's files.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::response::{IntoResponse, Response};

pub async fn serve(request: Request) -> Response {
    let Some(file) = arena_viewer::file(request.uri().path()) else {
        return (StatusCode::NOT_FOUND, "There is no such page. The arena is at /").into_response();
    };
    let tag = format!("W/\"{:016x}\"", BuildHasherDefault::<DefaultHasher>::new().hash_one(file.contents));
    // The browser asks each time, so that a new version of the arena never meets an old script.
    let caching = [(CACHE_CONTROL, "no-cache"), (ETAG, &tag)];
    if request.headers().get(IF_NONE_MATCH).is_some_and(|known| *known == tag) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    (caching, [(CONTENT_TYPE, file.media_type)], file.contents).into_response()
}
