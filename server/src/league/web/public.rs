use arena_host::web::api::{Result, Worker};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use jiff::Timestamp;
use serde_json::json;

use super::Shared;
use crate::league::schedule;
use crate::league::state::State;

pub async fn describe(Extension(league): Shared, worker: Worker) -> Result<Response> {
    worker.answer(move |_| Ok(description(&league.state()))).await
}

fn description(state: &State) -> Response {
    let (file, game) = (&state.file, state.file.start.game());
    let staff = state.entrants.iter().filter(|&(&player, _)| state.ratings[player].is_staff()).map(
        |(&player, entrant)| {
            let mut view = json!(state.rating_view(player));
            view["name"] = json!(entrant.name);
            view
        },
    );
    let activity = if state.ledger.league.is_paused {
        "paused"
    } else if state.problems.contains_key(schedule::PART) {
        "stuck"
    } else if state.is_resting {
        "resting"
    } else {
        "playing"
    };
    let league = json!({
        "title": file.title.clone().unwrap_or_else(|| format!("{} league", game.title())),
        "game": game,
        "options": file.start.options(),
        "seats": game.kind().seats,
        "ranked_by": game.kind().ranked_by,
        "state": activity,
        "deadline": file.league.deadline,
        "closed": file.league.deadline.is_some_and(|deadline| Timestamp::now() > deadline),
        "pseudonyms": file.league.pseudonyms,
        "games": state.games,
        "queue": state.queue().count(),
        "standings": state.standings(),
        "staff": Vec::from_iter(staff),
    });
    Json(league).into_response()
}
