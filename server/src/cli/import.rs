use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_games::AnyGame;
use arena_results::failure::Code;
use arena_results::formats::{Entry, Format, fingerprint};
use arena_results::record::Record;
use arena_results::store::{Filter, Store};
use clap::Args;
use encoding_rs::Encoding;
use jiff::Timestamp;
use serde::Serialize;

use super::args::{GameArgs, StoreArgs};
use super::stdout::stdout;
use crate::runner::parse_encoding;

/// A commit is kept small, since a server that uses the same store waits for it.
const BATCH_GAMES: usize = 500;
const BATCH_BYTES: usize = 4 << 20;

/// The most errors, and the most warnings, that are shown.
const MAX_NOTES: usize = 1000;
const MAX_NOTE_CHARS: usize = 300;

/// Store the games from jsonl, SGF, Othello PGN or transcript files
///
/// Every move is checked, and a game that is already stored is skipped. For a transcript, --game and --option say which
/// game it is. The other formats contain that information.
#[derive(Args)]
#[command(
    mut_arg("game", super::args::only_native),
    after_help = "Examples:\n  arena import games.jsonl *.sgf\n  arena import --game connect4 columns.txt"
)]
pub struct Import {
    /// The files, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The files' format [default: from each file's extension]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// The files' encoding, such as latin1, gbk or shift_jis [default: UTF-8, or what an SGF game names]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    #[command(flatten)]
    game: GameArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let start = self
            .game
            .native_start("has no transcripts. Its games are imported from jsonl, which needs no --game")?;
        let report = Report { is_quiet: self.json, ..Report::default() };
        let mut importer = Importer {
            store: self.store.open()?,
            batch: Vec::new(),
            bulk: 0,
            digests: HashMap::new(),
            report,
        };
        for path in &self.files {
            let whole_file = Place { path, line: None };
            match self.read(path, &start).map(Iterator::peekable) {
                Ok(mut entries) => {
                    if entries.peek().is_none() {
                        importer.report.warn(whole_file, "it contains no games");
                    }
                    entries.try_for_each(|entry| importer.add(path, entry))?;
                }
                Err(error) => importer.report.refuse(whole_file, &format!("{error:#}")),
            }
        }
        importer.commit()?;

        let Report { imported, duplicates, conflicts, refused, .. } = importer.report;
        let summary = if self.json {
            serde_json::to_string(&importer.report)?
        } else {
            let games = if imported == 1 { "game" } else { "games" };
            let differing = if conflicts > 0 {
                format!(" ({conflicts} of them played differently)")
            } else {
                String::new()
            };
            format!("Imported {imported} {games}; {duplicates} already stored{differing}, {refused} refused.")
        };
        let printed = writeln!(stdout(), "{summary}");
        ensure!(refused == 0, Code::NotImported.because("not everything could be imported"));
        Ok(printed?)
    }

    fn read(&self, path: &Path, start: &AnyGame) -> Result<impl Iterator<Item = Entry>> {
        ensure!(!path.is_dir(), "it is a folder; name the files in it");
        let (file, usual): (Box<dyn Read>, _) = if path == "-" {
            (Box::new(stdin().lock()), Some(Format::default()))
        } else {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            (Box::new(File::open(path)?), Format::with_extension(&extension))
        };
        let format =
            self.format.or(usual).context("its extension is not that of a known format; use --format")?;
        format.read(file, start, self.encoding)
    }
}

#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a Path,
    line: Option<usize>,
}

/// Stores games in batches.
struct Importer<'a> {
    store: Store,
    batch: Vec<(Place<'a>, Record)>,
    bulk: usize,
    /// Of the rules of each event of a loaded game.
    digests: HashMap<String, String>,
    report: Report,
}

impl<'a> Importer<'a> {
    fn add(&mut self, path: &'a Path, Entry { line, record, warnings }: Entry) -> Result<()> {
        let place = Place { path, line: Some(line) };
        warnings.iter().for_each(|warning| self.report.warn(place, warning));
        match record.and_then(|record| self.with_its_events_rules(record)) {
            Ok(record) => {
                self.bulk += record.bulk();
                self.batch.push((place, record));
            }
            Err(error) => self.report.refuse(place, &format!("{error:#}")),
        }
        if self.batch.len() >= BATCH_GAMES || self.bulk >= BATCH_BYTES {
            self.commit()?;
        }
        Ok(())
    }

