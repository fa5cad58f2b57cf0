use std::sync::Arc;

use arena_games::{AnyGame, GameKind, Options};
use arena_protocol::{ErrorCode, Fault};

use arena_results::record::GameName;

use crate::rules::{Step, native};

/// What a hello says of the game to play. What it leaves out is the room's or the server's to say.
#[derive(Clone, Default)]
pub struct GameRequest {
    pub game: Option<GameName>,
    pub options: Options,
    /// Whether an option that is left out is the game's default, whatever is usual here.
    pub exact_options: bool,
    /// The keys of the URL's query, which count where they are options of the game.
    pub query: Options,
    pub opening: Option<String>,
    /// What [`Self::prepare`] has found.
    pub prepared: Option<Arc<dyn Step>>,
}

impl GameRequest {
    /// Asks a loaded game's rules for the start, so that the lobby never waits for them. `room` is how the games
    /// begin in the room that the hello names, if that is open.
    pub async fn prepare(&mut self, room: Option<Arc<dyn Step>>, usual: &Arc<dyn Step>) -> Result<(), Fault> {
        let is_meant = |start: &&Arc<dyn Step>| self.game.as_ref().is_none_or(|game| *game == start.game());
        let Some(base) = room.iter().chain([usual]).find(is_meant).and_then(|start| start.loaded()) else {
            return Ok(());
        };
        let chosen = self.chosen_options(base.options().keys().cloned());
        if self.game.is_some() || !chosen.is_empty() || self.opening.is_some() {
            self.prepared = Some(Arc::new(base.as_chosen(&chosen, self.opening.as_deref()).await?));
        }
        Ok(())
    }

    /// The game as it would begin, given how the `usual` one does.
    pub fn start(&self, usual: &Arc<dyn Step>) -> Result<Arc<dyn Step>, Fault> {
        match (&self.prepared, self.game.clone().unwrap_or_else(|| usual.game())) {
            (Some(prepared), _) => Ok(Arc::clone(prepared)),
            (None, GameName::Native(kind)) => {
                let start = native(self.native_start(kind, &**usual)?);
                // Most rooms can then share one.
                Ok(if start.starts_like(&**usual) { Arc::clone(usual) } else { start })
            }
            (None, game) if game == usual.game() && self.options.is_empty() && self.opening.is_none() => {
                Ok(Arc::clone(usual))
            }
            (None, _) => Err(ErrorCode::RoomMismatch.because(format!("the game here is {usual}"))),
        }
    }

    /// Those of the hello, and those of the query that have one of these names.
    fn chosen_options(&self, names: impl IntoIterator<Item = String>) -> Options {
        let queried =
            names.into_iter().filter_map(|name| Some((name.clone(), self.query.get(&name)?.clone())));
        queried.chain(self.options.clone()).collect()
    }

    /// The same for a native game of this kind.
    pub fn native_start(&self, kind: GameKind, usual: &dyn Step) -> Result<AnyGame, Fault> {
        let usual = Some(usual).filter(|usual| usual.game() == kind);
        let mut options =
            usual.filter(|_| !self.exact_options).map(|usual| usual.options().clone()).unwrap_or_default();
        options.extend(
            self.chosen_options((!self.query.is_empty()).then(|| kind.option_names()).into_iter().flatten()),
        );
        let mut game = AnyGame::new(kind, &options).map_err(|error| ErrorCode::BadOptions.because(error))?;

        let same_board = usual.filter(|usual| usual.options() == game.options());
        let opening = self.opening.as_deref().or(same_board.map(|usual| usual.moves())).unwrap_or_default();
        // It may come from a record of Go that goes on after two passes.
        game.replay_text(opening, |_| {})
            .map_err(|error| ErrorCode::BadOpening.because(format!("in the opening, {error}")))?;
        match game.outcome() {
            Some(_) => Err(ErrorCode::BadOpening.because("the opening leaves no game to play")),
            None => Ok(game),
        }
    }
}
