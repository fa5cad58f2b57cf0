use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A move in any game: one small number for each of the game's
/// [`action_fields`](crate::About::action_fields), or none for a pass.
///
/// It is written as in `valid_actions`: a bare number where there is one field, else a list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    fields: [u8; Self::MAX_FIELDS],
    len: u8,
}

impl Move {
    #[doc(hidden)]
    pub const MAX_FIELDS: usize = 3;
    pub const PASS: Self = Self { fields: [0; Self::MAX_FIELDS], len: 0 };

    /// Placing a piece on `board[y][x]`.
    pub const fn at(x: u8, y: u8) -> Self {
        Self { fields: [x, y, 0], len: 2 }
    }

    /// Dropping a piece into a column, counted from 0.
    pub const fn column(x: u8) -> Self {
        Self { fields: [x, 0, 0], len: 1 }
    }

    /// `None` for more fields than any game has.
    pub fn from_fields(given: &[u8]) -> Option<Self> {
        let mut fields = [0; Self::MAX_FIELDS];
        fields.get_mut(..given.len())?.copy_from_slice(given);
        Some(Self { fields, len: given.len() as u8 })
    }

    pub fn fields(&self) -> &[u8] {
        &self.fields[..usize::from(self.len)]
    }

    /// The first field: the column, counted from the left.
    pub const fn x(self) -> u8 {
        self.fields[0]
    }

    /// The second field: the row, counted from the top.
    pub const fn y(self) -> u8 {
        self.fields[1]
    }

    pub const fn is_pass(self) -> bool {
        self.len == 0
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fields() {
            [] => f.write_str("pass"),
            [only] => write!(f, "{only}"),
            [first, rest @ ..] => {
                write!(f, "[{first}")?;
                rest.iter().try_for_each(|field| write!(f, ",{field}"))?;
                f.write_str("]")
            }
        }
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.fields() {
            [only] => only.serialize(serializer),
            fields => serializer.serialize_bytes(fields),
        }
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Bare(u8),
            List(Vec<u8>),
        }

        match Written::deserialize(deserializer)? {
            Written::Bare(x) => Ok(Self::column(x)),
            Written::List(fields) => {
                Self::from_fields(&fields).ok_or_else(|| de::Error::custom("too many fields"))
            }
        }
    }
}

impl JsonSchema for Move {
    fn schema_name() -> Cow<'static, str> {
        "Action".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let field = json_schema!({ "type": "integer", "minimum": 0 });
        json_schema!({ "oneOf": [field, { "type": "array", "items": field, "minItems": 2, "maxItems": Self::MAX_FIELDS }] })
    }
}
