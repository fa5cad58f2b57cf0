//! The list of games: the one place in this crate that names them all.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

use crate::{About, Game};

macro_rules! register {
    ($($game:ty,)*) => {
        impl GameKind {
            /// Every game. The first is the default.
            pub const ALL: &[Self] = &[$(Self::of::<$game>()),*];

            /// Calls the visitor with this game's type.
            pub fn visit<V: Visitor>(self, visitor: V) -> V::Output {
                $(if self == Self::of::<$game>() {
                    return visitor.visit::<$game>();
                })*
                panic!("{self} is missing from the registry of games")
            }
        }
    };
}

register! {
    crate::othello::Othello,
    crate::connect_four::ConnectFour,
    crate::tic_tac_toe::TicTacToe,
    crate::ultimate::UltimateTicTacToe,
    crate::go::Go,
}

/// Which game: a value that stands for a [`Game`] type, written as the game's name.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct GameKind(&'static About);

/// Code that is generic over the game, for [`GameKind::visit`] to call: a closure with a type parameter.
pub trait Visitor {
    type Output;

    fn visit<G: Game>(self) -> Self::Output;
}

impl GameKind {
    pub const fn of<G: Game>() -> Self {
        Self(&G::ABOUT)
    }

    pub fn about(self) -> &'static About {
        self.0
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no game called {0:?}; the games are {names}", names = names())]
pub struct UnknownGame(String);

fn names() -> String {
    GameKind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for GameKind {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Self, UnknownGame> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
        }
        let is_meant = |kind: &&Self| {
            [kind.name()].iter().chain(kind.0.aliases).any(|known| letters(known).eq(letters(name)))
        };
        Self::ALL.iter().find(is_meant).copied().ok_or_else(|| UnknownGame(name.chars().take(64).collect()))
    }
}

impl TryFrom<String> for GameKind {
    type Error = UnknownGame;

    fn try_from(name: String) -> Result<Self, UnknownGame> {
        name.parse()
    }
}

impl Default for GameKind {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl PartialEq for GameKind {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for GameKind {}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for GameKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl JsonSchema for GameKind {
    fn schema_name() -> Cow<'static, str> {
        "Game".into()
    }

    /// Any string, so that a schema which a client has saved still holds when a game is added.
    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": "The name of a game, such as \"othello\".", "type": "string" })
    }
}
