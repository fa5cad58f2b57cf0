use std::fmt;
use std::sync::Arc;

use arena_games::{AnyGame, BySeat, GameKind, Options};
use serde::{Deserialize, Serialize, Serializer};

use super::RulesLabel;

/// The game that a record or an event is of. This program need not have its rules.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub enum GameName {
    Native(GameKind),
    /// The label is not written with the name, so whoever reads one adds it with [`Self::labelled`].
    Loaded(Arc<str>, Option<Arc<RulesLabel>>),
}

impl GameName {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Native(kind) => kind.name(),
            Self::Loaded(name, _) => name,
        }
    }

    pub fn native(&self) -> Option<GameKind> {
        if let Self::Native(kind) = self { Some(*kind) } else { None }
    }

    /// The start of the game, which fails unless its rules are compiled in.
    pub fn start(&self, options: &Options) -> anyhow::Result<AnyGame> {
        Ok(AnyGame::new(self.native().map_or_else(|| self.as_str().parse(), Ok)?, options)?)
    }

    #[must_use]
    pub fn labelled(self, label: Option<&Arc<RulesLabel>>) -> Self {
        match self {
            Self::Loaded(name, _) => Self::Loaded(name, label.cloned()),
            native => native,
        }
    }

    pub fn label(&self) -> Option<&Arc<RulesLabel>> {
        if let Self::Loaded(_, label) = self { label.as_ref() } else { None }
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Native(kind) => kind.about().title,
            Self::Loaded(name, label) => label.as_ref().map_or(name, |label| &label.title),
        }
    }

    /// What its two seats are called.
    pub fn sides(&self) -> BySeat<&str> {
        match self {
            Self::Native(kind) => kind.about().sides,
            Self::Loaded(_, Some(label)) => BySeat(&label.sides.0, &label.sides.1),
            Self::Loaded(_, None) => BySeat("Player 1", "Player 2"),
        }
    }
}

impl From<GameKind> for GameName {
    fn from(kind: GameKind) -> Self {
        Self::Native(kind)
    }
}

impl From<&str> for GameName {
    fn from(name: &str) -> Self {
        name.parse().map_or_else(|_| Self::Loaded(name.into(), None), Self::Native)
    }
}

impl From<String> for GameName {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl PartialEq for GameName {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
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
