//! Between a [`Record`] and its row.

use anyhow::{Context, Result};
use arena_games::{BySeat, Seat};
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde::de::DeserializeOwned;
use serde_json::to_string;

use crate::record::{FORMAT, Record, Unforced};

/// The columns that [`read`] takes: these, and then [`NOTES`] or [`NO_NOTES`].
pub const COLUMNS: &str = "id, event, game, options, player1, player2, winner, reason, detail, score, started_at, \
                           opening_plies, moves, board, pair, digests, humans";
pub const NOTES: &str = "times_ms, info, output";
pub const NO_NOTES: &str = "'[]', '[]', 'null'";

/// Returns whether the game was new.
pub fn insert(connection: &Connection, record: &Record) -> Result<bool> {
    let mut insert = connection.prepare_cached(
        "INSERT INTO games (id, event, game, options, player1, player2, winner, reason, detail, score, started_at,
                            opening_plies, moves, board, pair, digests, humans, times_ms, info, output)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
    )?;
    let inserted = insert.execute(params![
        record.id,
        record.event,
        record.game.name(),
        to_string(&record.options)?,
        record.players.0,
        record.players.1,
        record.winner.map(u8::from),
        record.reason.to_string(),
        record.detail,
        to_string(&record.score)?,
        record.started_at.map(Timestamp::as_millisecond),
        record.opening_plies as u32,
        record.moves,
        to_string(&record.board)?,
        record.pair,
        to_string(&record.digests)?,
        to_string(&record.humans)?,
        to_string(&record.times_ms)?,
        to_string(&record.info)?,
        to_string(&record.output)?,
    ])?;
    Ok(inserted == 1)
}

pub fn read(row: &Row) -> Result<Record> {
    fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
        Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
    }

    let id: String = row.get(0)?;
    let record = || {
        anyhow::Ok(Record {
            format: FORMAT,
            id: id.clone(),
            event: row.get(1)?,
            game: row.get_ref(2)?.as_str()?.parse()?,
            options: json(row, 3)?,
            players: BySeat(row.get(4)?, row.get(5)?),
            winner: row
                .get::<_, Option<u8>>(6)?
                .map(Seat::try_from)
                .transpose()
                .map_err(anyhow::Error::msg)?,
            reason: serde_json::from_value(row.get::<_, String>(7)?.into())?,
            detail: row.get(8)?,
            score: json(row, 9)?,
            started_at: row.get::<_, Option<i64>>(10)?.map(Timestamp::from_millisecond).transpose()?,
            opening_plies: row.get::<_, u32>(11)? as usize,
            moves: row.get(12)?,
            board: json(row, 13)?,
            pair: row.get(14)?,
            digests: json(row, 15)?,
            humans: json(row, 16)?,
            times_ms: json(row, 17)?,
            info: json(row, 18)?,
            output: json(row, 19)?,
            unforced: Unforced::default(),
        })
    };
    record().with_context(|| format!("cannot read the stored game {id}"))
}
