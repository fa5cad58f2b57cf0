//! The tokens of remote entries, which are kept beside the store and never in it, so that no export holds one.

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_host::platform::{keep_private, owner_only};
use arena_results::ids;

pub fn tokens_file(db: &Path) -> PathBuf {
    db.with_added_extension("tokens")
}

/// The token of each of these entries of an event, made where it has none yet.
pub fn tokens<'a>(
    db: &Path,
    event: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<BTreeMap<&'a str, String>> {
    let path = tokens_file(db);
    let read_and_add = || {
        let mut file = owner_only(OpenOptions::new().read(true).append(true).create(true)).open(&path)?;
        keep_private(&path)?;
        file.lock()?;
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        // A line for each: the event, the name and the token, with tabs between them.
        let mut tokens = BTreeMap::new();
        for name in names {
            let key = format!("{event}\t{name}\t");
            let token = match text
                .lines()
                .filter_map(|line| line.strip_prefix(&key))
                .rfind(|token| token.len() == ids::SECRET_CHARS)
            {
                Some(token) => token.to_owned(),
                None => {
                    let token = ids::secret();
                    let start = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                    let line = format!("{start}{key}{token}\n");
                    file.write_all(line.as_bytes())?;
                    text += &line;
                    token
                }
            };
            tokens.insert(name, token);
        }
        file.sync_all().map(|()| tokens)
    };
    read_and_add().with_context(|| format!("cannot keep the tokens in {}", path.display()))
}
