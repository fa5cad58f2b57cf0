//! Between a [`Record`] and its row.

use anyhow::{Context, Result};
use arena_games::Seat;
use arena_protocol::Seated;
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde::de::DeserializeOwned;
use serde_json::to_string;

use super::movers;
use super::scenes::{compressed, decompressed};
use crate::record::{GameName, Record};

/// The columns that [`read`] takes, for a query.
pub struct Columns {
    pub whole: String,
    /// With nothing in place of those that only the details of a game need, some of which are large.
    pub brief: String,
}

impl Columns {
    /// A store that cannot be written is read without being migrated, so it may be of an older version.
    pub fn new(version: u32) -> Self {
        let since_2 = |column| if version < 2 { "NULL" } else { column };
        let [built_in1, built_in2, movers, cause, rules, seed, payoffs, scenes] =
            ["built_in1", "built_in2", "movers", "cause", "rules", "seed", "payoffs", "scenes"].map(since_2);
        let [void, cpu_ms] = ["void", "cpu_ms"].map(since_2);
        // Migration 2 fills it in. It is missing in such a store, and in a row that version 0.1 added during or after
        // the migration because it was still running.
        let movers = format!("coalesce({movers}, replayed_movers(game, options, moves))");
        let start = format!(
            "id, event, game, options, player1, player2, winner, reason, detail, score, started_at, opening_plies, moves, \
             board, pair, digests, humans, {built_in1}, {built_in2}"
        );
        Self {
            whole: format!(
                "{start}, times_ms, info, output, {movers}, {cause}, {rules}, {seed}, {payoffs}, {scenes}, {void}, {cpu_ms}"
            ),
            brief: format!(
                "{start}, '[]', '[]', 'null', '', NULL, {rules}, {seed}, {payoffs}, NULL, {void}, NULL"
            ),
        }
    }
}

/// The columns that [`write`] has values for.
const WRITTEN: &str = "(id, event, game, options, player1, player2, winner, reason, detail, score, started_at, \
    opening_plies, moves, board, pair, digests, humans, built_in1, built_in2, times_ms, info, output, movers, cause, \
    rules, seed, payoffs, scenes, void, cpu_ms)";
const VALUES: &str =
    "(?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

/// Returns whether the game was new.
pub fn insert(connection: &Connection, record: &Record) -> Result<bool> {
    write(connection, &format!("INSERT INTO games {WRITTEN} VALUES {VALUES} ON CONFLICT DO NOTHING"), record)
}

/// The game keeps its number, and its analysis if that fits.
pub fn replace(connection: &Connection, record: &Record) -> Result<()> {
    connection.execute(
        "DELETE FROM analyses WHERE game_id = (SELECT id FROM games WHERE id = ? AND moves <> ?)",
        [&record.id, &record.moves],
    )?;
    write(connection, &format!("UPDATE games SET {WRITTEN} = {VALUES} WHERE id = ?1"), record).map(drop)
}

pub fn append_output(connection: &Connection, id: &str, more: Seated<String>) -> Result<()> {
    let stored: String =
        connection.query_one("SELECT output FROM games WHERE id = ?", [id], |row| row.get(0))?;
    let stored = serde_json::from_str::<Option<Seated<String>>>(&stored)?.unwrap_or_default();
    let output = Seated::from_fn(more.seats(), |seat| format!("{}{}", stored[seat], more[seat]));
    connection.execute("UPDATE games SET output = ? WHERE id = ?", [&to_string(&output)?, id])?;
    Ok(())
}

/// Returns whether the statement changed a row.
fn write(connection: &Connection, sql: &str, record: &Record) -> Result<bool> {
    let changed = connection.prepare_cached(sql)?.execute(params![
        record.id,
        record.event,
        record.game.as_str(),
        to_string(&record.options)?,
        record.players.first,
        record.players.second.as_deref().unwrap_or_default(),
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
        record.built_in.map(|seats| seats.first),
        record.built_in.and_then(|seats| seats.second),
        to_string(&record.times_ms)?,
        to_string(&record.info)?,
        to_string(&record.output)?,
        movers::write(&record.movers),
        record.cause.as_ref().map(to_string).transpose()?,
        record.rules.as_ref().map(to_string).transpose()?,
        record.seed,
        record.payoffs.as_ref().map(to_string).transpose()?,
        (!record.scenes.is_empty()).then(|| compressed(&record.scenes)).transpose()?,
        record.void.then_some(true),
        (!record.cpu_ms.is_empty()).then(|| to_string(&record.cpu_ms)).transpose()?,
    ])?;
    Ok(changed == 1)
}

pub fn read(row: &Row) -> Result<Record> {
    fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
        Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
    }

    fn optional_json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<Option<T>> {
        Ok(row.get_ref(column)?.as_str_or_null()?.map(serde_json::from_str).transpose()?)
    }

    let id: String = row.get(0)?;
    let record = || {
        let game = GameName::from(row.get_ref(2)?.as_str()?).labelled(optional_json(row, 24)?.as_ref());
        let players = Seated { first: row.get(4)?, second: Some(row.get(5)?).filter(|_| !game.is_solo()) };
        let (empty, second_built_in) = (Record::empty(id.clone(), players, game), row.get(18)?);
        anyhow::Ok(Record {
            event: row.get(1)?,
            options: json(row, 3)?,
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
            built_in: row.get::<_, Option<bool>>(17)?.map(|first| Seated { first, second: second_built_in }),
            times_ms: json(row, 19)?,
            info: json(row, 20)?,
            output: json(row, 21)?,
            movers: movers::read(row.get_ref(22)?.as_str()?)?,
            cause: optional_json(row, 23)?,
            seed: row.get(25)?,
            payoffs: optional_json(row, 26)?,
            scenes: row.get_ref(27)?.as_blob_or_null()?.map(decompressed).transpose()?.unwrap_or_default(),
            void: row.get::<_, Option<bool>>(28)?.unwrap_or_default(),
            cpu_ms: optional_json(row, 29)?.unwrap_or_default(),
            ..empty
        })
    };
    record().with_context(|| format!("cannot read the stored game {id}"))
}
