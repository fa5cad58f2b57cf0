//! The best analysis so far of each game that has one.

use anyhow::{Context, Result};
use rusqlite::{OptionalExtension, Row};

use super::Store;
use crate::analysis::{Analysis, Depth, Review};
use crate::record::Record;

impl Store {
    /// Stores an analysis, unless the game has one that is as deep.
    pub fn put_analysis(&self, game_id: &str, Analysis { depth, positions }: &Analysis) -> Result<()> {
        let put = "INSERT INTO analyses (game_id, version, effort, positions) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET version = ?2, effort = ?3, positions = ?4 WHERE (version, effort) < (?2, ?3)";
        let values = (game_id, depth.version, depth.effort, serde_json::to_string(positions)?);
        self.write(|store| Ok(store.prepare_cached(put)?.execute(values).map(drop)?))
    }

    /// `None` for a game with no analysis, which is less than any depth.
    pub fn analysis_depth(&self, game_id: &str) -> Result<Option<Depth>> {
        let mut query =
            self.connection.prepare_cached("SELECT version, effort FROM analyses WHERE game_id = ?")?;
        Ok(query.query_one([game_id], depth).optional()?)
    }

    /// What the game's analysis says of its moves, if it has one.
    pub fn review(&self, record: &Record) -> Result<Option<Review>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT version, effort, positions FROM analyses WHERE game_id = ?")?;
        let read = |row: &Row| {
            let positions = serde_json::from_str(row.get_ref(2)?.as_str()?)
                .with_context(|| format!("cannot read the stored analysis of game {}", record.id))?;
            Review::new(record, &Analysis { depth: depth(row)?, positions })
        };
        query.query([&record.id])?.next()?.map(read).transpose()
    }
}

fn depth(row: &Row) -> rusqlite::Result<Depth> {
    Ok(Depth { version: row.get(0)?, effort: row.get(1)? })
}
