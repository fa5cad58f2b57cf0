//! The openings of an event: pair k of every pairing plays the k-th.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use arena_games::AnyGame;
use arena_results::event::Openings;
use arena_results::formats::Format;

use crate::rules::{Step, native};

const MAX_OPENINGS: usize = 100_000;
const DRAWN_AHEAD: usize = 8;

/// The starting positions of one pair after another, without end.
pub type Sequence = Box<dyn Iterator<Item = Result<Arc<dyn Step>>>>;

/// Takes `auto`, `none` or the path of a file from `folder`.
pub fn named_openings(name: &Path, folder: &Path, start: &AnyGame) -> Result<Openings> {
    match name.to_str() {
        Some("auto") => Ok(Openings::Auto),
        Some("none") => Ok(Openings::None),
        _ => read_openings(&folder.join(name), start),
    }
}

/// Reads a file of openings, which is a transcript: the moves of one on each line.
fn read_openings(path: &Path, start: &AnyGame) -> Result<Openings> {
    let read = || {
        let mut lines = Vec::new();
        for entry in Format::Transcript.read(File::open(path)?, start, None)? {
            let line = entry.line;
            ensure!(lines.len() < MAX_OPENINGS, "it may contain up to {MAX_OPENINGS} openings");
            if let Some(doubt) = entry.warnings.first() {
                return Err(anyhow!("line {line}: {doubt}"));
            }
            let record = entry.record.with_context(|| format!("line {line}"))?;
            ensure!(
                record.game == start.kind() && record.options == *start.options(),
                "line {line}: it is not an opening of {start}"
            );
            native(start.clone()).after_opening(&record.moves).with_context(|| format!("line {line}"))?;
            lines.push(record.moves);
        }
        ensure!(!lines.is_empty(), "it contains no openings");
        Ok(Openings::File { path: path.to_owned().into(), lines })
    };
    read().with_context(|| format!("cannot use {} for openings", path.display()))
}

/// A file's openings come round again. If a game offers none to draw, each pair plays from its start.
pub fn each(openings: &Openings, start: &Arc<dyn Step>, seed: u64) -> Sequence {
    let start = Arc::clone(start);
    match openings {
        Openings::Auto => {
            // Drawn ahead on a thread of their own, since the runner's is on the clocks of the games being played.
            let (drawn, openings) = std::sync::mpsc::sync_channel(DRAWN_AHEAD);
            std::thread::spawn(move || {
                let offered = Arc::clone(&start).draw_openings(seed);
                offered
                    .unwrap_or_else(|| Box::new(std::iter::repeat(start)))
                    .try_for_each(|opening| drawn.send(opening))
                    .is_ok()
            });
            Box::new(openings.into_iter().map(Ok))
        }
        Openings::None => Box::new(std::iter::repeat(start).map(Ok)),
        Openings::File { lines, .. } => {
            let lines = lines.clone();
            Box::new((0..lines.len()).cycle().map(move |index| start.after_opening(&lines[index])))
        }
    }
}
