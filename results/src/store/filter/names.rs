//! Finding the exact name that a filter needs, from what a person has typed.

use std::collections::BTreeSet;

use anyhow::Result;
use rusqlite::OptionalExtension;

use crate::store::Store;

/// Of one text. Only names that were made up to differ in nothing but letter case would reach it.
const MOST_SPELLINGS: usize = 64;

impl Store {
    /// Players' names that begin with this text in any letter case: the whole matches, and then the longer names.
    ///
    /// It reads no game, and so takes the same time in a store of any size. SQLite's own `NOCASE` would need
    /// indexes of its own, and knows no letter outside ASCII.
    pub fn names_beginning(&self, text: &str, limit: usize) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for spelling in self.stored_spellings(text)? {
            // The second name of a solo game is empty.
            let mut from = spelling.clone().max("\0".to_owned());
            for _ in 0..limit {
                let Some(name) = self.first_name(&spelling, &from)? else { break };
                from = format!("{name}\0");
                names.push((name != spelling, name));
            }
        }
        names.sort();
        Ok(names.into_iter().map(|(_, name)| name).take(limit).collect())
    }

    /// The ways to write a text, in upper and lower case, with which some name begins.
    fn stored_spellings(&self, text: &str) -> Result<Vec<String>> {
        let mut spellings = vec![String::new()];
        for letter in text.chars() {
            let cases =
                [letter.to_string(), letter.to_lowercase().to_string(), letter.to_uppercase().to_string()];
            let cases = BTreeSet::from(cases);
            let mut longer = Vec::new();
            for spelling in
                spellings.iter().flat_map(|start| cases.iter().map(move |case| start.clone() + case))
            {
                if longer.len() < MOST_SPELLINGS && self.first_name(&spelling, &spelling)?.is_some() {
                    longer.push(spelling);
                }
            }
            spellings = longer;
        }
        Ok(spellings)
    }

    /// The first name that is not before `from`, if it begins with `prefix`.
    fn first_name(&self, prefix: &str, from: &str) -> Result<Option<String>> {
        let mut query = self.connection.prepare_cached(
            "SELECT player1 FROM games WHERE player1 >= ?1 UNION ALL SELECT player2 FROM games WHERE player2 >= ?1
             ORDER BY 1 LIMIT 1",
        )?;
        let name: Option<String> = query.query_one([from], |row| row.get(0)).optional()?;
        Ok(name.filter(|name| name.starts_with(prefix)))
    }
}
