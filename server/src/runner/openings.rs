//! The openings of an event: pair k of every pairing plays the k-th.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use arena_games::AnyGame;
use arena_host::rules::{self, Step};
use arena_results::event::Openings;
use arena_results::formats::{Entry, Format, lines_of_moves};

use super::EventConfig;

const MAX_OPENINGS: usize = 100_000;
const DRAWN_AHEAD: usize = 8;

/// Takes `auto`, `none` or the path of a file from `folder`.
pub fn named_openings(name: &Path, folder: &Path, start: &dyn Step) -> Result<Openings> {
    match name.to_str() {
        Some("auto") => Ok(Openings::Auto),
        Some("none") => Ok(Openings::None),
        _ => read_openings(&folder.join(name), start),
    }
}

/// Reads a file that has the moves of one opening on each line.
fn read_openings(path: &Path, start: &dyn Step) -> Result<Openings> {
    let read = || {
        let (file, mut lines) = (File::open(path)?, Vec::new());
        let written = match start.native() {
            Some(game) => transcript(file, game)?,
            None => Box::new(lines_of_moves(file)),
        };
        for (line, moves) in written {
            ensure!(lines.len() < MAX_OPENINGS, "it may contain up to {MAX_OPENINGS} openings");
            let opening = moves
                .and_then(|moves| start.after_opening(&moves))
                .with_context(|| format!("line {line}"))?;
            lines.push(opening.moves().to_owned());
        }
        ensure!(!lines.is_empty(), "it contains no openings");
        Ok(Openings::File { path: path.to_owned().into(), lines })
    };
    read().with_context(|| format!("cannot use {} for openings", path.display()))
}

/// The same lines in a native game, whose file is a transcript.
fn transcript(file: File, start: &AnyGame) -> Result<Box<dyn Iterator<Item = (usize, Result<String>)> + '_>> {
    let moves = move |entry: Entry| {
        if let Some(doubt) = entry.warnings.first() {
            return Err(anyhow!("{doubt}"));
        }
        let record = entry.record?;
        let is_same = record.game == start.kind() && record.options == *start.options();
        ensure!(is_same, "it is not an opening of {start}");
        Ok(record.moves)
    };
    Ok(Box::new(
        Format::Transcript.read(Box::new(file), start, None)?.map(move |entry| (entry.line, moves(entry))),
    ))
}

/// A file's openings come round again. If a game offers none to draw, each pair plays from its start.
pub fn each(openings: &Openings, start: &Arc<dyn Step>, seed: u64) -> rules::Openings {
    let (start, openings) = (Arc::clone(start), openings.clone());
    // Made ahead on a thread of their own, since the runner's is on the clocks of the games being played.
    let (made, sequence) = std::sync::mpsc::sync_channel(DRAWN_AHEAD);
    let mut from_the_start = std::iter::repeat(Arc::clone(&start)).map(Ok);
    match openings {
        Openings::None => return Box::new(from_the_start),
        Openings::Auto => std::thread::spawn(move || match start.draw_openings(seed) {
            Some(mut drawn) => drawn.all(|opening| made.send(opening).is_ok()),
            None => from_the_start.all(|opening| made.send(opening).is_ok()),
        }),
        Openings::File { lines, .. } => std::thread::spawn(move || {
            lines.iter().cycle().all(|moves| made.send(start.after_opening(moves)).is_ok())
        }),
    };
    Box::new(sequence.into_iter())
}

/// The openings that have been drawn so far, for pairs that are played in any order.
pub struct Drawn {
    start: Arc<dyn Step>,
    kept: Vec<Kept>,
    rest: rules::Openings,
}

enum Kept {
    /// They take less memory, and a native game plays them again at once.
    Moves(String),
    Whole(Arc<dyn Step>),
}

impl Drawn {
    pub fn new(openings: &Openings, config: &EventConfig) -> Self {
        Self {
            start: Arc::clone(&config.start),
            kept: Vec::new(),
            rest: each(openings, &config.start, config.seed),
        }
    }

    pub fn get(&mut self, pair: u32) -> Result<Arc<dyn Step>> {
        for opening in self.rest.by_ref().take((pair as usize + 1).saturating_sub(self.kept.len())) {
            let opening = opening?;
            self.kept.push(match opening.native() {
                Some(_) if opening.plies() > 0 => Kept::Moves(opening.moves().to_owned()),
                _ => Kept::Whole(opening),
            });
        }
        match &self.kept[pair as usize] {
            Kept::Moves(moves) => self.start.after_opening(moves),
            Kept::Whole(opening) => Ok(Arc::clone(opening)),
        }
    }
}
