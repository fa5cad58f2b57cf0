//! From an HTTP request to a seat or a spectator.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use arena_protocol::{ClientKind, ErrorCode, Fault};
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use tracing::warn;
use tungstenite::handshake::server::create_response_with_body;

use super::hello::{CheckedHello, agents_room};
use super::http::take_stream;
use super::tunnel::Secret;
use super::{Site, spectator};
use crate::connection::{CloseCode, Departure, Socket};
use crate::lobby::{Arrival, STOPPING};
use crate::table::{Occupant, Transport};

/// Long enough for a person to type one into a WebSocket client.
const HELLO_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn upgrade(State(site): State<Arc<Site>>, mut request: Request) -> Response {
    match create_response_with_body(&request, Body::empty) {
        Ok(response) => {
            let query = request.uri().query().unwrap_or_default().to_owned();
            let secret = request.extensions_mut().remove::<Secret>().map(|Secret(secret)| secret);
            site.sockets.spawn(read_hello(
                Arc::clone(&site),
                hyper::upgrade::on(&mut request),
                query,
                secret,
            ));
            response
        }
        Err(error) => {
            (StatusCode::BAD_REQUEST, format!("this address takes a WebSocket: {error}")).into_response()
        }
    }
}

async fn read_hello(site: Arc<Site>, upgrade: OnUpgrade, query: String, secret: Option<String>) {
    let Some((stream, read_ahead)) = take_stream(upgrade).await else { return };
    let mut socket = Box::new(Socket::new(stream, read_ahead, site.sockets.clone()));
    let is_tunnelled = secret.is_some();
    let hello = tokio::time::timeout(HELLO_TIMEOUT, poll_fn(|cx| socket.poll_receive(cx)));
    let hello = match site.stop.run_until_cancelled(hello).await {
        Some(Ok(Ok(message))) => CheckedHello::read(&message, &query, &site.lobby.usual.game())
            .inspect_err(|fault| {
                let room = agents_room(&message, &query);
                if let Some(table) = room.and_then(|code| site.lobby.directory.borrow().room(&code).cloned())
                {
                    table.note_refusal(fault);
                }
            })
            .map(|hello| CheckedHello { token: secret.or(hello.token), ..hello }),
        Some(Ok(Err(Departure::Broke(code, fault)))) => return refuse(socket, code, fault),
        Some(Ok(Err(departure))) => return socket.close_after(departure),
        Some(Err(_)) => {
            let seconds = HELLO_TIMEOUT.as_secs();
            Err(ErrorCode::BadMessage
                .because(format!("no hello came within {seconds} s; send {{\"client\":\"agent\"}}")))
        }
        None => return socket.close(CloseCode::Away, STOPPING),
    };
    match hello.and_then(|hello| admitted(&site, hello, is_tunnelled)) {
        Err(fault) => refuse(socket, CloseCode::Policy, fault),
        Ok(hello) if hello.client == ClientKind::Frontend => {
            match spectator::Target::find(&site, hello).await {
                Ok(target) => spectator::serve(&site, socket, target).await,
                Err(fault) => refuse(socket, CloseCode::Policy, fault),
            }
        }
        Ok(CheckedHello { token: Some(token), profile, destination, games, .. }) => {
            site.lobby.tokens.redeem(
                &token,
                Arrival { socket, resumable: profile.resumable, game: destination.game_request.game, games },
            );
        }
        Ok(CheckedHello { resume_key: Some(key), .. }) => site.lobby.resume(key, socket).await,
        Ok(CheckedHello { profile, preferences, games, mut destination, .. }) => {
            if let Err(fault) = site.lobby.prepare(&mut destination).await {
                return refuse(socket, CloseCode::Policy, fault);
            }
            let occupant = Occupant::new(profile, Transport::Socket(socket), games).with(preferences);
            site.lobby.join(occupant, destination).await;
        }
    }
}

/// An event's server has its processors to keep for the event, and a tunnel leads to one seat and nowhere else.
fn admitted(site: &Site, hello: CheckedHello, is_tunnelled: bool) -> Result<CheckedHello, Fault> {
    if site.pool.is_read_only() {
        return Err(ErrorCode::Unauthorized
            .because("this server is read-only: it shows stored games, and has no rooms"));
    }
    let only_watches = hello.client == ClientKind::Frontend && hello.agents.is_none() && !is_tunnelled;
    let has_token = hello.client == ClientKind::Agent && hello.token.is_some();
    if site.lobby.event.is_none() || only_watches || has_token {
        Ok(hello)
    } else {
        Err(ErrorCode::Unauthorized
            .because("this server runs a match or a tournament, so only agents with a token can play"))
    }
}

fn refuse(socket: Box<Socket>, code: CloseCode, fault: Fault) {
    warn!(code = %fault.code, "a client was refused: {}", fault.message);
    socket.refuse(code, fault);
}
