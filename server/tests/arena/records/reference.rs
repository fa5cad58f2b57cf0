//! Real records, from the folder that `ARENA_REFERENCE_DATA` names.

use std::collections::HashMap;
use std::fs::read_to_string;

use super::*;

fn reference(name: &str) -> Option<String> {
    let folder = std::env::var("ARENA_REFERENCE_DATA")
        .inspect_err(|_| eprintln!("skipped: ARENA_REFERENCE_DATA is not set"));
    Some(format!("{}/{name}", std::path::absolute(folder.ok()?).unwrap().display()))
}

fn rows(path: &str) -> Vec<HashMap<String, String>> {
    let table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(path).unwrap();
    table.into_deserialize().map(Result::unwrap).collect()
}

#[test]
fn go_records_have_the_stones_and_area_of_their_index() {
    let Some(data) = reference("go") else { return };
    let index = rows(&format!("{data}/INDEX.tsv"));
    assert!(!index.is_empty());
    for row in index {
        let folder = Folder::new();
        assert_eq!(counts(&folder.import_path(&format!("{data}/{}", row["file"]), &[])), [1, 0, 0]);
        let game = folder.only_game();
        let [black, white, komi] =
            [&game["score"][0], &game["score"][1], &game["options"]["komi"]].map(|n| n.as_f64().unwrap());
        let moves = game["moves"].as_str().unwrap().split(' ').count();
        assert_eq!(
            [stones(&game, 1) as f64, stones(&game, 2) as f64, black - (white - komi), moves as f64],
            ["black_stones", "white_stones", "area_b_minus_w", "mainline_moves"]
                .map(|name| row[name].parse::<f64>().unwrap()),
            "{}",
            row["file"]
        );
        assert_eq!(counts(&folder.import_file("again.sgf", folder.export("sgf"), &[])), [0, 1, 0]);
    }
}

#[test]
fn othello_tournament_games_have_their_scores() {
    let Some(path) = reference("othello/wthor-25.pgn") else { return };
    let (folder, file) = (Folder::new(), read_to_string(&path).unwrap());
    assert_eq!(counts(&folder.import_path(&path, &[])), [25, 0, 0]);
    assert!(folder.records().iter().all(|game| game["reason"] == "finished" && game["detail"].is_null()));
    let results = |pgn: &str| pgn.lines().filter(|line| line.starts_with("[Result")).collect::<String>();
    assert_eq!(results(&folder.export("pgn")), results(&file));
}

#[test]
fn othello_transcripts_have_their_discs() {
    let Some(path) = reference("othello/wthor-250.tsv") else { return };
    let folder = Folder::new();
    assert_eq!(counts(&folder.import_path(&path, &[])), [250, 0, 0]);
    for (game, row) in folder.records().iter().zip(rows(&path)) {
        assert_eq!(
            game["score"],
            json!(["black_discs", "white_discs"].map(|name| row[name].parse::<u8>().unwrap()))
        );
    }
}

#[test]
fn connect_four_column_strings_come_back_without_their_scores() {
    let Some(path) = reference("connect-four/Test_L2_R1.txt") else { return };
    let (folder, file) = (Folder::new(), read_to_string(&path).unwrap());
    folder.import_path(&path, &["--game", "connect4"]);
    let exported = folder.run("export --format transcript --game connect4").stdout;
    assert!(exported.lines().eq(file.lines().map(|line| line.split(' ').next().unwrap())));
}
