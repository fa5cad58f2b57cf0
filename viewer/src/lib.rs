//! The viewer's files, embedded so that the `arena` binary is the whole product. It is for the server alone.

#![doc(hidden)]

pub mod bundle;

use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// By extension. A file of any other kind is not served.
const MEDIA_TYPES: [(&str, &str); 4] = [
    ("css", "text/css; charset=utf-8"),
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("svg", "image/svg+xml"),
];

/// The first path segments that the page routes by itself.
const PAGES: [&str; 11] =
    ["", "play", "rooms", "room", "games", "game", "events", "event", "leaderboard", "team", "staff"];

pub struct File {
    pub media_type: &'static str,
    pub contents: &'static [u8],
}

/// The file that answers a request for `path`, which starts with `/`.
pub fn file(path: &str) -> Option<File> {
    let path = path.strip_prefix('/')?;
    let is_page = path.split('/').next().is_some_and(|segment| PAGES.contains(&segment));
    let file = FILES.get_file(if is_page { "index.html" } else { path })?;
    let extension = file.path().extension()?;
    let &(_, media_type) = MEDIA_TYPES.iter().find(|&&(known, _)| extension == known)?;
    Some(File { media_type, contents: file.contents() })
}
