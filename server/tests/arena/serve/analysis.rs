//! Analyses that are asked for over HTTP.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Instant;

use crate::support::*;

/// O's first move loses, and X's second gives the win back. Then both overlook c1.
const BLUNDERS: &str = "b2 b1 b3 a1 a3 a2 c3";

fn route(id: &str) -> String {
    format!("/api/games/{id}/analysis")
}

/// The analysis with which a request's stream ends.
fn analyze(arena: &Arena, id: &str) -> Value {
    let reply = arena.request("POST", &route(id), &[]);
    assert_eq!(reply.headers["content-type"], "text/event-stream", "{}", reply.body);
    let last = reply.body.trim_end().rsplit("data:").next().unwrap();
    last.parse::<Value>().unwrap()["analysis"].take()
}

/// A game whose analysis outlasts any test.
fn long_game(arena: &Arena) -> String {
    let rows = [3, 7, 10, 13, 17].into_iter();
    let moves =
        rows.flat_map(|row| "ABCDEFGHJKLMNOPQRST".chars().map(move |column| format!("{column}{row} ")));
    arena.folder.import("--game go --option size=19", &moves.collect::<String>())
}

/// A request that is under way. Dropping it hangs up.
struct Asker(BufReader<TcpStream>);

impl Asker {
    fn ask(arena: &Arena, id: &str) -> Result<Self, u16> {
        let mut stream = TcpStream::connect(arena.address()).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        write!(stream, "POST {} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n", route(id))
            .unwrap();
        let (mut reader, mut line) = (BufReader::new(stream), String::new());
        reader.read_line(&mut line).unwrap();
        let status = line.split(' ').nth(1).unwrap().parse().unwrap();
        if status == 200 { Ok(Self(reader)) } else { Err(status) }
    }

    /// Reads on to an event that has this pattern.
    fn until(&mut self, pattern: Value) -> Value {
        let lines = (&mut self.0).lines().map(Result::unwrap);
        let mut events = lines.filter_map(|line| line.strip_prefix("data:")?.parse::<Value>().ok());
        events.find(|event| has(event, &pattern)).unwrap()
    }
}

#[test]
fn an_analysis_is_made_once_and_stored_as_the_command_would_make_it() {
    let arena = Arena::start("");
    let id = arena.folder.import("--game ttt", BLUNDERS);
    assert_has!(arena.get(&format!("/api/games/{id}")), {"analyzed": false});
    assert_eq!(arena.request("GET", &route(&id), &[]).status, 404);

    let analysis = analyze(&arena, &id);
    let marks: Vec<_> = list(&analysis["moves"]).iter().map(|mv| mv["mark"].clone()).collect();
    assert_eq!(json!(marks), json!([null, "blunder", "blunder", null, "blunder", "blunder", null]));
    assert_has!(analysis["moves"][5], {
        "number": 6, "seat": 2, "move": "a2", "best": "c1", "loss": 1.0,
        "before": {"result": 1.0, "exact": true}, "after": {"result": -1.0, "exact": true},
    });
    assert_has!(arena.get(&format!("/api/games/{id}")), {"analyzed": true});
    assert_eq!(arena.get(&route(&id)), analysis);

    let elsewhere = Folder::new();
    let id = elsewhere.import("--game ttt", BLUNDERS);
    assert_eq!(elsewhere.json_lines(&format!("analyze {id} --json")), [analysis]);
}

#[test]
fn a_deeper_analysis_replaces_a_shallower_one_and_a_later_version_any() {
    let arena = Arena::start("");
    let id = arena.folder.import("--game ttt", BLUNDERS);
    let by_command =
        |effort| arena.folder.json_lines(&format!("analyze {id} --json --effort {effort}")).remove(0);
    assert_has!(by_command(0.5), {"effort": 0.5});
    assert_has!(analyze(&arena, &id), {"effort": 1.0});
    assert_has!(by_command(2.0), {"effort": 2.0});
    assert_has!(by_command(0.5), {"effort": 2.0});
    assert_has!(analyze(&arena, &id), {"effort": 2.0});

    arena.folder.sqlite().execute("UPDATE analyses SET version = 0", []).unwrap();
    assert_has!(arena.get(&route(&id)), {"version": 0});
    assert_has!(by_command(0.5), {"effort": 0.5});
    arena.folder.sqlite().execute("UPDATE analyses SET version = 1000", []).unwrap();
    assert_has!(analyze(&arena, &id), {"version": 1000, "effort": 0.5});
}

