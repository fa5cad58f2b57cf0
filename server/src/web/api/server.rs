use std::sync::Arc;

use arena_agents::BuiltIn;
use arena_games::GameKind;
use arena_results::formats::Format;
use axum::Json;
use axum::response::Response;
use serde_json::{Value, json};

use super::{Error, Result, Site, Worker};
use crate::lobby::{GameRequest, STOPPING};

pub async fn describe(worker: Worker) -> Result<Response> {
    // A page asks this to find out whether a new server has come, and may still be connected to the old one.
    if worker.site.stop.is_cancelled() {
        return Err(Error::unavailable(STOPPING));
    }
    let site = Arc::clone(&worker.site);
    worker.answer(move |_| Ok(description(&site))).await
}

fn description(site: &Site) -> Json<Value> {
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
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "default_game": site.lobby.usual.game(),
        "agent_port": site.agent_port,
        "share_url": site.share_url,
        "event": site.lobby.event,
        "games": games.collect::<Vec<_>>(),
    }))
}
