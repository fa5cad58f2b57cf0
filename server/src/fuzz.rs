//! Feeds each of our parsers seeded mutations of good input. None may panic, and a game that one accepts must be
//! legal, and survive an export. `ARENA_MUTATIONS` sets how many each gets.

use std::io::{Cursor, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use arena_agents::{BuiltIn, parse_duration, parse_option};
use arena_games::{AnyGame, GameKind, Options};
use arena_host::referee::request::Request;
use arena_host::rules::{Reply, native};
use arena_host::web::{Access, CheckedHello, proxy_user_name};
use arena_results::formats::{Exporter, Format, positions};
use arena_results::time_control::GameClock;
use axum::http::header::PROXY_AUTHORIZATION;
use axum::http::{HeaderMap, HeaderValue};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tokio::sync::{mpsc, oneshot};

use crate::collect;
use crate::runner::gtp;
use crate::runner::tournament::TournamentFile;

/// What parsers tend to trip over.
#[rustfmt::skip]
const SPLINTERS: [&str; 40] = [
    "0", "-1", "1.5", "1e999", "255", "256", "4294967296", "18446744073709551616", "NaN", "null", "true", "\"", "\\",
    "[", "]", "{", "}", "(", ")", ";", ",", ":", "=", "+", "#", "%", " ", "\t", "\n", "\r", "\0", "é", "İ", "碁",
    "\u{feff}", "\u{a0}", "pass", "[tt]", "[aa:zz]", "9999999999h",
];

fn mutated(seeds: &[&[u8]], rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut bytes = seeds.choose(rng).unwrap().to_vec();
    for _ in 0..1 << rng.random_range(0..3) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + [0, 1, 1, 2, 8, 1000].choose(rng).unwrap());
        let donor = seeds.choose(rng).unwrap();
        let graft = match rng.random_range(0..6) {
            0 => Vec::new(),
            1 => vec![rng.random()],
            2 => bytes[start..end].repeat(rng.random_range(2..200)),
            3 => donor
                .iter()
                .skip(rng.random_range(0..donor.len()))
                .take(rng.random_range(1..20))
                .copied()
                .collect(),
            _ => SPLINTERS.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, graft);
        bytes.truncate(1 << 17);
    }
    bytes
}

/// `accepts` must hold of every seed, and of some mutations but not all, or they would not reach far.
fn fuzz(seeds: &[impl AsRef<[u8]>], accepts: impl Fn(&[u8]) -> bool) {
    let seeds: Vec<_> = seeds.iter().map(AsRef::as_ref).collect();
    let mutations = std::env::var("ARENA_MUTATIONS").map_or(1000, |number| number.parse().unwrap());
    seeds.iter().for_each(|seed| assert!(accepts(seed), "{} is refused", seed.escape_ascii()));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let accepted = std::iter::repeat_with(|| mutated(&seeds, &mut rng)).take(mutations).filter(|input| {
        catch_unwind(AssertUnwindSafe(|| accepts(input)))
            .unwrap_or_else(|_| panic!("on {}", input.escape_ascii()))
    });
    assert!((1..mutations).contains(&accepted.count()));
}

fn fuzz_text(seeds: &[&str], accepts: impl Fn(&str) -> bool) {
    fuzz(seeds, |bytes| accepts(&String::from_utf8_lossy(bytes)));
}

fn starts() -> impl Iterator<Item = AnyGame> {
    GameKind::ALL.iter().map(|&kind| AnyGame::new(kind, &Options::new()).unwrap())
}

/// Whether it holds for any game. All are tried.
fn in_any_game(holds: impl FnMut(&AnyGame) -> bool) -> bool {
    starts().filter(holds).count() > 0
}

fn imports(format: Format, file: &[u8]) -> bool {
    let start = AnyGame::new(GameKind::default(), &Options::new()).unwrap();
    let records =
        format.read(Box::new(file), &start, None).into_iter().flatten().filter_map(|entry| entry.record.ok());
    let checked = records.inspect(|record| {
        record.replay(|_| {}).expect("an imported game is legal");
        for format in Format::of(&record.game) {
            let mut file = Vec::new();
            Exporter::new(format, &mut file).unwrap().write(record).unwrap();
            if format == Format::Jsonl {
                let again =
                    format.read(Box::new(&file[..]), &start, None).unwrap().next().unwrap().record.unwrap();
                assert_eq!(serde_json::json!(again), serde_json::json!(record));
            }
        }
    });
    checked.count() > 0
}

