//! Reading games. A game's details are its `times_ms`, `cpu_ms`, `info`, `output`, `movers`, `cause` and `scenes`.
//!
//! While a query is open, SQLite cannot empty its log, which then grows with every game that others store. So where
//! the reader may be a person at a pager, no query stays open between two games.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;
use arena_games::GameKind;
use rusqlite::types::Value;

use super::{Filter, Store, rows};
use crate::record::{GameName, Record};

const PAGE: u32 = 500;

/// When a game started, and its number.
type Start = (Option<i64>, i64);

impl Store {
    pub fn game(&self, id: &str) -> Result<Option<Record>> {
        self.game_where("id", &id)
    }

    pub fn has_game(&self, id: &str) -> Result<bool> {
        Ok(self.connection.prepare_cached("SELECT 1 FROM games WHERE id = ?")?.exists([id])?)
    }

    /// The event of a game, if it is a solo game and has one.
    pub fn solo_event_of(&self, id: &str) -> Result<Option<String>> {
        let sql = format!("SELECT {} FROM games WHERE id = ?", self.columns.brief);
        let record =
            self.connection.prepare_cached(&sql)?.query([id])?.next()?.map(rows::read).transpose()?;
        Ok(record.filter(|record| record.game.is_solo()).and_then(|record| record.event))
    }

    /// The loaded games that have been played, each with the label of its last game.
    pub fn loaded_games(&self) -> Result<Vec<GameName>> {
        let mut next = self.connection.prepare_cached("SELECT min(game) FROM games WHERE game > ?")?;
        let (mut found, mut name) = (Vec::new(), String::new());
        // Each step is one look into the index, however many games there are.
        while let Some(later) = next.query_one([&name], |row| row.get(0))? {
            name = later;
            let filter = Filter { game: Some(name.as_str().into()), ..Filter::default() };
            if let Some(last) = self.newest_first(filter, Some(1)).next() {
                found.extend(Some(last?.1.game).filter(|game| game.native().is_none()));
            }
        }
        Ok(found)
    }

    /// The game that a user names in order to filter by it: a native one, or a loaded one that is stored here.
    pub fn find_game(&self, name: &str) -> Result<Result<GameName, String>> {
        let Err(unknown) = name.parse::<GameKind>() else { return Ok(Ok(name.into())) };
        let name = name.trim().replace("openspiel:", "openspiel-");
        let (stored, file) = (self.loaded_games()?, Path::new(&name).file_stem().unwrap_or_default());
        let is_meant = |game: &&GameName| {
            file.eq_ignore_ascii_case(game.as_str())
                || file.eq_ignore_ascii_case(game.as_str().replace('-', "_"))
        };
        let others: String = stored.iter().map(|game| format!(", {game}")).collect();
        Ok(stored.iter().find(is_meant).cloned().ok_or_else(|| format!("{unknown}{others}")))
    }

    /// Visits the whole games of an event in the order of its schedule.
    pub fn games_of(&self, event: &str, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        self.select(&self.columns.whole, &Filter::of_event(event), "pair, seq", |_, record| visit(record))
    }

    /// Visits games without their details, in the order of storing, each with its number.
    pub fn results(&self, filter: &Filter, visit: impl FnMut(i64, Record) -> Result<()>) -> Result<()> {
        self.select(&self.columns.brief, filter, "seq", visit)
    }

    /// Visits the whole games that are stored by now, the earliest started first, with no query open.
    pub fn oldest_first(&self, filter: &Filter, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        let end = self.connection.query_one("SELECT max(seq) + 1 FROM games", [], |row| row.get(0))?;
        let filter = Filter { before: end, ..filter.clone() };
        let mut visit_all = |starts: &[Start]| {
            starts
                .iter()
                .try_for_each(|(_, number)| self.game_where("seq", number)?.map_or(Ok(()), &mut visit))
        };
        if filter.event.is_some() {
            // No index has an event's games in this order, and the one that has all games may be far longer.
            let query = format!("SELECT started_at, seq FROM games WHERE {}", filter.sql().0);
            let mut starts = self.starts(&query, filter.sql().1)?;
            starts.sort_unstable();
            return visit_all(&starts);
        }
        let mut page = self.starts_after(&filter, (None, 0))?;
        while let Some(&last) = page.last() {
            visit_all(&page)?;
            page = self.starts_after(&filter, last)?;
        }
        Ok(())
    }

    /// Games without their details, the last stored first, each with its number for
    /// [`Filter::before`]. It reads `page_size` at a time, and has no query open between two of them.
    pub fn newest_first(
        &self,
        mut filter: Filter,
        page_size: Option<u32>,
    ) -> impl Iterator<Item = Result<(i64, Record)>> {
        let (mut page, page_size) = (VecDeque::new(), page_size.map_or(PAGE, |size| size.clamp(1, PAGE)));
        let mut is_last_page = false;
        std::iter::from_fn(move || {
            if page.is_empty() && !is_last_page {
                let query = filter.newest_first(&format!("{}, seq", self.columns.brief));
                let read = self.visit(&format!("{query} LIMIT {page_size}"), &filter, |number, record| {
                    page.push_back(Ok((number, record)));
                    Ok(())
                });
                page.extend(read.err().map(Err));
                filter.before = page.back().and_then(|last| Some(last.as_ref().ok()?.0));
                is_last_page = page.len() < page_size as usize || filter.before.is_none();
            }
            page.pop_front()
        })
    }

    fn game_where(&self, column: &str, value: &dyn rusqlite::ToSql) -> Result<Option<Record>> {
        let sql = format!("SELECT {} FROM games WHERE {column} = ?", self.columns.whole);
        self.connection.prepare_cached(&sql)?.query([value])?.next()?.map(rows::read).transpose()
    }

    /// A page of the games that follow this one in the order of starting, in which those with no time come first.
    fn starts_after(&self, filter: &Filter, (time, number): Start) -> Result<Vec<Start>> {
        let (condition, mut parameters) = filter.sql();
        let select = format!("SELECT started_at, seq FROM games INDEXED BY games_by_start WHERE {condition}");
        let later = time.map_or(i64::MIN, |time| time + 1);
        parameters.extend([(":time", time.into()), (":number", number.into()), (":later", later.into())]);
        let query = format!(
            "{select} AND started_at IS :time AND seq > :number UNION ALL {select} AND started_at >= :later
             ORDER BY started_at, seq LIMIT {PAGE}"
        );
        self.starts(&query, parameters)
    }

    fn starts(&self, sql: &str, parameters: Vec<(&str, Value)>) -> Result<Vec<Start>> {
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(query.query_map(parameters.as_slice(), |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    fn select(
        &self,
        columns: &str,
        filter: &Filter,
        order: &str,
        visit: impl FnMut(i64, Record) -> Result<()>,
    ) -> Result<()> {
        let (condition, _) = filter.sql();
        self.visit(
            &format!("SELECT {columns}, seq FROM games WHERE {condition} ORDER BY {order}"),
            filter,
            visit,
        )
    }

    /// The query's columns are those of a record, and then `seq`.
    fn visit(
        &self,
        sql: &str,
        filter: &Filter,
        mut visit: impl FnMut(i64, Record) -> Result<()>,
    ) -> Result<()> {
        let mut query = self.connection.prepare_cached(sql)?;
        let mut found = query.query(filter.sql().1.as_slice())?;
        while let Some(row) = found.next()? {
            visit(row.get(row.as_ref().column_count() - 1)?, rows::read(row)?)?;
        }
        Ok(())
    }
}
