use arena_games::{GameKind, Options};
use axum::Json;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Error, Parameters, Result, Worker};
use crate::lobby::GameRequest;
use crate::rules::Step;

#[derive(Deserialize)]
pub struct PreviewQuery {
    game: Option<GameKind>,
    options: Option<String>,
    #[serde(default)]
    exact_options: bool,
    #[serde(default)]
    moves: String,
    r#move: Option<String>,
}

pub async fn preview(worker: Worker, Parameters(query): Parameters<PreviewQuery>) -> Result<Response> {
    let usual = worker.site.lobby.usual.clone();
    worker.answer(move |_| try_move(&*usual, &query)).await
}

/// An illegal move is an answer, not an error: the page asks about those on purpose.
fn try_move(usual: &dyn Step, query: &PreviewQuery) -> Result<Json<Value>> {
    let kind = query.game.or(usual.game().native());
    let kind = kind.ok_or_else(|| {
        Error::bad(format!("{} has no preview, which is only for the native games", usual.game()))
    })?;
    let options: Options = serde_json::from_str(query.options.as_deref().unwrap_or("{}"))
        .map_err(|error| Error::bad(format!("options must be a JSON object: {error}")))?;
    // `moves` are the whole game, so the server's own opening has no place before them.
    let mut game = GameRequest {
        opening: query.exact_options.then(String::new),
        options,
        exact_options: query.exact_options,
        ..GameRequest::default()
    }
    .native_start(kind, usual)
    .map_err(|fault| Error::bad(fault.message))?;
    game.replay_text(&query.moves, |_| {}).map_err(Error::bad)?;
    if let Some(text) = &query.r#move {
        let unreadable = format!("{text:?} is not a move in {}'s notation", game.kind());
        if let Err(reason) = game.play(game.read_move(text).ok_or_else(|| Error::bad(unreadable))?) {
            return Ok(Json(json!({ "legal": false, "reason": reason.0 })));
        }
    }
    Ok(Json(json!({
        "legal": true,
        "over": game.outcome().is_some(),
        "winner": game.outcome().and_then(|outcome| outcome.winner()),
        "position": game.snapshot(),
    })))
}
