//! The plans of matches and tournaments.

use anyhow::{Context, Result, ensure};
use rusqlite::OptionalExtension;

use super::Store;
use crate::event::Plan;

impl Store {
    /// Stores or replaces a plan, and makes its event the `last`.
    pub fn put_plan(&self, event: &str, plan: &Plan) -> Result<()> {
        let plan = serde_json::to_string(plan).context("a path of the event is not Unicode")?;
        self.0.execute("INSERT OR REPLACE INTO events (id, plan) VALUES (?, ?)", [event, &plan])?;
        Ok(())
    }

    /// `None` for an event whose games were only imported.
    pub fn plan(&self, event: &str) -> Result<Option<Plan>> {
        let plan: Option<String> =
            self.0.query_one("SELECT plan FROM events WHERE id = ?", [event], |row| row.get(0)).optional()?;
        plan.map(|plan| serde_json::from_str(&plan))
            .transpose()
            .with_context(|| format!("cannot read the plan of event {event}"))
    }

    /// The id of the event that a user names by its id, or as `last`.
    pub fn find_event(&self, name: &str) -> Result<String> {
        if name.eq_ignore_ascii_case("last") {
            let last = "SELECT coalesce((SELECT id FROM events ORDER BY seq DESC LIMIT 1),
                                        (SELECT event FROM games WHERE event IS NOT NULL ORDER BY seq DESC LIMIT 1))";
            let id: Option<String> = self.0.query_one(last, [], |row| row.get(0))?;
            return id.context("the store holds no match or tournament");
        }
        let exists = "SELECT EXISTS (SELECT * FROM events WHERE id = ?1) OR EXISTS (SELECT * FROM games WHERE event = ?1)";
        ensure!(
            self.0.query_one(exists, [name], |row| row.get::<_, bool>(0))?,
            "the store holds no event {name:?}"
        );
        Ok(name.to_owned())
    }
}
