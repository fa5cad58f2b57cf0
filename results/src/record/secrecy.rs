//! How much of a game spectators and the API may be shown.

use anyhow::Result;
use serde_json::value::to_raw_value;

use super::{GameName, Record, Scene, SceneText};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Everything,
    /// Who moves and for how long, and the spectators' own view and picture.
    Public,
    /// The same with no picture and no board.
    PublicFields,
    /// The same with no field but the score.
    Score,
}

impl Shown {
    /// While a solo tournament runs, a position would show the next entry what it will meet. Only the author of a hidden
    /// game has said which fields are safe.
    pub fn in_solo_tournament(game: &GameName) -> Self {
        if game.is_hidden() { Self::PublicFields } else { Self::Score }
    }
}

impl Record {
    /// With only what may be shown. If that is not everything, it has no `moves`, but still their movers and times.
    pub fn shown(self, shown: Shown) -> Result<Self> {
        if shown == Shown::Everything {
            return Ok(self);
        }
        let public = |text: &SceneText| Ok(to_raw_value(&Scene::read(text)?.for_spectators(shown))?.into());
        Ok(Self {
            scenes: self.scenes.iter().map(public).collect::<Result<_>>()?,
            moves: String::new(),
            info: vec![None; self.info.len()],
            seed: None,
            // It may quote a move, and the valid actions.
            detail: None,
            output: None,
            ..self
        })
    }
}
