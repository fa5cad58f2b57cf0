//! `arena import` and `arena export`, run as a user runs them.

mod doubts;
mod files;
mod jsonl;
mod lost_moves;
mod pgn;
mod recorded;
mod reference;
mod sgf;
mod tables;
mod unknown_games;

use crate::support::*;

impl Folder {
    /// One that has imported this file with no error.
    #[track_caller]
    fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        let report = folder.import_file(name, content, &[]);
        assert_eq!(report["refused"], 0, "{report}");
        folder
    }

    fn import_file(&self, name: &str, content: impl AsRef<[u8]>, flags: &[&str]) -> Value {
        self.write(name, content);
        self.import_path(name, flags)
    }

    /// The JSON report, with which the exit status agrees.
    fn import_path(&self, path: &str, flags: &[&str]) -> Value {
        let ran = Outcome::of(self.command("import --json").arg(path).args(flags));
        let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));
        assert_eq!(ran.status, i32::from(report["refused"] != 0), "{report}");
        report
    }

    fn export(&self, format: &str) -> String {
        self.output(&format!("export --format {format}"))
    }

    #[track_caller]
    fn only_game(&self) -> Value {
        let [game] = self.records().try_into().unwrap();
        game
    }
}

/// Imported, duplicates and refused.
fn counts(report: &Value) -> [u64; 3] {
    ["imported", "duplicates", "refused"].map(|name| report[name].as_u64().unwrap())
}

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, cause: &str) {
    let report = Folder::new().import_file(name, content, &[]);
    assert_eq!(counts(&report), [0, 0, 1], "{cause}: {report}");
    assert_says!(report["errors"][0]["message"], cause);
}

/// The one game of a file, and the messages of its warnings.
#[track_caller]
fn read(name: &str, content: impl AsRef<[u8]>) -> (Value, Vec<String>) {
    let folder = Folder::new();
    let report = folder.import_file(name, content, &[]);
    assert_eq!(counts(&report), [1, 0, 0], "{report}");
    let warnings = report["warnings"].as_array().unwrap().iter();
    (folder.only_game(), warnings.map(|note| note["message"].as_str().unwrap().to_owned()).collect())
}

/// The one game of a file that gives one warning, which quotes these words.
#[track_caller]
fn read_with_warning(name: &str, content: impl AsRef<[u8]>, words: &str) -> Value {
    let (game, warnings) = read(name, content);
    assert!(warnings.len() == 1 && warnings[0].contains(words), "{warnings:?} for {words:?}");
    game
}

#[track_caller]
fn read_quietly(name: &str, content: impl AsRef<[u8]>) -> Value {
    let (game, warnings) = read(name, content);
    assert!(warnings.is_empty(), "{warnings:?}");
    game
}

fn stones(game: &Value, seat: u8) -> usize {
    let rows = game["board"].as_array().unwrap();
    rows.iter().flat_map(|row| row.as_array().unwrap()).filter(|&cell| cell == seat).count()
}

/// The shortest game of Othello, in which Black takes all 13 discs.
const WIPE_OUT: &str = "e6 f4 e3 f6 g5 d6 e7 f5 c5";

/// A game with every field set, as `export` writes it.
const RECORD: &str = concat!(
    r#"{"format":1,"id":"g1","event":"cup-1","game":"tic-tac-toe","options":{},"players":["ada","José \"B\""],"#,
    r#""moves":"a1 b1 a2","opening_plies":1,"winner":1,"reason":"timeout","detail":"no answer within 5s","#,
    r#""score":null,"board":[[1,2,0],[1,0,0],[0,0,0]],"started_at":"2027-01-05T10:00:00.123Z","#,
    r#""times_ms":[0,3,40],"info":[null,{"depth":6,"value":0.30000000000000004},null]}"#,
    "\n"
);

fn record_with(changes: Value) -> String {
    let mut record: Value = serde_json::from_str(RECORD).unwrap();
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{record}\n")
}
