//! Makes records of games from the formats that have no ids.

use anyhow::Result;
use arena_games::{AnyGame, BySeat, Outcome, Seat};
use arena_protocol::{Reason, Verdict};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::consistency;
use crate::ids;
use crate::record::{MAX_NAME_CHARS, Record};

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

pub fn record(game: &AnyGame, verdict: Verdict, said: &Particulars) -> Result<Record> {
    let sides = game.kind().about().sides;
    let players = BySeat::from_fn(|seat| storable_name(said.players[seat]).unwrap_or(sides[seat].to_owned()));
    let started_at = midnight(said.date);
    let record = Record { started_at, ..Record::new(String::new(), players, game).with_verdict(verdict) };
    let fingerprint = fingerprint(&record);
    let record = match said.stamp.split_whitespace().collect::<Vec<_>>()[..] {
        [id, reason, stamped] if stamped == fingerprint => Record {
            id: id.to_owned(),
            reason: serde_json::from_value(reason.into())?,
            detail: None,
            ..record
        },
        _ => Record { id: digest(&json!([fingerprint, started_at, said.occasion])), ..record },
    };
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

/// A result that a file gives by count. It stands even where the board does not bear it out, since people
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
    format!("recorded as {}", storable_name(result).unwrap_or_default())
}

/// No game is refused for its names: they are cut to fit.
fn storable_name(name: &str) -> Option<String> {
    let name = name.replace("\r\n", " ").replace(char::is_control, " ");
    let name: String = name.trim().chars().take(MAX_NAME_CHARS).collect();
    (!name.is_empty()).then(|| name.trim_end().to_owned())
}

/// The start of the first day of `2020-07-25,26` or `2020.07.25`. Other orders are ambiguous.
fn midnight(date: &str) -> Option<Timestamp> {
    let mut parts = date.trim().split(|c: char| !c.is_ascii_digit());
    let year = parts.next().filter(|year| year.len() == 4)?;
    format!("{year}-{:0>2}-{:0>2}T00:00:00Z", parts.next()?, parts.next()?).parse().ok()
}

pub fn encoding_warning(assumed: &'static encoding_rs::Encoding) -> String {
    format!(
        "the text is not {}, so names may be garbled; --encoding names another, such as latin1 or gbk",
        assumed.name()
    )
}
