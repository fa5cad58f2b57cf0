use std::fmt;
use std::sync::Arc;

use arena_games::{AnyGame, BySeat, GameKind, Options};
use serde::{Deserialize, Serialize, Serializer};

/// The game that a record or an event is of. This program need not have its rules.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum GameName {
    Native(GameKind),
    Other(Arc<str>),
}

impl GameName {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Native(kind) => kind.name(),
            Self::Other(name) => name,
        }
    }

    pub fn native(&self) -> Option<GameKind> {
        if let Self::Native(kind) = self { Some(*kind) } else { None }
    }

    /// The start of the game, which fails unless its rules are compiled in.
    pub fn start(&self, options: &Options) -> anyhow::Result<AnyGame> {
        Ok(AnyGame::new(self.native().map_or_else(|| self.as_str().parse(), Ok)?, options)?)
    }

    pub fn title(&self) -> &str {
        self.native().map_or(self.as_str(), |kind| kind.about().title)
    }

    /// What its two seats are called.
    pub fn sides(&self) -> BySeat<&'static str> {
        self.native().map_or(BySeat("Player 1", "Player 2"), |kind| kind.about().sides)
    }
}

impl From<GameKind> for GameName {
    fn from(kind: GameKind) -> Self {
        Self::Native(kind)
    }
}

impl From<&str> for GameName {
    fn from(name: &str) -> Self {
        name.parse().map_or_else(|_| Self::Other(name.into()), Self::Native)
    }
}

impl From<String> for GameName {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl PartialEq<GameKind> for GameName {
    fn eq(&self, kind: &GameKind) -> bool {
        self.native() == Some(*kind)
    }
}

impl fmt::Display for GameName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for GameName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
