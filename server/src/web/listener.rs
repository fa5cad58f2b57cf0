//! Ports, and the HTTP connections that come in on them.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};
use tracing::warn;

/// How long a connection may take over the head of a request, or lie idle between two.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);

const MAX_HEADER_BYTES: usize = 64 * 1024;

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
    pub async fn serve(self, router: Router) {
        futures_util::future::join_all(
            self.listeners.into_iter().map(|listener| accept(listener, router.clone())),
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

async fn accept(listener: TcpListener, router: Router) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(converse(stream, router.clone()))),
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                // Most likely the process is out of file descriptors, which takes time to pass.
                warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

/// A connection that fails is its client's concern alone.
async fn converse(stream: TcpStream, router: Router) {
    let _ = stream.set_nodelay(true);
    let _ = SockRef::from(&stream).set_tcp_keepalive(&KEEPALIVE);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    let _ =
        http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).with_upgrades().await;
}
