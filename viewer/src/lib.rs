//! The viewer's files, embedded so that the `arena` binary is the whole product. It is for the server alone.

#![doc(hidden)]

use rust_embed::{Embed, EmbeddedFile};

#[derive(Embed)]
#[folder = "static"]
struct Static;

/// The first path segments that the page routes by itself.
const PAGES: [&str; 9] = ["", "play", "rooms", "room", "games", "game", "events", "event", "leaderboard"];

/// The file that answers a request for `path`, which starts with `/`.
pub fn file(path: &str) -> Option<EmbeddedFile> {
    let path = path.strip_prefix('/')?;
    let is_page = path.split('/').next().is_some_and(|segment| PAGES.contains(&segment));
    Static::get(path).or_else(|| is_page.then(|| Static::get("index.html"))?)
}
