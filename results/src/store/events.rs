//! The plans of matches, tournaments and ratings.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use arena_agents::BuiltIn;
use rusqlite::OptionalExtension;

use super::{Filter, Store};
use crate::event::{EntryPlan, Pairings, Plan, TournamentPlan};
use crate::failure::Code;

impl Store {
    /// Stores or replaces a plan, and makes its event the `last`.
    pub fn put_plan(&self, event: &str, plan: &Plan) -> Result<()> {
        let plan = serde_json::to_string(plan)?;
        let put = "INSERT OR REPLACE INTO events (id, plan) VALUES (?, ?)";
        self.write(|store| Ok(store.execute(put, [event, &plan]).map(drop)?))
    }

    pub fn drop_plan_if_unplayed(&self, event: &str) -> Result<()> {
        let delete = "DELETE FROM events WHERE id = ?1 AND NOT EXISTS (SELECT * FROM games WHERE event = ?1)";
        self.write(|store| Ok(store.execute(delete, [event]).map(drop)?))
    }

    /// `None` for an event whose games were only imported.
    pub fn plan(&self, event: &str) -> Result<Option<Plan>> {
        let plan: Option<String> = self
            .connection
            .query_one("SELECT plan FROM events WHERE id = ?", [event], |row| row.get(0))
            .optional()?;
        plan.map(|plan| serde_json::from_str(&plan).map(Plan::labelled))
            .transpose()
            .with_context(|| format!("cannot read the plan of event {event}"))
    }

    /// The event's plan, or for one that was imported, as much of one as its games show.
    pub fn plan_or_guess(&self, event: &str) -> Result<Plan> {
        if let Some(plan) = self.plan(event)? {
            return Ok(plan);
        }
        // Each name's digest in the game that it started last.
        let mut latest = BTreeMap::new();
        let mut game = None;
        self.results(&Filter::of_event(event), |_, record| {
            for seat in record.seats() {
                let seen = latest.entry(record.players[seat].clone()).or_default();
                *seen =
                    std::cmp::max(std::mem::take(seen), (record.started_at, record.digest(seat).to_owned()));
            }
            game = Some(record.game);
            Ok(())
        })?;
        let game = game.with_context(|| format!("event {event} has no games"))?;
        if latest.values().all(|(_, digest)| digest.is_empty()) {
            let names: Vec<_> = latest.keys().cloned().collect();
            let others: Vec<_> =
                names.iter().filter(|name| !BuiltIn::LADDER.contains(&name.as_str())).collect();
            // The games do not tell which agent was named first.
            if let ([name], true) = (&names[..], game.is_solo()) {
                return Ok(Plan::ImportedRating { game, name: name.clone() });
            } else if let [first, last] | [first @ last] = &names[..] {
                return Ok(Plan::Imported { game, names: [first, last].map(String::clone) });
            } else if let [name] = others[..] {
                return Ok(Plan::ImportedRating { game, name: name.clone() });
            }
        }
        let entries = latest
            .into_iter()
            .map(|(name, (_, digest))| EntryPlan { name, digest, ..EntryPlan::default() })
            .collect();
        let title = format!("Tournament {event}");
        Ok(Plan::Tournament(TournamentPlan {
            title,
            given_title: None,
            id: None,
            game,
            rules: None,
            format: Pairings::RoundRobin,
            knockout: None,
            is_league: false,
            schedule: None,
            entries,
            from_command_line: None,
        }))
    }

    /// The ids of a page of events, the last run or imported first, each with its number for `before`.
    pub fn events(&self, before: Option<i64>, limit: u32) -> Result<Vec<(i64, String)>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT seq, id FROM event_order WHERE seq < ? ORDER BY seq DESC LIMIT ?")?;
        Ok(query
            .query_map((before.unwrap_or(i64::MAX), limit), |row| row.try_into())?
            .collect::<Result<_, _>>()?)
    }

    /// The number of the event that stands so many places above this number in that list.
    pub fn event_above(&self, number: i64, places: u32) -> Result<Option<i64>> {
        let above = "SELECT seq FROM event_order WHERE seq >= ? ORDER BY seq LIMIT 1 OFFSET ?";
        Ok(self.connection.query_one(above, (number, places), |row| row.get(0)).optional()?)
    }

    /// The numbers of an event's first and last games, if it has any.
    pub fn span_of(&self, event: &str) -> Result<Option<RangeInclusive<i64>>> {
        let mut query = self.connection.prepare_cached(
            "SELECT (SELECT min(seq) FROM games INDEXED BY games_by_event WHERE event = ?1),
                    (SELECT max(seq) FROM games INDEXED BY games_by_event WHERE event = ?1)",
        )?;
        let (first, last): (Option<i64>, Option<i64>) = query.query_one([event], |row| row.try_into())?;
        Ok(first.zip(last).map(|(first, last)| first..=last))
    }

    /// The id of the event that a user names by its id, by its tournament file's `id` key, or as `last`.
    pub fn event_id(&self, name: &str) -> Result<Option<String>> {
        if name.eq_ignore_ascii_case("last") {
            let last = "SELECT coalesce((SELECT id FROM events ORDER BY seq DESC LIMIT 1),
                                        (SELECT event FROM games WHERE event IS NOT NULL ORDER BY seq DESC LIMIT 1))";
            return Ok(self.connection.query_one(last, [], |row| row.get(0))?);
        }
        let exists = "SELECT EXISTS (SELECT * FROM events WHERE id = ?1) OR EXISTS (SELECT * FROM games WHERE event = ?1)";
        if self.connection.query_one(exists, [name], |row| row.get(0))? {
            return Ok(Some(name.to_owned()));
        }
        let by_key = "SELECT id FROM events WHERE plan ->> 'id' = ? ORDER BY seq DESC LIMIT 1";
        Ok(self.connection.query_one(by_key, [name], |row| row.get(0)).optional()?)
    }

    /// As [`Self::event_id`], where it is an error that there is none.
    pub fn find_event(&self, name: &str) -> Result<String> {
        self.event_id(name)?
            .with_context(|| Code::NotFound.because(format!("the database has no event {name:?}")))
    }
}
