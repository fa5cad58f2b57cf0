//! A team's page as one HTML file, with the viewer's modules and the team's replays inside it.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use anyhow::{Context, Result};
use arena_results::event::{Counting, Plan};
use arena_results::record::{GameName, Info, Record, against};
use arena_results::report::{Highlight, TeamPage, count};
use arena_results::store::{Filter, Store};
use arena_viewer::bundle;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::api::positions;

/// Of one page. The bytes are those of its replays, as they are in the file.
const MAX_REPLAYS: usize = 40;
const MAX_REPLAY_BYTES: usize = 2 << 20;

const STYLES: [&str; 10] =
    ["base", "controls", "forms", "table", "stage", "panel", "graph", "loaded", "analysis", "team"];

/// The page can load nothing, and send nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'";

#[derive(Serialize)]
struct Replay<'a> {
    #[serde(flatten)]
    fields: Value,
    /// It stays text, since not all that an agent may send fits in a [`Value`].
    info: &'a [Option<Info>],
}

/// Makes the pages of one event.
pub struct TeamPages<'a> {
    store: &'a Store,
    event: &'a str,
    counting: Counting,
    /// The entries of a solo event all play the same seeds, so its games are secret while any are missing.
    is_secret: bool,
    styles_and_scripts: String,
}

impl<'a> TeamPages<'a> {
    pub fn new(store: &'a Store, event: &'a str, plan: &Plan, is_unfinished: bool) -> Self {
        let is_secret = is_unfinished && plan.game().is_solo();
        Self { store, event, counting: plan.counting(), is_secret, styles_and_scripts: viewer(plan.game()) }
    }

    pub fn html(&self, page: &TeamPage) -> Result<String> {
        let games = self.games(page)?;
        let replays = if self.is_secret { Vec::new() } else { self.replays(&page.name, &games)? };
        let note = match count(games.len() as u64, "game") {
            _ if games.is_empty() => "There are no games to replay.".to_owned(),
            _ if self.is_secret => {
                "All entries play the same games, so the replays stay secret until the event is finished."
                    .to_owned()
            }
            all => format!("This page has {} of the team's {all}, the worst results first.", replays.len()),
        };
        Ok(format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
{viewer}
</head>
<body>
<main>
<article>
{text}<h2>Replays</h2>
<p>{note}</p>
<noscript><p>The replays need JavaScript. Save this file, and open it in a browser.</p></noscript>
</article>
<section id="replays" aria-label="Replay"></section>
</main>
<div id="announcements" class="unseen" role="log"></div>
<script type="application/json" id="games">{games}</script>
</body>
</html>
"#,
            title = page.name.replace('&', "&amp;").replace('<', "&lt;"),
            viewer = self.styles_and_scripts,
            text = page.html(),
            // In JSON, a `<` can only be in a string.
            games = json!(replays).to_string().replace('<', "\\u003c"),
        ))
    }

    /// All the team's games that count, the most instructive first: those that the text names, then its worst result
    /// against each opponent, then its second worst, and so on.
    fn games(&self, page: &TeamPage) -> Result<Vec<Highlight>> {
        let filter =
            self.store.bounded(Filter { player: Some(page.name.clone()), ..Filter::of_event(self.event) })?;
        let mut by_opponent = HashMap::<_, Vec<_>>::new();
        self.store.results(&filter, |_, record| {
            let seat = record.players.seat_where(|name| *name == page.name);
            if let Some(seat) = seat.filter(|_| self.counting.of(&record).counts) {
                let result = record.score_of(seat).unwrap_or(record.half_points(seat).into());
                let opponent = record.players.iter().find(|&name| *name != page.name).cloned();
                by_opponent.entry(opponent).or_default().push((result, record.id));
            }
            Ok(())
        })?;
        let worse = |a: &(f64, String), b: &(f64, String)| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
        by_opponent.values_mut().for_each(|games| games.sort_by(worse));
        let mut rest: Vec<_> = by_opponent.values().flat_map(|games| games.iter().enumerate()).collect();
        rest.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| worse(a.1, b.1)));

        let mut games = page.named_games.clone();
        games.extend(rest.into_iter().map(|(_, (_, id))| Highlight::whole(id)));
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(game.id.clone()));
        Ok(games)
    }

    fn replays(&self, team: &str, games: &[Highlight]) -> Result<Vec<Value>> {
        let (mut replays, mut room) = (Vec::new(), MAX_REPLAY_BYTES);
        for Highlight { id, at_move } in games.iter().take(MAX_REPLAYS) {
            let record = self.store.game(id)?.with_context(|| format!("game {id} is no longer stored"))?;
            let seat = record.players.seat_where(|name| name == team);
            let record = record.without_output(seat);
            let packed = packed(&self.replay(&record)?)?;
            let Some(left) = room.checked_sub(packed.len()) else {
                // One huge game must not keep all others out, but a page that is nearly full is done.
                if room > MAX_REPLAY_BYTES / 2 { continue } else { break }
            };
            room = left;
            let players = against(&record.players);
            let label = format!("{players}: {} · {id}", record.result_text());
            replays
                .push(json!({ "id": id, "label": label, "seat": seat, "move": at_move, "packed": packed }));
        }
        Ok(replays)
    }

    /// It names each field, so that one that is added to records later does not reach a team unnoticed.
    fn replay<'r>(&self, record: &'r Record) -> Result<Replay<'r>> {
        let game = &record.game;
        let fields = json!({
            "about": {
                "name": game,
                "title": game.title(),
                "sides": game.sides(),
                "hidden": game.is_hidden(),
                "ranked_by": game.kind().ranked_by,
            },
            "review": self.store.review(record)?,
            "id": record.id,
            "options": record.options,
            "rules": record.rules,
            "players": record.players,
            "winner": record.winner,
            "reason": record.reason,
            "detail": record.detail,
            "moves": record.moves,
            "movers": record.movers.iter().map(|mover| mover.seat).collect::<Vec<_>>(),
            "opening_plies": record.opening_plies,
            "times_ms": record.times_ms,
            "positions": positions(record, 0)?,
            "analysis_depths": [],
        });
        Ok(Replay { fields, info: &record.info })
    }
}

/// A game's positions are much alike, so they shrink to a small part of their size.
fn packed(replay: &Replay) -> Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&serde_json::to_vec(replay)?)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}

/// The elements that hold the viewer.
fn viewer(game: &GameName) -> String {
    let painter = game.native().map(|kind| format!("painters/{}.js", kind.name()));
    let paths: Vec<_> = ["js/team-page.js"].into_iter().chain(painter.as_deref()).collect();
    let address = |source| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source)).into();
    let imports: Map<_, _> =
        bundle::modules(&paths).into_iter().map(|(name, source)| (name, address(source))).collect();
    format!(
        r#"<style>{}</style>
<script type="importmap">{}</script>
<script type="module">import "arena/js/team-page.js";</script>"#,
        bundle::styles(&STYLES),
        json!({ "imports": imports })
    )
}
