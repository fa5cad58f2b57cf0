use arena_games::{AnyGame, GameKind, Options};
use arena_protocol::{ErrorCode, Fault};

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
    pub fn start(&self, usual: &AnyGame) -> Result<AnyGame, Fault> {
        let kind = self.game.unwrap_or(usual.kind());
        let usual = Some(usual).filter(|usual| usual.kind() == kind);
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
        let opening = self.opening.as_deref().or(same_board.map(AnyGame::moves_text)).unwrap_or_default();
        // It may come from a record of Go that goes on after two passes.
        game.replay_text(opening, |_| {})
            .map_err(|error| ErrorCode::BadOpening.because(format!("in the opening, {error}")))?;
        match game.outcome() {
            Some(_) => Err(ErrorCode::BadOpening.because("the opening leaves no game to play")),
            None => Ok(game),
        }
    }
}
