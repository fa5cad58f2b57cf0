//! What a team's page shows as HTML, and which of its games it can replay.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use crate::event::Counting;
use crate::store::{Filter, Store};

pub struct TeamPage {
    pub name: String,
    /// Within the report's folder.
    pub file: String,
    pub(super) markdown: String,
    /// The games that its text names.
    pub(super) named_games: Vec<Highlight>,
}

/// A game that is worth replaying.
#[derive(Clone)]
pub struct Highlight {
    pub id: String,
    /// The number of the move to show first; `None` for the end.
    pub at_move: Option<usize>,
}

impl Highlight {
    pub(super) fn whole(id: &str) -> Self {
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

    /// All the team's games that count, the most instructive first: those that the text names, then its worst result
    /// against each opponent, then its second worst, and so on.
    pub fn games(&self, store: &Store, event: &str, counting: &Counting) -> Result<Vec<Highlight>> {
        let filter = store.bounded(Filter { player: Some(self.name.clone()), ..Filter::of_event(event) })?;
        let mut by_opponent = HashMap::<_, Vec<_>>::new();
        store.results(&filter, |_, record| {
            let seat = record.players.seat_where(|name| *name == self.name);
            if let Some(seat) = seat.filter(|_| counting.of(&record).counts) {
                let result = record.score_of(seat).unwrap_or(record.half_points(seat).into());
                let opponent = record.players.iter().find(|&name| *name != self.name).cloned();
                by_opponent.entry(opponent).or_default().push((result, record.id));
            }
            Ok(())
        })?;
        let worse = |a: &(f64, String), b: &(f64, String)| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
        by_opponent.values_mut().for_each(|games| games.sort_by(worse));
        let mut rest: Vec<_> = by_opponent.values().flat_map(|games| games.iter().enumerate()).collect();
        rest.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| worse(a.1, b.1)));

        let mut games = self.named_games.clone();
        games.extend(rest.into_iter().map(|(_, (_, id))| Highlight::whole(id)));
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(game.id.clone()));
        Ok(games)
    }
}
