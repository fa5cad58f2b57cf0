//! What clients and engines send.

use arena_games::GameKind;
use arena_host::referee::request::Request;
use arena_host::rules::{Reply, native};
use arena_host::web::{Access, CheckedHello, proxy_user_name};
use axum::http::header::PROXY_AUTHORIZATION;
use axum::http::{HeaderMap, HeaderValue};
use tokio::sync::{mpsc, oneshot};

use super::{Parser, in_any_game, start_of};
use crate::runner::gtp;

const REQUESTS: [&str; 4] = [
    r#"{"action":"move","x":5,"y":4,"column":3,"turn_id":7,"info":{"eval":0.5,"values":{"f5":1}}}"#,
    r#"{"action":"resign","turn_id":7}"#,
    r#"{"action":"chat","text":"good game"}"#,
    r#"{"action":"telemetry","data":{"visited":["1,2"]}}"#,
];

/// Each is a message, a `?`, and the query of its address.
const HELLOS: [&str; 3] = [
    r#"{"client":"agent","name":"ada","game":"go","options":{"size":9,"komi":6.5,"handicap":2},"games":2}?"#,
    r#"{"client":"frontend","agents":["easy","mcts"],"room":"Lab-1","opening":"f5 d6","seat":1}?protocol=1"#,
    r#"{"client":"agent"}?game=go&size=13&komi=7.5&opening=D4%20K10&name=1"#,
];

pub fn parsers() -> Vec<Parser> {
    vec![
        Parser::new("request", &REQUESTS, request),
        Parser::new("hello", &HELLOS, hello),
        Parser::new(
            "origin",
            &["localhost:8080|http://localhost:8080", "[::1]|https://example.org:8443"],
            host_and_origin,
        ),
        Parser::new("proxy-user", &["Basic c2VjcmV0Og==", "basic  c2VjcmV0OnBhc3N3b3Jk"], proxy_user),
        Parser::new(
            "gtp",
            &["=== A banner ===\n= D3\nmore\n\n= 2\n\n", "? unknown\r\n\r\n=\r\n\r\n"],
            gtp_response,
        ),
    ]
}

fn request(message: &[u8]) -> bool {
    in_any_game(|start| match Request::read(message) {
        Request::Answer(answer) => {
            answer.play.is_ok_and(|(action, _)| matches!(native(start.clone()).play(&action), Reply::Next(_)))
        }
        _ => true,
    })
}

fn hello(text: &[u8]) -> bool {
    let (text, usual) = (String::from_utf8_lossy(text), native(start_of(GameKind::default())));
    let (hello, query) = text.split_once('?').unwrap_or((&text, ""));
    CheckedHello::read(hello.as_bytes(), query, &usual.game())
        .is_ok_and(|hello| hello.destination.game_request.start(&usual).is_ok())
}

fn host_and_origin(text: &[u8]) -> bool {
    let access = Access { loopback_only: true, allowed: vec!["https://example.org:8443".parse().unwrap()] };
    let values = text.split(|&byte| byte == b'|').flat_map(HeaderValue::from_bytes);
    let headers: HeaderMap =
        ["host", "origin"].map(|name| name.parse().unwrap()).into_iter().zip(values).collect();
    access.check(&headers, false).is_ok()
}

fn proxy_user(text: &[u8]) -> bool {
    let header = HeaderValue::from_bytes(text).map(|value| (PROXY_AUTHORIZATION, value));
    proxy_user_name(&header.into_iter().collect()).is_some()
}

fn gtp_response(stdout: &[u8]) -> bool {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let ((awaited, waiting), (asker, mut response)) = (mpsc::channel(1), oneshot::channel());
    awaited.try_send(asker).unwrap();
    runtime.block_on(gtp::listen(stdout, Default::default(), waiting));
    response.try_recv().is_ok()
}
