use std::borrow::Cow;
use std::fmt;

use arena_protocol::Fault;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{bad, quoted};

/// The fields of a JSON object. Every move is one, and reading it into a map would cost twice as much.
#[derive(Debug)]
pub struct Fields<'a>(Vec<(Name<'a>, Value)>);

#[derive(Debug, Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl Fields<'_> {
    /// Null counts as absent, which is what many languages make of an unset field. Of two with one name, the last counts.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0
            .iter()
            .rfind(|(other, _)| other.0 == name)
            .map(|(_, value)| value)
            .filter(|value| !value.is_null())
    }

    pub fn to_map(&self) -> Map<String, Value> {
        self.0.iter().map(|(name, value)| (name.0.to_string(), value.clone())).collect()
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(field) = object.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

/// Reads the value of the field `name`. Many languages write 3 as `3.0`.
pub fn whole_number(name: &str, value: &Value) -> Result<i64, Fault> {
    let whole =
        value.as_i64().or_else(|| value.as_f64().filter(|number| number.fract() == 0.0).map(|n| n as i64));
    whole.ok_or_else(|| bad(format!("\"{name}\" must be a whole number, not {}", quoted(value))))
}
