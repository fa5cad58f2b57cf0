//! Makes records of games from the formats that have no ids.

use anyhow::Result;
use arena_games::{AnyGame, BySeat, Outcome, Seat};
use arena_protocol::{Reason, Verdict};
use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::{consistency, date};
use crate::ids;
use crate::record::{MAX_NAME_CHARS, RECORDED_AS, Record};

const ENCODING_REMEDY: &str = "--encoding names another, such as latin1, gbk or shift_jis";

/// What a file says of a game besides its moves, as it is written there.
#[derive(Default)]
pub struct Particulars<'a> {
    pub players: BySeat<&'a str>,
    pub date: &'a str,
    /// The tournament, round and the like. They are not stored, but tell equal games apart.
    pub occasion: [&'a str; 3],
    /// What [`stamp`] wrote, if the game is one of ours.
    pub stamp: &'a str,
}

pub fn record(
    game: &AnyGame,
    verdict: Verdict,
    said: &Particulars,
    warnings: &mut Vec<String>,
) -> Result<Record> {
    let sides = game.kind().about().sides;
    let players = BySeat::from_fn(|seat| storable_name(said.players[seat]).unwrap_or(sides[seat].to_owned()));
    if Seat::BOTH.into_iter().any(|seat| said.players[seat].chars().count() > MAX_NAME_CHARS) {
        warnings.push(format!("a name is cut to {MAX_NAME_CHARS} characters"));
    }
    let started_at = date::midnight(said.date, warnings);
    let mut record =
        Record { started_at, ..Record::new(String::new(), players.into(), game).with_verdict(verdict) };
    match said.stamp.split_whitespace().collect::<Vec<_>>()[..] {
        [id, reason, stamped] if stamped == fingerprint(&record) => {
            (record.id, record.reason) = (id.to_owned(), serde_json::from_value(reason.into())?);
            // For a crash and the like, the file's result is only the nearest that its format has.
            if record.recorded_result().is_none() {
                record.detail = None;
            }
        }
        _ => {
            // PGN's mark for an unknown player. In a game of our own it would be a real name.
            for seat in Seat::BOTH.into_iter().filter(|&seat| said.players[seat] == "?") {
                record.players[seat] = sides[seat].to_owned();
            }
            record.id = digest(&json!([fingerprint(&record), started_at, said.occasion]));
        }
    }
    consistency::checked(record, game)
}

/// Lets a game that was exported come back as itself, unless it was edited meanwhile.
pub fn stamp(record: &Record) -> String {
    format!("{} {} {}", record.id, record.reason, fingerprint(record))
}

/// The same for two records of one game, whichever formats they went through. Ids are made from it, so it
/// must never change.
pub fn fingerprint(record: &Record) -> String {
    let Record { game, players, moves, winner, score, board, .. } = record;
    digest(&json!([game, players, moves, winner, score, board]))
}

fn digest(content: &Value) -> String {
    ids::digits(ids::hash(content), 16)
}

pub fn by_rules(game: &AnyGame) -> Verdict {
    match game.outcome() {
        Some(outcome) => Verdict { winner: outcome.winner(), reason: Reason::Finished, detail: None },
        None => unknown(None, None),
    }
}

/// A result that a file gives by count. It is kept even if the board does not confirm it, since people
/// stop early and take dead stones off. `ours` is how the format would write the board's own result.
pub fn by_count(game: &AnyGame, winner: Option<Seat>, written: &str, ours: &str) -> Verdict {
    if game.outcome().map(Outcome::winner) == Some(winner) {
        Verdict { detail: (written != ours).then(|| recorded_as(written)), ..by_rules(game) }
    } else {
        unknown(winner, Some(written))
    }
}

pub fn unknown(winner: Option<Seat>, written: Option<&str>) -> Verdict {
    Verdict { winner, reason: Reason::Unknown, detail: written.map(recorded_as) }
}

fn recorded_as(result: &str) -> String {
    format!("{RECORDED_AS}{}", storable_name(result).unwrap_or_default())
}

/// No game is refused for its names: they are cut to fit.
fn storable_name(name: &str) -> Option<String> {
    let name = name.replace("\r\n", " ").replace(char::is_control, " ");
    let name: String = name.trim().chars().take(MAX_NAME_CHARS).collect();
    (!name.is_empty()).then(|| name.trim_end().to_owned())
}

/// For a tag or a property that a game should have once.
pub fn repeat_warning(name: &str, first: &str, other: &str) -> String {
    format!("{name} is given more than once: {first:.32} is used, and {other:.32} is not")
}

pub fn encoding_warning(assumed: &'static Encoding) -> String {
    format!("the text is not {}, so names may be garbled; {ENCODING_REMEDY}", assumed.name())
}

/// In Shift_JIS, GBK and Big5, the second byte of a character can be that of a bracket or a backslash.
pub fn encoding_refusal(assumed: &'static Encoding) -> String {
    format!("the text is not {}, so the moves may be read wrongly ({ENCODING_REMEDY})", assumed.name())
}
