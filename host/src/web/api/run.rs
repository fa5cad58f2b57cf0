//! Tells every open page how the event of this server ended, before the server goes.
//!
//! It is pushed, since a tab in the background may not ask for minutes. And it takes a WebSocket, since a browser
//! shares six HTTP connections among all its tabs.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::response::Response;
use hyper::upgrade::OnUpgrade;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::io::AsyncWriteExt;
use tokio::net::tcp::WriteHalf;
use tungstenite::handshake::server::create_response_with_body;
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};

use super::{Error, Result, Site, Worker, events};
use crate::lobby::STOPPING;
use crate::web::http::take_stream;

/// How long a server that stops waits for a page to take the result.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RunEnding {
    Finished,
    Interrupted,
    Failed,
}

#[derive(Serialize)]
struct News<'a> {
    ending: RunEnding,
    /// `None` where the store cannot be read.
    event: Option<&'a RawValue>,
}

/// All the event's games must be stored by now.
pub async fn announce(site: &Arc<Site>, ending: RunEnding) -> anyhow::Result<()> {
    let Some(id) = site.lobby.event.clone() else { return Ok(()) };
    let event = events::final_answer(&Worker::new(Arc::clone(site)), id).await.ok();
    let event = event.as_deref().map(serde_json::from_slice).transpose()?;
    let news = serde_json::to_vec(&News { ending, event })?;
    site.run_ending.send_replace(Some(framed(Frame::message(news, OpCode::Data(Data::Text), true))));
    Ok(())
}

pub async fn follow(State(site): State<Arc<Site>>, mut request: Request) -> Result<Response> {
    if site.lobby.event.is_none() {
        return Err(Error::not_found("this server runs no match, tournament or rating"));
    }
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|error| Error::bad(format!("this address takes a WebSocket: {error}")))?;
    site.sockets.spawn(serve(Arc::clone(&site), hyper::upgrade::on(&mut request)));
    Ok(response)
}

/// Ends when the page hangs up, which it does once it has read all.
async fn serve(site: Arc<Site>, upgrade: OnUpgrade) {
    let Some((mut stream, _)) = take_stream(upgrade).await else { return };
    let ((mut from_page, to_page), mut nowhere) = (stream.split(), tokio::io::sink());
    tokio::select! {
        Err(_) = tell(&site, to_page) => {}
        _ = tokio::io::copy(&mut from_page, &mut nowhere) => {}
        () = async { site.stop.cancelled().await; tokio::time::sleep(PATIENCE).await } => {}
    }
}

async fn tell(site: &Site, mut page: WriteHalf<'_>) -> io::Result<()> {
    let mut ending = site.run_ending.subscribe();
    site.stop.run_until_cancelled(async { ending.wait_for(Option::is_some).await.is_ok() }).await;
    let news = ending.borrow().clone();
    page.write_all(&news.unwrap_or_default()).await?;
    site.stop.cancelled().await;
    let farewell = CloseFrame { code: CloseCode::Away, reason: STOPPING.into() };
    page.write_all(&framed(Frame::close(Some(farewell)))).await?;
    page.shutdown().await
}

fn framed(frame: Frame) -> Bytes {
    let mut bytes = Vec::new();
    frame.format(&mut bytes).expect("a vector takes any write");
    bytes.into()
}
