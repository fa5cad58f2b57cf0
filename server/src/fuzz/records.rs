//! Files of games and of positions.

use arena_games::GameKind;
use arena_results::formats::{Exporter, Format, lines_of_moves, positions};
use arena_results::record::{Record, Scene, Shown};
use arena_results::saved_positions::SavedPositions;

use super::{Parser, in_any_game, start_of};

const FORMAT_1: &str = r#"{"format":1,"id":"a1","event":"e","pair":0,"digests":["a","b"],"game":"tic-tac-toe","options":{},"players":["ada","bo"],"moves":"a1 b2","opening_plies":1,"winner":2,"reason":"timeout","detail":"late","score":null,"board":[[1,0,0],[0,2,0],[0,0,0]],"started_at":"2027-01-05T10:00:00Z","times_ms":[0,3],"info":[null,{"depth":6}],"output":["","x"]}"#;

const FORMAT_2: [&str; 2] = [
    r#"{"format":2,"id":"a1","event":"e","pair":0,"game":"bet","options":{"stake":2},"rules":{"digest":"ab","title":"Bet","sides":["A","B"],"hidden":true,"chance":true},"seed":"1-2","players":["ada","bo"],"moves":"call","opening_plies":0,"winner":1,"reason":"finished","detail":null,"score":[1,0],"payoffs":[1,-1],"board":null,"started_at":"2027-01-05T10:00:00Z","times_ms":[3],"cpu_ms":[2],"info":[{"depth":6}],"scenes":[{"current_turn":1,"view":{"board":[[0,"K"]]},"seat_views":[{"card":1},{"card":2}],"drawing":{"pieces":{"K":{"seat":1}}}},{"current_turn":2,"view":{"score":[1,0]},"drawing":{"picture":[{"shape":"circle","x":1,"y":1,"radius":1}]}}]}"#,
    r#"{"format":2,"id":"a2","event":null,"game":"walk","options":{},"rules":{"digest":"ab","title":"Walk","sides":["Player"],"seats":1,"ranked_by":"score"},"players":["ada"],"moves":"","opening_plies":0,"winner":null,"reason":"timeout","detail":"late","score":null,"payoffs":[-10],"board":null,"started_at":null,"times_ms":[],"info":[],"scenes":[{"current_turn":1,"view":{"score":0}}]}"#,
];

const SGF: [&str; 2] = [
    "(;GM[1]FF[4]CA[UTF-8]SZ[9]KM[6.5]PB[ada]PW[bo\\]]RE[W+R]DT[2027-01-05];B[cc];W[gg]C[hm](;B[];W[tt])(;B[dd]))",
    "(;SZ[19]HA[2]KM[375]RU[Chinese]RE[B+0.5]AB[pd][dp]AW[aa:ab]PL[W];W[qq];B[cc];B[dd])(;SZ[5];B[cc])",
];

const PGN: &str = "[Event \"Cup\"]\n[Date \"2027.01.05\"]\n[Black \"ada\"]\n[White \"bo\"]\n[Result \"64-0\"]\n\n\
                   1. E6 F4 {a comment} 2. E3 F6 3. G5 D6\n4. E7 F5 5. C5 64-0\n";

const TRANSCRIPTS: [&str; 2] = ["f5d6c3 36-28\n# a comment\n1. F5, 2. f6\n", "e6 f4 e3 f6 g5 d6 e7 f5 c5\n"];

const POSITIONS: [&str; 4] = [
    "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X; G8:+18;",
    "4453 -2",
    "D4 pass J9",
    "e5 e4 e2",
];

const SAVED_POSITIONS: &str = r#"{"game":"go","options":{"size":9},"position":"D4","best":"E5","wrong":["A1"],"effort":1}
{"game":"go","options":{"size":9},"position":"D4","wrong":["B1"],"note":"mine"}"#;

pub fn parsers() -> Vec<Parser> {
    vec![
        Parser::new("format-2", &FORMAT_2, |file| imports(Format::Jsonl, file)),
        Parser::new("format-1", &[FORMAT_1], |file| imports(Format::Jsonl, file)),
        Parser::new("sgf", &SGF, |file| imports(Format::Sgf, file)),
        Parser::new("pgn", &[PGN], |file| imports(Format::Pgn, file)),
        Parser::new("transcript", &TRANSCRIPTS, |file| imports(Format::Transcript, file)),
        Parser::new("positions", &POSITIONS, positions),
        Parser::new("openings", &["# mine\nf5 d6\n\nF5F6\n", "4 4 3"], openings),
        Parser::new("saved-positions", &[SAVED_POSITIONS], saved_positions),
    ]
}

fn read(format: Format, file: &[u8]) -> impl Iterator<Item = anyhow::Result<Record>> {
    let entries = format.read(Box::new(file), &start_of(GameKind::default()), None);
    entries.into_iter().flatten().map(|entry| entry.record)
}

fn imports(format: Format, file: &[u8]) -> bool {
    read(format, file).flatten().inspect(check).count() > 0
}

/// It can be shown, and it comes back whole from an export.
pub fn check(record: &Record) {
    if record.rules.is_none() {
        record.replay(|_| {}).expect("it is legal");
    }
    for scene in record.scenes.iter().map(|text| Scene::read(text).unwrap()) {
        scene.clone().for_spectators(Shown::Public).diagram(None);
        record.game.seats().iter().for_each(|&seat| drop(scene.clone().diagram(Some(seat))));
    }
    for format in Format::of(&record.game) {
        let mut file = Vec::new();
        Exporter::new(format, &mut file).unwrap().write(record).unwrap();
        if format == Format::Jsonl {
            let again = read(format, &file).next().unwrap().unwrap();
            assert_eq!(serde_json::json!(again), serde_json::json!(record));
        }
    }
}

fn positions(file: &[u8]) -> bool {
    in_any_game(|start| positions::read(file, start).filter(|(_, read)| read.is_ok()).count() > 0)
}

fn openings(file: &[u8]) -> bool {
    in_any_game(|start| {
        lines_of_moves(file)
            .all(|(_, moves)| moves.is_ok_and(|moves| start.clone().play_text(&moves).is_ok()))
    })
}

fn saved_positions(file: &[u8]) -> bool {
    let Ok(saved) = SavedPositions::read(file) else { return false };
    let text = saved.text().unwrap();
    assert_eq!(SavedPositions::read(text.as_bytes()).unwrap().text().unwrap(), text);
    true
}
