//! Who may connect, and where the server listens. Other hosts appear only in headers.

use std::net::{Ipv6Addr, TcpListener};

use crate::support::*;

/// Whether a request with these headers is let in, on which the WebSocket and the API must agree.
#[track_caller]
fn admits(arena: &Arena, host: &str, origin: Option<&str>) -> bool {
    let headers: Vec<_> =
        [("host", host)].into_iter().chain(origin.map(|origin| ("origin", origin))).collect();
    let socket = Client::connect(arena.address(), "/", &headers).err().unwrap_or(200);
    assert_eq!(arena.request("GET", "/api/games", &headers).status, socket);
    assert!([200, 403].contains(&socket));
    socket == 200
}

#[test]
fn a_page_is_let_in_only_from_the_requests_own_host() {
    let arena = Arena::start("");
    for (origin, is_admitted) in [
        (None, true),
        (Some("http://localhost:8080"), true),
        (Some("https://LOCALHOST"), true),
        (Some("http://other.example"), false),
        (Some("http://localhost.other.example"), false),
        (Some("null"), false),
        (Some(""), false),
    ] {
        assert_eq!(admits(&arena, "localhost:8765", origin), is_admitted, "from {origin:?}");
    }
}

#[test]
fn a_server_on_loopback_answers_only_to_loopback_names() {
    let arena = Arena::start("");
    for host in ["localhost", "LocalHost:1", "127.0.0.1:8765", "[::1]:8765", "arena.localhost"] {
        assert!(admits(&arena, host, None), "as {host}");
    }
    for host in ["other.example", "localhost.other.example", "127.0.0.1.other.example", "192.0.2.1"] {
        assert!(
            !admits(&arena, host, None) && !admits(&arena, host, Some(&format!("http://{host}"))),
            "as {host}"
        );
    }
}

#[test]
fn a_server_that_is_opened_answers_to_any_name_but_not_to_any_page() {
    let arena = Arena::start("--host 0.0.0.0");
    assert!(admits(&arena, "lab.example:8765", Some("http://lab.example:8080")));
    assert!(!admits(&arena, "lab.example:8765", Some("http://other.example")));
}

#[test]
fn allow_origin_lets_pages_and_their_host_names_in() {
    let arena =
        Arena::start("--allow-origin https://course.example --allow-origin null --allow-origin lab.example");
    for (origin, is_admitted) in [
        ("https://course.example", true),
        ("http://course.example", false),
        ("https://course.example:8443", false),
        ("null", true),
        ("http://lab.example:3000", true),
        ("https://other.example", false),
    ] {
        assert_eq!(admits(&arena, "localhost", Some(origin)), is_admitted, "from {origin}");
    }
    assert!(admits(&arena, "course.example", None));
    let reply = arena.request("GET", "/api/games", &[("origin", "https://course.example")]);
    assert_eq!(reply.headers["access-control-allow-origin"], "https://course.example");
}

#[test]
fn a_refusal_names_the_flag_that_would_help() {
    let arena = Arena::start("");
    assert_says!(arena.request("GET", "/", &[("origin", "null")]).body, "--allow-origin");
    assert_says!(arena.request("GET", "/", &[("host", "lab.example")]).body, "--host");
    assert_says!(arena.log.line("lab.example"), "refused");
}

#[test]
fn loopback_takes_in_ipv6() {
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_err() {
        return eprintln!("skipped: this machine has no IPv6");
    }
    for flags in ["", "--host ::1"] {
        let arena = Arena::start(flags);
        let client = Client::connect((Ipv6Addr::LOCALHOST, arena.port).into(), "/", &[]).unwrap();
        assert_eq!(client.join(json!({})).setup["player_id"], 1);
    }
}

#[test]
fn a_busy_port_is_an_error_that_leaves_no_store() {
    let (arena, folder) = (Arena::start(""), Folder::new());
    let complaint = folder.failure(&format!("serve --port {} --viewer-port 0", arena.port), 1);
    assert_says!(complaint, arena.port.to_string(), "in use", "--port");
    assert!(folder.files().is_empty());
}

#[test]
fn a_busy_viewer_port_is_only_a_warning() {
    let other = Arena::start("");
    let arena = Arena::start(&format!("--viewer-port {}", other.viewer_port));
    assert_says!(arena.log.line(&format!("port {}", other.viewer_port)), "WARN");
    assert_eq!(arena.viewer_port, arena.port);
    assert_says!(arena.request("GET", "/", &[]).body, "<html");
}

#[test]
fn a_page_on_loopback_may_dial_any_of_its_names() {
    let arena = Arena::start("--host 0.0.0.0");
    for (page, host) in [("127.0.0.1", "localhost"), ("localhost", "127.0.0.1"), ("[::1]", "localhost")] {
        assert!(admits(&arena, host, Some(&format!("http://{page}:5500"))), "from {page} to {host}");
    }
    assert!(!admits(&arena, "lab.example", Some("http://localhost:5500")));
}

#[test]
fn a_client_that_offers_http_2_gets_the_page() {
    let offer =
        [("connection", "Upgrade, HTTP2-Settings"), ("upgrade", "h2c"), ("http2-settings", "AAMAAABk")];
    let arena = Arena::start("");
    let (offering, plain) = (arena.request("GET", "/", &offer), arena.request("GET", "/", &[]));
    assert_eq!((offering.status, offering.body), (200, plain.body));
}
