use std::sync::Arc;

use arena_games::{AnyGame, GameKind, Options};
use arena_protocol::{ErrorCode, Fault};

use crate::rules::{Step, Viewer, native};

/// What a hello says of the game to play. What it leaves out is the room's or the server's to say.
#[derive(Clone, Debug, Default)]
pub struct GameRequest {
    pub game: Option<GameKind>,
    pub options: Options,
    /// Whether an option that is left out is the game's default, whatever is usual here.
    pub exact_options: bool,
    /// The keys of the URL's query, which count where they are options of the game.
    pub query: Options,
    pub opening: Option<String>,
}

impl GameRequest {
    /// The game as it would begin, given how the `usual` one does.
    pub fn start(&self, usual: &Arc<dyn Step>) -> Result<Arc<dyn Step>, Fault> {
        match self.game.or(usual.game().native()) {
            Some(kind) => self.native_start(kind, &**usual).map(native),
            None if self.options.is_empty() && self.opening.is_none() => Ok(Arc::clone(usual)),
            None => Err(ErrorCode::BadOptions
                .because(format!("{} has no options or openings to choose", usual.game()))),
        }
    }

    /// The same for a native game of this kind.
    pub fn native_start(&self, kind: GameKind, usual: &dyn Step) -> Result<AnyGame, Fault> {
        let usual = Some(usual).filter(|usual| usual.game() == kind);
        let mut options =
            usual.filter(|_| !self.exact_options).map(|usual| usual.options().clone()).unwrap_or_default();
        if !self.query.is_empty() {
            options.extend(
                kind.option_names()
                    .into_iter()
                    .filter_map(|name| Some((name.clone(), self.query.get(&name)?.clone()))),
            );
        }
        options.extend(self.options.clone());
        let mut game = AnyGame::new(kind, &options).map_err(|error| ErrorCode::BadOptions.because(error))?;

        let same_board = usual.filter(|usual| usual.options() == game.options());
        let opening = self
            .opening
            .as_deref()
            .or(same_board.map(|usual| usual.moves(Viewer::Spectator)))
            .unwrap_or_default();
        // It may come from a record of Go that goes on after two passes.
        game.replay_text(opening, |_| {})
            .map_err(|error| ErrorCode::BadOpening.because(format!("in the opening, {error}")))?;
        match game.outcome() {
            Some(_) => Err(ErrorCode::BadOpening.because("the opening leaves no game to play")),
            None => Ok(game),
        }
    }
}