#[test]
fn requests() {
    let seeds = [
        r#"{"action":"move","x":5,"y":4,"column":3,"turn_id":7,"info":{"eval":0.5,"values":{"f5":1}}}"#,
        r#"{"action":"resign","turn_id":7}"#,
        r#"{"action":"chat","text":"good game"}"#,
    ];
    fuzz(&seeds, |message| {
        in_any_game(|start| match Request::read(message) {
            Request::Answer(answer) => answer
                .play
                .is_ok_and(|(action, _)| matches!(native(start.clone()).play(&action), Reply::Next(_))),
            _ => true,
        })
    });
}

#[test]
fn hellos() {
    let seeds = [
        r#"{"client":"agent","name":"ada","game":"go","options":{"size":9,"komi":6.5,"handicap":2},"games":2}?"#,
        r#"{"client":"frontend","agents":["easy","mcts"],"room":"Lab-1","opening":"f5 d6","seat":1}?protocol=1"#,
        r#"{"client":"agent"}?game=go&size=13&komi=7.5&opening=D4%20K10&name=1"#,
    ];
    let usual = native(starts().next().unwrap());
    fuzz_text(&seeds, |text| {
        let (hello, query) = text.split_once('?').unwrap_or((text, ""));
        CheckedHello::read(hello.as_bytes(), query, &usual.game())
            .is_ok_and(|hello| hello.destination.game_request.start(&usual).is_ok())
    });
}

#[test]
fn hosts_and_origins() {
    let access = Access { loopback_only: true, allowed: vec!["https://example.org:8443".parse().unwrap()] };
    fuzz(&["localhost:8080|http://localhost:8080", "[::1]|https://example.org:8443"], |text| {
        let values = text.split(|&byte| byte == b'|').flat_map(HeaderValue::from_bytes);
        let headers: HeaderMap =
            ["host", "origin"].map(|name| name.parse().unwrap()).into_iter().zip(values).collect();
        access.check(&headers, false).is_ok()
    });
}

#[test]
fn proxy_credentials() {
    fuzz(&["Basic c2VjcmV0Og==", "basic  c2VjcmV0OnBhc3N3b3Jk"], |text| {
        let header = HeaderValue::from_bytes(text).map(|value| (PROXY_AUTHORIZATION, value));
        proxy_user_name(&header.into_iter().collect()).is_some()
    });
}

#[test]
fn gtp_responses() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let seeds = ["=== A banner ===\n= D3\nmore\n\n= 2\n\n", "? unknown\r\n\r\n=\r\n\r\n"];
    fuzz(&seeds, |stdout| {
        let ((awaited, waiting), (asker, mut response)) = (mpsc::channel(1), oneshot::channel());
        awaited.try_send(asker).unwrap();
        runtime.block_on(gtp::listen(stdout, Default::default(), waiting));
        response.try_recv().is_ok()
    });
}

#[test]
fn jsonl() {
    let seed = r#"{"format":1,"id":"a1","event":"e","pair":0,"digests":["a","b"],"game":"tic-tac-toe","options":{},"players":["ada","bo"],"moves":"a1 b2","opening_plies":1,"winner":2,"reason":"timeout","detail":"late","score":null,"board":[[1,0,0],[0,2,0],[0,0,0]],"started_at":"2027-01-05T10:00:00Z","times_ms":[0,3],"info":[null,{"depth":6}],"output":["","x"]}"#;
    fuzz(&[seed], |file| imports(Format::Jsonl, file));
}

#[test]
fn sgf() {
    let seeds = [
        "(;GM[1]FF[4]CA[UTF-8]SZ[9]KM[6.5]PB[ada]PW[bo\\]]RE[W+R]DT[2027-01-05];B[cc];W[gg]C[hm](;B[];W[tt])(;B[dd]))",
        "(;SZ[19]HA[2]KM[375]RU[Chinese]RE[B+0.5]AB[pd][dp]AW[aa:ab]PL[W];W[qq];B[cc];B[dd])(;SZ[5];B[cc])",
    ];
    fuzz(&seeds, |file| imports(Format::Sgf, file));
}

#[test]
fn pgn() {
    let seed = "[Event \"Cup\"]\n[Date \"2027.01.05\"]\n[Black \"ada\"]\n[White \"bo\"]\n[Result \"64-0\"]\n\n\
                1. E6 F4 {a comment} 2. E3 F6 3. G5 D6\n4. E7 F5 5. C5 64-0\n";
    fuzz(&[seed], |file| imports(Format::Pgn, file));
}

#[test]
fn transcripts() {
    fuzz(&["f5d6c3 36-28\n# a comment\n1. F5, 2. f6\n", "e6 f4 e3 f6 g5 d6 e7 f5 c5\n"], |file| {
        imports(Format::Transcript, file)
    });
}

