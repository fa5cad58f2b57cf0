//! What a match or a rating shows so far, in the words of the command that plays it.

use super::duel::untimed_table;
use super::{PlaceFigures, RatingReport, Table, verdict};
use crate::event::Plan;
use crate::record::{GameName, Record};
use crate::stats::Duel;

#[derive(Default)]
pub enum Conclusion {
    Match(Box<Duel>, GameName),
    Rating(Box<RatingReport>),
    /// A tournament's standings speak for themselves.
    #[default]
    None,
}

impl Conclusion {
    pub fn of(plan: &Plan) -> Self {
        match plan {
            Plan::Match(plan) => Self::Match(plan.duel().into(), plan.conditions.game.clone()),
            Plan::Imported { game, names } => {
                Self::Match(Duel::new(names.clone(), None).into(), game.clone())
            }
            Plan::Rating(plan) => Self::Rating(RatingReport::of(plan).into()),
            Plan::ImportedRating { game, name } => {
                Self::Rating(RatingReport::imported(name, game.clone()).into())
            }
            Plan::Tournament(_) => Self::None,
        }
    }

    pub fn add(&mut self, record: &Record) {
        match self {
            Self::Match(duel, _) => _ = duel.add(record),
            Self::Rating(report) => report.add(record, None),
            Self::None => {}
        }
    }

    /// Whether an SPRT has stopped the match.
    pub fn ends_early(&self) -> bool {
        let Self::Match(duel, _) = self else { return false };
        duel.sprt.as_ref().is_some_and(|sprt| sprt.has_stopped())
    }

    pub fn table(&self) -> Option<Table> {
        match self {
            Self::Match(duel, game) => Some(untimed_table(duel, game)),
            Self::Rating(report) => Some(report.table()),
            Self::None => None,
        }
    }

    pub fn place(&self) -> Option<PlaceFigures> {
        if let Self::Rating(report) = self { report.place_figures() } else { None }
    }

    /// The verdict, and then what qualifies it.
    pub fn sentences(&self) -> Vec<String> {
        match self {
            Self::Match(duel, game) => verdict(duel, game),
            Self::Rating(report) => report.sentences().into_iter().rev().collect(),
            Self::None => Vec::new(),
        }
    }
}
