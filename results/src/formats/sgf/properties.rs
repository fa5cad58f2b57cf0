//! The properties of a game's main line.

use super::{KO, STAMP};
use crate::formats::foreign::repeat_warning;

/// Those that we read, and that a game should have once.
const SINGLE: [&str; 12] = ["GM", "CA", "SZ", "KM", "HA", "RU", "PB", "PW", "DT", "RE", KO, STAMP];

/// A name, such as `AB`, and its values with their escapes undone.
pub type Property = (String, Vec<String>);

pub struct Properties(pub Vec<Property>);

impl Properties {
    pub fn values(&self, wanted: &str) -> impl Iterator<Item = &str> {
        let named = self.0.iter().filter(move |(name, _)| name == wanted);
        named.flat_map(|(_, values)| values).map(|value| value.trim())
    }

    /// The first value of this name; empty where there is none.
    pub fn text(&self, name: &str) -> &str {
        self.values(name).next().unwrap_or_default()
    }

    /// A warning for each property whose values disagree.
    pub fn repeats(&self) -> impl Iterator<Item = String> {
        SINGLE.into_iter().filter_map(|name| {
            let first = self.text(name);
            let other = self.values(name).find(|&value| value != first && !value.is_empty())?;
            Some(repeat_warning(name, &format!("[{first}]"), &format!("[{other}]")))
        })
    }
}
