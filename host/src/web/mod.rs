//! What is served on both ports: the WebSocket, the JSON API and the viewer.

mod access;
pub mod api;
mod assets;
mod hello;
mod http;
mod listener;
mod server;
mod socket;
mod spectator;
mod team_page;
mod tunnel;
mod write_timeout;

use std::sync::Arc;

use arena_results::store::WeakWriter;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_SECURITY_POLICY, ORIGIN, REFERRER_POLICY, UPGRADE, VARY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower_http::compression::CompressionLayer;
use tracing::warn;

pub use self::access::{Access, AllowedOrigin, is_loopback};
pub use self::api::RunEnding;
pub use self::hello::CheckedHello;
pub use self::listener::{Port, addresses};
pub use self::server::{Address, Server};
pub use self::team_page::TeamPages;
use self::tunnel::Secret;
pub use self::tunnel::user_name as proxy_user_name;
use crate::background::Queue;
use crate::lobby::Lobby;

/// Nothing loads from outside, and no text can become code.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'";

/// What requests are answered from.
pub struct Site {
    lobby: Lobby,
    pool: api::Pool,
    kept: api::KeptResults,
    /// Weak, since the server stops only once the writer is dropped.
    writer: WeakWriter,
    analyses: Queue,
    /// The message that tells how this server's event ended, once it has.
    run_ending: watch::Sender<Option<Bytes>>,
    access: Access,
    is_league: bool,
    agent_port: u16,
    /// Where other machines can reach the page, if they can.
    share_url: Option<String>,
    /// The tasks that hold a WebSocket, which get the time to close it when the server stops.
    sockets: TaskTracker,
    stop: CancellationToken,
}

fn router(site: Arc<Site>, api: api::Routes) -> Router {
    Router::new()
        .route("/", get(root))
        .route("/ws", get(socket::upgrade))
        .route("/healthz", get("ok"))
        .fallback(get(assets::serve))
        .layer(CompressionLayer::new())
        // It compresses its answers itself, off this thread.
        .nest("/api", api)
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard))
        .with_state(site)
}

async fn root(site: State<Arc<Site>>, request: Request) -> Response {
    // A client may also ask for HTTP/2, which it then goes without.
    if request
        .headers()
        .get(UPGRADE)
        .is_some_and(|wanted| wanted.as_bytes().eq_ignore_ascii_case(b"websocket"))
    {
        socket::upgrade(site, request).await
    } else {
        assets::serve(request).await
    }
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    // A launched agent names whichever host it has built in.
    let has_token = request.extensions().get::<Secret>().is_some()
        || url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes())
            .any(|(key, token)| key == "token" && site.lobby.tokens.is_valid(&token));
    if let Err(cause) = site.access.check(request.headers(), has_token) {
        warn!("refused a request: {cause}");
        return (StatusCode::FORBIDDEN, Json(json!({ "error": cause }))).into_response();
    }
    let origin = request.headers().get(ORIGIN).cloned();
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.append(VARY, HeaderValue::from_static("origin"));
    headers.extend(origin.map(|origin| (ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}
