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

use super::hello::{Greeting, agents_room};
use super::listener::take_stream;
use super::tunnel::Secret;
use super::{Site, spectator};
use crate::lobby::{Arrival, STOPPING};
use crate::table::{CloseCode, Departure, Line, Link, Occupant};

/// Long enough for a person to type one into a WebSocket client.
const HELLO_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn upgrade(State(site): State<Arc<Site>>, mut request: Request) -> Response {
    match create_response_with_body(&request, Body::empty) {
        Ok(response) => {
            let query = request.uri().query().unwrap_or_default().to_owned();
            let secret = request.extensions_mut().remove::<Secret>().map(|Secret(secret)| secret);
            site.sockets.spawn(greet(Arc::clone(&site), hyper::upgrade::on(&mut request), query, secret));
            response
        }
        Err(error) => {
            (StatusCode::BAD_REQUEST, format!("this address takes a WebSocket: {error}")).into_response()
        }
    }
}

async fn greet(site: Arc<Site>, upgrade: OnUpgrade, query: String, secret: Option<String>) {
    let Some((stream, read_ahead)) = take_stream(upgrade).await else { return };
    let mut link = Box::new(Link::new(stream, read_ahead, site.sockets.clone()));
    let is_tunnelled = secret.is_some();
    let hello = tokio::time::timeout(HELLO_TIMEOUT, poll_fn(|cx| link.poll_receive(cx)));
    let greeting = match site.stop.run_until_cancelled(hello).await {
        Some(Ok(Ok(message))) => Greeting::read(&message, &query)
            .inspect_err(|fault| {
                let room = agents_room(&message, &query);
                if let Some(table) = room.and_then(|code| site.lobby.directory.borrow().room(&code).cloned())
                {
                    table.note_refusal(fault);
                }
            })
            .map(|greeting| Greeting { token: secret.or(greeting.token), ..greeting }),
        Some(Ok(Err(Departure::Broke(code, fault)))) => return turn_away(link, code, fault),
        Some(Ok(Err(departure))) => return link.see_off(departure),
        Some(Err(_)) => {
            let seconds = HELLO_TIMEOUT.as_secs();
            Err(ErrorCode::BadMessage
                .because(format!("no hello came within {seconds} s; send {{\"client\":\"agent\"}}")))
        }
        None => return link.close(CloseCode::Away, STOPPING),
    };
    match greeting.and_then(|greeting| admitted(&site, greeting, is_tunnelled)) {
        Err(fault) => turn_away(link, CloseCode::Policy, fault),
        Ok(greeting) if greeting.client == ClientKind::Frontend => {
            match spectator::Target::find(&site, greeting).await {
                Ok(target) => spectator::serve(&site, link, target).await,
                Err(fault) => turn_away(link, CloseCode::Policy, fault),
            }
        }
        Ok(Greeting { token: Some(token), profile, destination, games, .. }) => {
            site.lobby.tickets.redeem(
                &token,
                Arrival { link, resumable: profile.resumable, game: destination.wish.game, games },
            );
        }
        Ok(Greeting { resume_key: Some(key), .. }) => site.lobby.resume(key, link).await,
        Ok(Greeting { profile, preferences, games, destination, .. }) => {
            let occupant = Occupant::new(profile, Line::Socket(link), games).with(preferences);
            site.lobby.join(occupant, destination).await;
        }
    }
}

/// An event's server has its processors to keep for the event, and a tunnel leads to one seat and nowhere else.
fn admitted(site: &Site, greeting: Greeting, is_tunnelled: bool) -> Result<Greeting, Fault> {
    let only_watches = greeting.client == ClientKind::Frontend && greeting.agents.is_none() && !is_tunnelled;
    let has_ticket = greeting.client == ClientKind::Agent && greeting.token.is_some();
    if site.lobby.event.is_none() || only_watches || has_ticket {
        Ok(greeting)
    } else {
        Err(ErrorCode::Unauthorized
            .because("this server runs a match or a tournament, and seats only those who have a token"))
    }
}

fn turn_away(link: Box<Link>, code: CloseCode, fault: Fault) {
    warn!(code = %fault.code, "a client was turned away: {}", fault.message);
    link.refuse(code, fault);
}
