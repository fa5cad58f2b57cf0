use std::sync::Arc;

use arena_agents::BuiltIn;
use arena_games::GameKind;
use arena_results::formats::Format;
use arena_results::record::GameName;
use axum::Json;
use axum::response::Response;
use serde_json::{Value, json};

use super::{Error, Result, Site, Worker};
use crate::lobby::{GameRequest, STOPPING};
use crate::rules::loaded::Position;
use crate::rules::{Step, Viewer};

pub async fn describe(worker: Worker) -> Result<Response> {
    // A page asks this to find out whether a new server has come, and may still be connected to the old one.
    if worker.site.stop.is_cancelled() {
        return Err(Error::unavailable(STOPPING));
    }
    let site = Arc::clone(&worker.site);
    worker.answer(move |job| Ok(description(&site, &job.store.loaded_games()?))).await
}

fn description(site: &Site, stored: &[GameName]) -> Json<Value> {
    let games = GameKind::ALL.iter().filter_map(|&kind| {
        let start = GameRequest::default().native_start(kind, &*site.lobby.usual).ok()?;
        let about = kind.about();
        Some(json!({
            "name": about.name,
            "aliases": about.aliases,
            "title": about.title,
            "sides": about.sides,
            "action_fields": about.action_fields,
            "options": start.options(),
            "levels": BuiltIn::LEVELS,
            "ladder": BuiltIn::LADDER,
            "algorithms": BuiltIn::algorithms(kind),
            "formats": Format::of(&kind.into()).collect::<Vec<_>>(),
            "start": start.snapshot(),
        }))
    });
    let games =
        games.chain(site.lobby.usual.loaded().map(|start| loaded_game(start, site.lobby.event.is_some())));
    let stored = stored.iter().filter(|&game| *game != site.lobby.usual.game()).map(|game| {
        json!({
            "name": game,
            "title": game.title(),
            "sides": game.sides(),
            "formats": Format::of(game).collect::<Vec<_>>(),
            "seats": game.kind().seats,
            "hidden": game.is_hidden(),
            "ranked_by": game.kind().ranked_by,
        })
    });
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "default_game": site.lobby.usual.game(),
        "agent_port": site.agent_port,
        "share_url": site.share_url,
        "event": site.lobby.event,
        "league": site.is_league,
        "read_only": site.pool.is_read_only(),
        "games": games.collect::<Vec<_>>(),
        "stored_games": stored.collect::<Vec<_>>(),
    }))
}

fn loaded_game(start: &Position, is_in_event: bool) -> Value {
    let (rules, game) = (&start.rules, &start.rules.game);
    let searching = |names: &'static [&'static str]| if rules.can_search() { names } else { &[] };
    json!({
        "name": game,
        "aliases": [],
        "title": game.title(),
        "sides": game.sides(),
        "action_fields": start.action_fields(),
        "options": start.options(),
        "levels": searching(&BuiltIn::LEVELS),
        "ladder": searching(&BuiltIn::LADDER),
        "algorithms": rules.algorithms(),
        "formats": Format::of(game).collect::<Vec<_>>(),
        "start": start.view(Viewer::of_start(game, is_in_event)),
        "rules": rules.about.rules,
        "choices": rules.about.choices,
        "chance": game.has_chance(),
        "seats": game.kind().seats,
        "hidden": game.is_hidden(),
        "ranked_by": game.kind().ranked_by,
        "digest": rules.digest(),
    })
}
