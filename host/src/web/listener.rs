//! Ports, and the connections that come in on them.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use axum::Json;
use axum::http::header::CONNECTION;
use axum::http::{Method, StatusCode};
use axum::response::IntoResponse;
use serde_json::json;
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};
use tracing::warn;

use super::http::{RequestHandler, serve_http};
use super::tunnel;
use crate::platform;

const MAX_OPEN_FILES: u64 = 100_000;

/// Of those that the system allows, these are kept back: half for the store, and half for saying that the server is
/// full. While that half is taken too, a connection is just closed.
const SPARE_FILES: u64 = 64;
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(2);

/// Agents that think do not answer pings, but their systems answer these.
const KEEPALIVE: TcpKeepalive =
    TcpKeepalive::new().with_time(Duration::from_secs(30)).with_interval(Duration::from_secs(5));

/// One port, on every address of the host.
pub struct Port {
    pub number: u16,
    listeners: Vec<TcpListener>,
}

/// The addresses that `--host` stands for: `localhost` and `0.0.0.0` each take in both IP versions.
pub fn addresses(host: &str) -> io::Result<Vec<IpAddr>> {
    let mut addresses: Vec<IpAddr> = match host.trim_matches(['[', ']']) {
        "localhost" => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
        "0.0.0.0" | "::" => vec![Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()],
        host => (host, 0).to_socket_addrs()?.map(|address| address.ip()).collect(),
    };
    addresses.sort();
    addresses.dedup();
    Ok(addresses)
}

impl Port {
    /// Port 0 is any that is free on all the addresses.
    pub fn bind(addresses: &[IpAddr], number: u16) -> io::Result<Self> {
        const TRIES: usize = 10;
        let mut port = Self::bind_once(addresses, number);
        for _ in 1..TRIES {
            match &port {
                Err(error) if number == 0 && error.kind() == ErrorKind::AddrInUse => {
                    port = Self::bind_once(addresses, 0)
                }
                _ => break,
            }
        }
        port
    }

    fn bind_once(addresses: &[IpAddr], number: u16) -> io::Result<Self> {
        let mut port = Self { number, listeners: Vec::new() };
        for &address in addresses {
            match listen(SocketAddr::new(address, port.number)) {
                Ok(listener) => {
                    port.number = listener.local_addr()?.port();
                    port.listeners.push(listener);
                }
                // Many containers have no IPv6.
                Err(error)
                    if address.is_ipv6()
                        && !port.listeners.is_empty()
                        && error.kind() != ErrorKind::AddrInUse => {}
                Err(error) => return Err(error),
            }
        }
        Ok(port)
    }

    /// Serves until it is dropped.
    pub(super) async fn serve(self, handler: RequestHandler) {
        futures_util::future::join_all(
            self.listeners.into_iter().map(|listener| accept(listener, handler.clone())),
        )
        .await;
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(true)?;
    }
    // A restart need not wait for old connections to time out. On Windows this would let two servers share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(4096)?;
    TcpListener::from_std(socket.into())
}

async fn accept(listener: TcpListener, handler: RequestHandler) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(converse(stream, handler.clone()))),
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                // Most likely the process is out of file descriptors, which takes time to pass.
                warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn converse(stream: TcpStream, handler: RequestHandler) {
    // The system gives each new file the lowest free number, so nothing needs counting.
    if let Some((number, allowed)) =
        platform::file_number_and_limit(&stream).filter(|_| handler.limits_connections)
    {
        let spare = SPARE_FILES.min(allowed / 2);
        let most = MAX_OPEN_FILES.min(allowed - spare);
        if number >= most + spare / 2 {
            return;
        } else if number >= most {
            return refuse(stream, most).await;
        }
    }
    let _ = stream.set_nodelay(true);
    let _ = SockRef::from(&stream).set_tcp_keepalive(&KEEPALIVE);
    serve_http(stream, move |request| {
        let handler = handler.clone();
        async move {
            if request.method() == Method::CONNECT {
                tunnel::open(handler, request)
            } else {
                handler.route(request).await
            }
        }
    })
    .await;
}

async fn refuse(stream: TcpStream, most: u64) {
    let cause = format!("the server is full: it keeps at most {most} connections and files open");
    warn!("refused a connection: {cause}");
    let answer = (StatusCode::SERVICE_UNAVAILABLE, [(CONNECTION, "close")], Json(json!({ "error": cause })));
    let serve = serve_http(stream, move |_| std::future::ready(answer.clone().into_response()));
    let _ = tokio::time::timeout(REFUSAL_TIMEOUT, serve).await;
}
