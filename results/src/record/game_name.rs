use std::fmt;
use std::sync::Arc;

use arena_games::{AnyGame, GameKind, Options, Seat};
use arena_protocol::{RankedBy, RulesKind, Seated};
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

    /// What its seats are called.
    pub fn sides(&self) -> Seated<&str> {
        match self {
            Self::Native(kind) => kind.about().sides.into(),
            Self::Loaded(_, Some(label)) => label.sides.map(String::as_str),
            Self::Loaded(_, None) => Seated::two("Player 1", "Player 2"),
        }
    }

    pub fn kind(&self) -> RulesKind {
        self.label().map(|label| label.kind).unwrap_or_default()
    }

    pub fn seats(&self) -> &'static [Seat] {
        if self.is_solo() { &[Seat::One] } else { &Seat::BOTH }
    }

    pub fn is_solo(&self) -> bool {
        self.kind().seats == 1
    }

    pub fn is_hidden(&self) -> bool {
        self.kind().hidden
    }

    pub fn is_ranked_by_score(&self) -> bool {
        self.kind().ranked_by == RankedBy::Score
    }

    pub fn has_chance(&self) -> bool {
        self.label().is_some_and(|label| label.chance)
    }

    /// Why its games cannot be analysed, if they cannot. It follows its name.
    pub fn why_no_analysis(&self) -> Option<&'static str> {
        let reasons = [
            (self.has_chance(), "has chance, so an analysis cannot tell a bad move from bad luck"),
            (self.is_hidden(), "is a hidden game, so an analysis cannot tell a bad move from a bad guess"),
            (self.is_ranked_by_score(), "is ranked by score, and an analysis looks only for wins"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    /// Why a game cannot begin after given moves, or go back to an earlier position, if it cannot. It follows its name.
    pub fn why_no_openings(&self) -> Option<&'static str> {
        let reasons = [(self.has_chance(), "has chance"), (self.is_hidden(), "is a hidden game")];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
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