    /// A shard may have been played after the game's file had changed.
    fn with_its_events_rules(&mut self, record: Record) -> Result<Record> {
        let Some((event, label)) = record.event.as_ref().zip(record.rules.as_ref()) else {
            return Ok(record);
        };
        if !self.digests.contains_key(event) {
            let stored = self.store.newest_first(Filter::of_event(event), Some(1)).next().transpose()?;
            let first = stored.and_then(|(_, stored)| stored.rules).unwrap_or_else(|| label.clone());
            self.digests.insert(event.clone(), first.digest.clone());
        }
        ensure!(
            self.digests[event] == label.digest,
            "it was played with other rules than the other games of event {event}"
        );
        Ok(record)
    }

    fn commit(&mut self) -> Result<()> {
        let were_new = self.store.insert(self.batch.iter().map(|(_, record)| record));
        let were_new =
            were_new.with_context(|| format!("cannot store more after {} games", self.report.imported))?;
        self.bulk = 0;
        for ((place, record), was_new) in std::mem::take(&mut self.batch).into_iter().zip(were_new) {
            if was_new {
                self.report.imported += 1;
            } else {
                self.merge(place, &record)?;
            }
        }
        Ok(())
    }

    /// Deals with a game whose id is taken. Two shards may both have played one game of an event. The one that started
    /// first then counts, so that the order of the files decides nothing.
    fn merge(&mut self, place: Place, record: &Record) -> Result<()> {
        let stored = self
            .store
            .game(&record.id)?
            .with_context(|| format!("game {} is no longer in the database", record.id))?;
        let is_played_twice =
            place_in_event(record).is_some() && place_in_event(record) == place_in_event(&stored);
        if !is_played_twice && fingerprint(record) != fingerprint(&stored) {
            self.report.refuse(place, &format!("a different game is stored under the id {}", record.id));
            return Ok(());
        }
        self.report.duplicates += 1;
        if !is_played_twice {
            return Ok(());
        }
        let course = |record: &Record| (fingerprint(record), record.reason.to_string());
        let order = |record: &Record| (record.started_at.unwrap_or(Timestamp::MAX), course(record));
        let is_earlier = order(record) < order(&stored);
        if is_earlier {
            self.store.replace(record)?;
        }
        // Whichever copy has the decision, it holds for both.
        if record.void != stored.void {
            self.store.void(std::slice::from_ref(&record.id))?;
        }
        if course(record) != course(&stored) {
            self.report.conflicts += 1;
            let (id, here, there) = (&record.id, record.result_text(), stored.result_text());
            let outcome = if is_earlier {
                "This one started first, so it replaces the stored one"
            } else {
                "The stored one started first, so it stays"
            };
            self.report.warn(
                place,
                &format!("game {id} was played twice: {here} here, and {there} in the database. {outcome}"),
            );
        }
        Ok(())
    }
}

fn place_in_event(record: &Record) -> Option<impl PartialEq> {
    record.pair.map(|pair| (record.event.clone(), pair, record.players.clone(), record.digests.clone()))
}

#[derive(Default, Serialize)]
struct Report {
    imported: usize,
    duplicates: usize,
    /// Those of the duplicates that went differently from the stored game.
    conflicts: usize,
    /// Games, and files that could not be read at all.
    refused: usize,
    errors: Vec<Note>,
    warnings: Vec<Note>,
    #[serde(skip)]
    is_quiet: bool,
}

#[derive(Serialize)]
struct Note {
    file: String,
    line: Option<usize>,
    message: String,
}

impl Report {
    fn refuse(&mut self, place: Place, message: &str) {
        self.refused += 1;
        note(&mut self.errors, "error", place, message, self.is_quiet);
    }

    fn warn(&mut self, place: Place, message: &str) {
        note(&mut self.warnings, "warning", place, message, self.is_quiet);
    }
}

fn note(notes: &mut Vec<Note>, kind: &str, Place { path, line }: Place, message: &str, is_quiet: bool) {
    if notes.len() == MAX_NOTES {
        return;
    }
    // Both may quote a stranger's text, which must not reach a terminal as commands.
    let printable = |text: &str| text.replace(char::is_control, "\u{fffd}");
    let file = printable(&path.to_string_lossy());
    let message = printable(&arena_results::report::clipped(message, MAX_NOTE_CHARS));
    if !is_quiet {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let more = if notes.len() + 1 == MAX_NOTES {
            format!("\nFurther {kind}s are not shown.")
        } else {
            String::new()
        };
        note!("{kind}: {file}{line}: {message}{more}");
    }
    notes.push(Note { file, line, message });
}
