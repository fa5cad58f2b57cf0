//! HTTP on one connection, whether it came in on a port or through the tunnel.

use std::convert::Infallible;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;

use super::write_timeout::WriteTimeout;
use crate::lobby::Tokens;

/// How long a connection may take over the head of a request, or lie idle between two.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);

const MAX_HEADER_BYTES: usize = 64 * 1024;

/// What answers the requests of every connection.
#[derive(Clone)]
pub(super) struct RequestHandler {
    pub router: Router,
    pub tokens: Tokens,
    /// Not where an event's agents connect, since a refusal would look like the agent's failure.
    pub limits_connections: bool,
}

impl RequestHandler {
    pub async fn route(self, request: Request) -> Response {
        let Ok(response) = TowerToHyperService::new(self.router).call(request).await;
        response
    }
}

/// A connection that fails is its client's concern alone.
pub(super) async fn serve_http<F: Future<Output = Response> + Send>(
    stream: TcpStream,
    answer: impl Fn(Request) -> F + Send,
) {
    let service =
        service_fn(move |request: Request<Incoming>| answer(request.map(Body::new)).map(Ok::<_, Infallible>));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    let _ = http.serve_connection(TokioIo::new(WriteTimeout::new(stream)), service).with_upgrades().await;
}

/// Takes the bare stream back from the HTTP library, with what it had read ahead. That sheds its buffers, and a
/// virtual call on each read.
pub(super) async fn take_stream(upgrade: OnUpgrade) -> Option<(TcpStream, Vec<u8>)> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<WriteTimeout>>().ok()?;
    Some((parts.io.into_inner().stream, parts.read_buf.to_vec()))
}
