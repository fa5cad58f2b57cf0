//! Cheap work never waits behind expensive work, and what waits is bounded.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::support::*;

/// A server with a game of some 450 moves on the largest board, and the route of its replay.
fn with_long_game() -> (Arena, String) {
    let folder = Folder::new();
    folder.output("match random random --game go --option size=19 -n 2 --seed 1");
    let route = format!("/api/games/{}", text(&folder.records()[0]["id"]));
    (Arena::start_in(&folder, ""), route)
}

/// Sends requests on one connection, and reads nothing.
fn ask(arena: &Arena, route: &str, times: usize) -> TcpStream {
    let mut stream = TcpStream::connect(arena.address()).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream
        .write_all(format!("GET {route} HTTP/1.1\r\nHost: localhost\r\n\r\n").repeat(times).as_bytes())
        .unwrap();
    stream
}

fn status(stream: &mut TcpStream) -> u16 {
    let mut start = [0; "HTTP/1.1 200".len()];
    stream.read_exact(&mut start).unwrap();
    str::from_utf8(&start[9..]).unwrap().parse().unwrap()
}

#[test]
fn a_flood_of_long_replays_gets_a_few_threads_of_low_priority_and_then_503() {
    let (arena, route) = with_long_game();
    let short = format!("/api/games/{}", arena.folder.import("", "f5 d6"));
    let mut flood: Vec<_> = (0..200).map(|_| ask(&arena, &route, 1)).collect();
    assert_eq!(arena.get(&short)["moves"], "f5 d6");
    assert_eq!(play_moves(&mut arena.pair(json!({})), "f5")[0]["moves"], "f5");

    #[cfg(target_os = "linux")]
    {
        let threads = std::fs::read_dir(format!("/proc/{}/task", arena.process_id())).unwrap();
        let stats: Vec<_> = threads
            .filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("stat")).ok())
            .collect();
        assert!(stats.len() < 20, "{} threads", stats.len());
        let mut slow = stats.iter().filter(|stat| stat.contains("(api-slow)"));
        assert!(slow.any(|stat| stat.split(' ').nth(18).unwrap().parse::<i32>().unwrap() > 0), "{stats:#?}");
    }

    let mut statuses: Vec<_> = flood.iter_mut().map(status).collect();
    statuses.sort_unstable();
    statuses.dedup();
    assert_eq!(statuses, [200, 503]);
    drop(flood);
    assert_eq!(arena.request("GET", &route, &[]).status, 200);
}

#[test]
fn patience_ends_with_a_client_that_never_reads_its_answers() {
    let (arena, route) = with_long_game();
    // More than the system's buffers take.
    let stream = ask(&arena, &route, 40);
    for _ in 0..3000 {
        if let Some(error) = stream.take_error().unwrap() {
            return assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("the connection is still open");
}

#[test]
fn an_answer_is_compressed_only_for_a_client_that_takes_gzip() {
    let arena = Arena::start("");
    let mut stream = TcpStream::connect(arena.address()).unwrap();
    write!(stream, "GET /api/server HTTP/1.0\r\nHost: localhost\r\nAccept-Encoding: br, gzip\r\n\r\n")
        .unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    let body = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
    let unpacked: Value = serde_json::from_reader(flate2::read::GzDecoder::new(&answer[body..])).unwrap();
    assert_eq!(unpacked, arena.get("/api/server"));
}

/// Rooms in which the computer is to move, and thinks for as long as it may. There are more than it has threads.
fn slow_rooms(arena: &Arena) -> Vec<Client> {
    let rooms = 20 + std::thread::available_parallelism().unwrap().get();
    let hello = json!({"game": "go", "opponent": "max:time=5s", "seat": 2, "protocol": 1, "games": 1});
    (0..rooms).map(|_| arena.agent(hello.clone())).collect()
}

#[test]
fn a_whole_easy_game_ends_before_the_slow_rooms_have_had_one_move_each() {
    let arena = Arena::start("");
    let _slow = slow_rooms(&arena);
    assert_eq!(arena.agent(json!({"game": "ttt", "opponent": "easy"})).play_game()["reason"], "finished");
    let rooms = arena.get("/api/rooms?game=go&limit=200");
    assert!(list(&rooms["rooms"]).iter().any(|room| room["moves"] == ""));
}

#[test]
fn a_built_in_agent_does_not_lose_on_time_while_it_waits_for_a_thread() {
    let arena = Arena::start("--move-time 8s");
    for mut agent in slow_rooms(&arena) {
        assert_eq!(agent.next_game()["moves"], "");
        assert_ne!(agent.expect("state")["moves"], "");
    }
}
