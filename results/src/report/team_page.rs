//! What a team's page shows as HTML, and which games it names.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

pub struct TeamPage {
    pub name: String,
    /// Within the report's folder.
    pub file: String,
    pub(super) markdown: String,
    /// The games that its text names.
    pub named_games: Vec<Highlight>,
}

/// A game that is worth replaying.
#[derive(Clone)]
pub struct Highlight {
    pub id: String,
    /// The number of the move to show first; `None` for the end.
    pub at_move: Option<usize>,
}

impl Highlight {
    pub fn whole(id: &str) -> Self {
        Self { id: id.to_owned(), at_move: None }
    }
}

impl TeamPage {
    /// The elements of the page's text. Whatever a user has written, they have no link, image or markup of that user's.
    pub fn html(&self) -> String {
        let events =
            Parser::new_ext(&self.markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
                Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
                Event::Start(Tag::Link { .. } | Tag::Image { .. })
                | Event::End(TagEnd::Link | TagEnd::Image) => None,
                event => Some(event),
            });
        let mut elements = String::new();
        html::push_html(&mut elements, events);
        elements
    }
}
