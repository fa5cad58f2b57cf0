//! How much of a game spectators and the API may be shown.

use anyhow::Result;
use arena_games::Seat;
use arena_protocol::Reason;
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
    /// With no `output`, and with no other text that a player has written, unless that player is the `reader`.
    #[must_use]
    pub fn without_output(mut self, reader: Option<Seat>) -> Self {
        for (ply, info) in self.info.iter_mut().enumerate() {
            info.take_if(|_| reader.is_none() || self.movers.get(ply).map(|mover| mover.seat) != reader);
        }
        // Any other `detail` may quote a message.
        let quotes_nobody =
            matches!(self.reason, Reason::Finished | Reason::Unknown | Reason::Timeout | Reason::Crash);
        let is_own = self.forfeiters().any(|loser| Some(loser) == reader);
        Self { output: None, detail: self.detail.filter(|_| quotes_nobody || is_own), ..self }
    }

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