#[test]
fn positions() {
    let seeds = [
        "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X; G8:+18;",
        "4453 -2",
        "D4 pass J9",
        "e5 e4 e2",
    ];
    fuzz(&seeds, |file| {
        in_any_game(|start| positions::read(file, start).filter(|(_, read)| read.is_ok()).count() > 0)
    });
}

#[test]
fn flags() {
    fuzz_text(&["1m+1s", "250ms", "0.5", "1h 2m"], |text| {
        parse_duration(text).is_ok() | text.parse::<GameClock>().is_ok()
    });
    fuzz_text(&["size=13", "komi=-0.5", "handicap=9"], |text| {
        let options = Options::from_iter(parse_option(text));
        !options.is_empty()
            && GameKind::ALL.iter().filter(|&&kind| AnyGame::new(kind, &options).is_ok()).count() > 0
    });
    fuzz_text(&["minimax:depth=3,eval=discs", "max:time=100ms,nodes=5", "level3:random=10"], |name| {
        in_any_game(|start| BuiltIn::new(start.kind(), name, 0).is_ok())
    });
}

#[test]
fn agent_folders() {
    let file =
        "# My agent\ncommand = \"stdio:./bot --book 'a b'\"\nsetup = [\"cc\", \"-o\", \"bot\", \"bot.c\"]\n";
    let folder = tempfile::tempdir().unwrap();
    fuzz(&[file], |file| {
        std::fs::write(folder.path().join("arena.toml"), file).unwrap();
        crate::runner::read_agent_folder(folder.path()).is_ok()
    });
}

#[test]
fn tournament_files_and_rosters() {
    let file = "game = \"go\"\noptions = { size = 9 }\nformat = \"panel\"\ngames = 20\nroster = \"teams.csv\"\n\
                [defaults]\nmove_time = \"5s\"\nmemory = \"2GiB\"\n\
                [[agents]]\nname = \"own\"\ncommand = [\"python\", \"a b.py\"]\nenv = { DEPTH = \"6\" }\n\
                [[agents]]\nname = \"staff\"\nbuiltin = \"level4\"\npanel = true\n";
    let roster =
        "Class of 2027\nName;Command;Move Time;clock;remote\nada;\"python 'a.py'\";2s;1m+1s;\nbo;;;;yes\n";
    let folder = tempfile::tempdir().unwrap();
    let reads = |file: &[u8], roster: &[u8]| {
        std::fs::write(folder.path().join("class.toml"), file).unwrap();
        std::fs::write(folder.path().join("teams.csv"), roster).unwrap();
        TournamentFile::read(&folder.path().join("class.toml")).is_ok()
    };
    fuzz(&[file], |file| reads(file, roster.as_bytes()));
    fuzz(&[roster], |roster| reads(file.as_bytes(), roster));
}

#[test]
fn league_files() {
    let top = "roster = \"teams.csv\"\n[[agents]]\nname = \"easy\"\nbuiltin = \"easy\"\npanel = true\n\
               [defaults]\nsandbox = true\ncpus = 1\nprocesses = 8\ndisk = \"1MiB\"\ntotal_memory = \"1GiB\"\n[league]\n";
    let keys = [
        "deadline = 2027-03-01T23:59:00Z\nuploads_per_day = 10\nupload_size = \"100MiB\"\nteam_disk = \"1.5 GB\"\n",
        "deadline = \"2027-03-01 23:59+01:00\"\nsetup_network = true\npseudonyms = false\nmargin = 2.5\nmax_games = 40\n",
    ];
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("teams.csv"), "name\nada\n").unwrap();
    fuzz(&keys, |keys| {
        std::fs::write(folder.path().join("class.toml"), [top.as_bytes(), keys].concat()).unwrap();
        TournamentFile::read_league(&folder.path().join("class.toml")).is_ok()
    });
}

#[test]
fn uploads() {
    const MAX_BYTES: u64 = 4096;
    let files =
        [("top/arena.toml", "command = \"stdio:python a/b.py\"\n"), ("top/a/b.py", "print(input())\n")];
    let (mut zip, mut tar) = (zip::ZipWriter::new(Cursor::new(Vec::new())), tar::Builder::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    let (zip, tar) = (zip.finish().unwrap().into_inner(), tar.into_inner().unwrap());
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(&tar).unwrap();
    fuzz(&[zip, tar, packed.finish().unwrap()], |archive| {
        let folder = tempfile::tempdir().unwrap();
        let (from, to) = (folder.path().join("archive"), folder.path().join("files"));
        std::fs::write(&from, archive).unwrap();
        std::fs::create_dir(&to).unwrap();
        let is_unpacked = collect::unpack_archive(&from, &to, MAX_BYTES).is_ok();
        assert_eq!(folder.path().read_dir().unwrap().count(), 2, "it has written outside its folder");
        is_unpacked && collect::commands(&to).is_ok()
    });
}
