//! The only way out of a sandbox that has no network: from a port on its own loopback, through a Unix socket, to
//! the agent's seat. The agent never holds its secret, which is added outside.

use std::ffi::OsString;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::path::Path;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::StreamExt;
use futures_util::future::join_all;
use futures_util::stream::unfold;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream, UnixListener, UnixStream};

/// An agent needs one, and a second while it resumes. More would only use up the arena's file descriptors.
const MAX_CONNECTIONS: usize = 4;

/// Outside: listens at `socket`, and returns the task that takes each connection to the arena's port.
pub fn relay_outwards(
    socket: &Path,
    port: u16,
    secret: &str,
) -> io::Result<impl Future<Output = ()> + use<>> {
    let listener = UnixListener::bind(socket).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => io::Error::other(
            "the temporary folder's path is too long for a socket; set TMPDIR to a shorter one",
        ),
        _ => error,
    })?;
    let socket = tempfile::TempPath::try_from_path(socket)?;
    let credentials = BASE64_STANDARD.encode(format!("{secret}:x"));
    let request = format!("CONNECT seat:0 HTTP/1.1\r\nProxy-Authorization: Basic {credentials}\r\n\r\n");
    Ok(async move {
        let _deleted_at_the_end = socket;
        let connections = unfold((), async |()| Some((patiently(|| listener.accept()).await.ok()?.0, ())));
        connections
            .for_each_concurrent(MAX_CONNECTIONS, async |agent| drop(tunnel(agent, port, &request).await))
            .await;
    })
}

/// Waits out a want of file descriptors, since an agent whose connection were dropped for that would get the blame.
async fn patiently<T, F: Future<Output = io::Result<T>>>(attempt: impl Fn() -> F) -> io::Result<T> {
    loop {
        match attempt().await {
            Err(error) if super::is_out_of_resources(&error) => {
                tokio::time::sleep(Duration::from_millis(50)).await
            }
            outcome => return outcome,
        }
    }
}

async fn tunnel(mut agent: UnixStream, port: u16, request: &str) -> io::Result<()> {
    let mut arena = patiently(|| TcpStream::connect((Ipv4Addr::LOCALHOST, port))).await?;
    arena.set_nodelay(true)?;
    arena.write_all(request.as_bytes()).await?;
    let mut answer = Vec::new();
    while !answer.ends_with(b"\r\n\r\n") {
        answer.push(arena.read_u8().await?);
    }
    if answer.starts_with(b"HTTP/1.1 200") {
        copy_bidirectional(&mut agent, &mut arena).await?;
    }
    Ok(())
}

/// Inside: runs the agent, takes its connections to `port` to `socket`, and returns its exit status.
pub fn relay_inwards(socket: &Path, port: u16, argv: &[OsString]) -> io::Result<u8> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?];
        listeners.extend(TcpListener::bind((Ipv6Addr::LOCALHOST, port)).await);
        let serve = async |listener: &TcpListener| {
            let connections = unfold((), async |()| Some((listener.accept().await.ok()?.0, ())));
            let forward = async |mut agent: TcpStream| {
                agent.set_nodelay(true)?;
                copy_bidirectional(&mut agent, &mut UnixStream::connect(socket).await?).await
            };
            connections.for_each_concurrent(None, async |agent| drop(forward(agent).await)).await;
        };
        let (program, arguments) = argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut agent = tokio::process::Command::new(program).args(arguments).spawn()?;
        let mut serving = std::pin::pin!(join_all(listeners.iter().map(serve)));
        let status = tokio::select! {
            status = agent.wait() => status?,
            _ = &mut serving => return Err(io::Error::other("cannot accept the agent's connections")),
        };
        // What it sent as it died is still to be passed on.
        let _ = tokio::time::timeout(Duration::from_millis(20), serving).await;
        Ok(crate::platform::status_to_pass_on(status))
    })
}