#[test]
fn the_queue_is_bounded_and_hanging_up_leaves_it() {
    let arena = Arena::start("");
    let (long, short) = (long_game(&arena), arena.folder.import("--game ttt", BLUNDERS));
    let mut running = Asker::ask(&arena, &long).unwrap();
    assert_has!(running.until(json!({"waiting": false})), {"total": 96});
    let mut waiting: Vec<_> = (1..8).map(|_| Asker::ask(&arena, &long).unwrap()).collect();
    waiting[0].until(json!({"waiting": true, "done": 0}));
    let refusal = arena.request("POST", &route(&short), &[]);
    assert_eq!(refusal.status, 503);
    assert_says!(refusal.body, "8 analyses", "try again");

    drop(waiting);
    let give_up = Instant::now() + TIMEOUT;
    let mut asks =
        std::iter::repeat_with(|| Asker::ask(&arena, &short)).take_while(|_| Instant::now() < give_up);
    let mut next = asks.find_map(Result::ok).unwrap();
    next.until(json!({"waiting": true}));
    drop(running);
    next.until(json!({"analysis": {"id": short}}));
    assert_eq!(arena.request("GET", &route(&long), &[]).status, 404);
}

#[test]
fn games_are_played_and_stored_while_an_analysis_runs_at_the_lowest_priority() {
    let arena = Arena::start("");
    let mut running = Asker::ask(&arena, &long_game(&arena)).unwrap();
    running.until(json!({"waiting": false}));
    let mut ada = arena.agent(json!({"game": "ttt", "opponent": "minimax"}));
    ada.until("state");
    ada.send(json!({"action": "resign"}));
    assert_has!(arena.record(&ada.until("game_over")), {"reason": "resign"});

    #[cfg(target_os = "linux")]
    {
        let threads = std::fs::read_dir(format!("/proc/{}/task", arena.process_id())).unwrap();
        let mut stats =
            threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("stat")).ok());
        let stat = stats.find(|stat| stat.contains("(analysis)")).unwrap();
        assert_eq!(stat.split(' ').nth(18), Some("19"), "its niceness in {stat}");
    }
}

#[test]
fn only_a_welcome_page_may_ask_and_only_for_a_stored_game() {
    let arena = Arena::start("");
    let id = arena.folder.import("--game ttt", BLUNDERS);
    assert_eq!(arena.request("POST", &route(&id), &[("origin", "https://example.org")]).status, 403);
    assert_eq!(arena.request("GET", &route(&id), &[]).status, 404);
    let unknown = arena.request("POST", &route("nonesuch"), &[]);
    assert_eq!(unknown.status, 404);
    assert_says!(unknown.body, "no game");
}

#[test]
fn a_stronger_analysis_replaces_a_weaker_one_within_the_limit() {
    let arena = Arena::start("");
    let id = arena.folder.import("--game ttt", BLUNDERS);
    let depths = arena.get(&format!("/api/games/{id}"))["analysis_depths"].take();
    assert_eq!(
        json!(list(&depths).iter().map(|depth| &depth["effort"]).collect::<Vec<_>>()),
        json!([1.0, 3.0, 10.0])
    );
    for (asked, status, stored) in [
        ("1", 200, 1.0),
        ("10", 200, 10.0),
        ("3", 200, 10.0),
        ("10.1", 400, 10.0),
        ("NaN", 400, 10.0),
        ("0", 400, 10.0),
    ] {
        assert_eq!(
            arena.request("POST", &format!("{}?effort={asked}", route(&id)), &[]).status,
            status,
            "{asked}"
        );
        assert_eq!(arena.get(&route(&id))["effort"], stored, "{asked}");
    }
}
