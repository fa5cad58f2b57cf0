use std::sync::Arc;

use arena_games::{AnyGame, GameKind, Options};
use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Error, Parameters, Result, Site};

#[derive(Deserialize)]
pub struct PreviewQuery {
    game: Option<GameKind>,
    options: Option<String>,
    #[serde(default)]
    moves: String,
    r#move: String,
}

/// An illegal move is an answer, not an error: the page asks about those on purpose.
pub async fn preview(
    State(site): State<Arc<Site>>,
    Parameters(query): Parameters<PreviewQuery>,
) -> Result<Json<Value>> {
    let options: Options = serde_json::from_str(query.options.as_deref().unwrap_or("{}"))
        .map_err(|error| Error::bad(format!("options must be a JSON object: {error}")))?;
    let mut game =
        AnyGame::new(query.game.unwrap_or(site.lobby.usual.kind()), &options).map_err(Error::bad)?;
    game.play_text(&query.moves).map_err(Error::bad)?;
    let mv = game.read_move(&query.r#move);
    let mv = mv.ok_or_else(|| {
        Error::bad(format!("{:?} is not a move in {}'s notation", query.r#move, game.kind()))
    })?;
    Ok(Json(match game.play(mv) {
        Ok(()) => json!({
            "legal": true,
            "over": game.outcome().is_some(),
            "winner": game.outcome().and_then(|outcome| outcome.winner()),
            "position": game.snapshot(),
        }),
        Err(reason) => json!({ "legal": false, "reason": reason.0 }),
    }))
}
