//! What holds for every format.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use arena_games::Illegal;

use super::*;

const PGN: &str = "[Black \"José\"]\n[White \"bo\"]\n\n1. f5 d6\n2. c3\n\n[Black \"bo\"]\n1. f5 f6\n";
const SGF: &str = "(;GM[1]SZ[9]\nPB[José]\n;B[aa]\n;W[bb])\n(;SZ[9];B[cc])\n";

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let jsonl = RECORD.to_owned() + &record_with(json!({"id": "g2"}));
    for (name, text) in [("a.jsonl", &*jsonl), ("a.pgn", PGN), ("a.sgf", SGF), ("a.txt", "f5d6 x\nf5 f6\n")] {
        let clean = Folder::with(name, text).records();
        assert_eq!(clean.len(), 2);
        let marked = format!("\u{feff}{text}");
        for saved in [
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.repeat(2).into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', " \n\n").into_bytes(),
            text.trim_end().into(),
        ] {
            let games = Folder::with(&name.to_uppercase(), &saved).records();
            assert_eq!(games, clean, "{}", String::from_utf8_lossy(&saved));
        }
        let folder = Folder::new();
        folder.import_file(name, encoding_rs::WINDOWS_1252.encode(text).0, &["--encoding", "latin-1"]);
        assert_eq!(folder.records(), clean);
        assert_eq!(counts(&folder.import_file(name, text, &[])), [0, 2, 0]);
    }
}

#[test]
fn each_fault_is_named_with_its_place_and_the_rest_is_kept() {
    let folder = Folder::new();
    folder.write("a.txt", "f5d6\r\n\r\nf5a1\r\nf5f6\r\n");
    folder.write("a.doc", "f5");
    folder.write("a.csv", "id");
    folder.write("empty.pgn", "");
    let ran = folder.run("import missing.sgf a.txt a.doc a.csv . empty.pgn");
    assert_eq!((ran.status, &*ran.stdout), (1, "Imported 2 games; 0 already stored, 5 refused.\n"));
    for (place, cause) in [
        ("error: missing.sgf: ", "os error 2"),
        ("error: a.txt:3: move 2 (a1)", Illegal::NO_FLIP.0),
        ("error: a.doc: ", "--format"),
        ("error: a.csv: ", "CSV"),
        ("error: .: ", "folder"),
        ("warning: empty.pgn: ", "no games"),
    ] {
        assert_says!(ran.stderr.lines().find(|line| line.starts_with(place)), cause);
    }
    assert_eq!(counts(&folder.import_path("a.doc", &["--format", "transcript"])), [1, 0, 0]);
}

#[test]
fn a_file_cannot_write_to_the_terminal() {
    let folder = Folder::new();
    folder.write("a.jsonl", record_with(json!({"reason": format!("\u{1b}[2J\n{}", "x".repeat(9999))})));
    let err = folder.run("import a.jsonl").stderr;
    assert!(!err.contains('\u{1b}') && err.lines().count() == 2 && err.len() < 500, "{err}");
}

#[test]
fn a_line_past_the_limit_is_refused_and_the_next_is_read() {
    let report = Folder::new().import_file("a.txt", "f5".repeat(100_000) + "\r\nf5d6\r\na1", &[]);
    assert_eq!(counts(&report), [1, 0, 2]);
    assert_says!(report["errors"][0]["message"], "64 KiB");
    assert_eq!(report["errors"][1]["line"], 3);
}

#[test]
fn many_games_come_through_a_pipe() {
    let folder = Folder::new();
    let mut import = folder.command("import -").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let file: String = (0..1234).map(|number| RECORD.replace("\"g1\"", &format!("\"g{number}\""))).collect();
    import.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
    assert!(import.wait().unwrap().success());
    assert_eq!(folder.export("jsonl"), file);
}

#[test]
fn export_says_what_it_leaves_out() {
    let folder = Folder::with("a.jsonl", RECORD);
    folder.import_file("a.sgf", "(;SZ[9])", &[]);
    let ran = folder.run("export --format sgf");
    assert_says!(ran.stderr, "warning", "1 of 2", "sgf", "tic-tac-toe");
    assert_eq!(ran.stdout.matches("GM[1]").count(), 1);
    assert!(folder.run("export --format transcript").stderr.contains("no moves"));
    assert_eq!(folder.run("export --format sgf --game ttt").status, 2);
    assert_eq!(folder.run("export --event cup-1").stdout, RECORD);
}

#[test]
fn a_running_server_offers_an_imported_game_for_download() {
    struct Server(Child);

    impl Drop for Server {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    let folder = Folder::new();
    let mut serve = folder.command("serve --port 0 --viewer-port 0");
    let mut server = Server(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.split_once("http://")?.1.to_owned())).unwrap();
    let address = address.split([' ', '/']).next().unwrap();

    folder.import_file("a.sgf", "(;SZ[9];B[aa])", &[]);
    let id = folder.only_game()["id"].as_str().unwrap().to_owned();
    for format in ["jsonl", "csv", "sgf", "transcript"] {
        let (mut socket, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        write!(socket, "GET /api/games/{id}/record?format={format} HTTP/1.0\r\nHost: {address}\r\n\r\n")
            .unwrap();
        socket.read_to_string(&mut answer).unwrap();
        assert_eq!(answer.split_once("\r\n\r\n").unwrap().1, folder.export(format));
    }
}
