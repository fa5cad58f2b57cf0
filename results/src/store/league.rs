//! What a league stores beside its games.

use anyhow::{Context, Result};
use rusqlite::OptionalExtension;

use super::Store;
use crate::event::Plan;
use crate::league::Fact;

impl Store {
    /// In the order in which each key was first stored.
    pub fn league_facts(&self, league: &str) -> Result<Vec<Fact>> {
        let mut query =
            self.connection.prepare("SELECT fact FROM league_facts WHERE league = ? ORDER BY seq")?;
        let facts =
            query.query_and_then([league], |row| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?))?;
        facts.collect::<Result<_>>().with_context(|| format!("cannot read league {league}"))
    }

    /// Stores all or none. `log` is an upload's id, and what its check printed.
    pub fn put_league_facts(
        &self,
        league: &str,
        facts: &[Fact],
        log: Option<&(String, String)>,
    ) -> Result<()> {
        self.write(|store| {
            let mut put = store.prepare_cached(
                "INSERT INTO league_facts (league, key, fact) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET fact = ?3",
            )?;
            for fact in facts {
                put.execute([league, &fact.key(), &serde_json::to_string(fact)?])?;
            }
            if let Some((upload, text)) = log {
                store.execute("INSERT OR REPLACE INTO upload_logs (upload, log) VALUES (?, ?)", [upload, text])?;
            }
            Ok(())
        })
    }

    pub fn upload_log(&self, upload: &str) -> Result<Option<String>> {
        let select = "SELECT log FROM upload_logs WHERE upload = ?";
        Ok(self.connection.query_one(select, [upload], |row| row.get(0)).optional()?)
    }

    /// Unlike [`Self::put_plan`], it does not take `last` from a tournament that was played meanwhile.
    pub fn put_league_plan(&self, league: &str, plan: &Plan) -> Result<()> {
        let plan = serde_json::to_string(plan)?;
        let put = "INSERT INTO events (id, plan) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET plan = ?2";
        self.write(|store| Ok(store.execute(put, [league, &plan]).map(drop)?))
    }
}
