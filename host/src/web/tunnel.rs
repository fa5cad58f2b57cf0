//! Catches launched agents that have `ws://localhost:8765` built in. They are told that the arena is their proxy,
//! with their secret as its user name. It agrees to connect them anywhere, and then answers them itself: nothing
//! is ever forwarded.

use axum::extract::Request;
use axum::http::header::{PROXY_AUTHENTICATE, PROXY_AUTHORIZATION, UPGRADE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::http::{RequestHandler, serve_http, take_stream};

/// Marks the requests that came through a tunnel.
#[derive(Clone)]
pub struct Secret(pub String);

/// Answers a `CONNECT`.
pub fn open(handler: RequestHandler, mut request: Request) -> Response {
    let Some(secret) = user_name(request.headers()).filter(|secret| handler.tokens.is_valid(secret)) else {
        let challenge = [(PROXY_AUTHENTICATE, "Basic realm=\"arena\"")];
        return (StatusCode::PROXY_AUTHENTICATION_REQUIRED, challenge, "this server is not a proxy")
            .into_response();
    };
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        // A client sends nothing more until it has the answer, so there are no early bytes to carry over.
        let Some((stream, _)) = take_stream(upgrade).await else { return };
        serve_http(stream, move |mut request| {
            request.extensions_mut().insert(Secret(secret.clone()));
            let handler = handler.clone();
            async move {
                // Nothing but the seat is served here: an agent has no business with the API or the page.
                let is_socket =
                    request.headers().contains_key(UPGRADE) && ["/", "/ws"].contains(&request.uri().path());
                if is_socket { handler.route(request).await } else { StatusCode::FORBIDDEN.into_response() }
            }
        })
        .await;
    });
    StatusCode::OK.into_response()
}

pub fn user_name(headers: &HeaderMap) -> Option<String> {
    let (_scheme, encoded) = headers.get(PROXY_AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    let credentials = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    Some(credentials.split(':').next()?.to_owned())
}
