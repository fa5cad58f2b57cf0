//! What a match or a rating shows so far, in the words of the command that plays it.

use anyhow::{Result, bail};

use super::duel::untimed_table;
use super::{PlaceFigures, RatingReport, Table, fixed, signed, verdict};
use crate::event::Plan;
use crate::record::{GameName, Record};
use crate::stats::{Duel, FEWEST_PAIRS};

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

    pub fn of_match(&self) -> Result<&Duel> {
        let Self::Match(duel, _) = self else { bail!("the event is not a match") };
        Ok(duel)
    }

    pub fn of_rating(&self) -> Result<&RatingReport> {
        let Self::Rating(report) = self else { bail!("the event is not a rating") };
        Ok(report)
    }

    /// Whether an SPRT has stopped the match.
    pub fn ends_early(&self) -> bool {
        let Self::Match(duel, _) = self else { return false };
        duel.sprt.as_ref().is_some_and(|sprt| sprt.has_stopped())
    }

    /// One short line, for while the games are played.
    pub fn so_far(&self) -> String {
        match self {
            Self::Match(duel, _) => match_so_far(duel),
            Self::Rating(report) => report.so_far(),
            Self::None => String::new(),
        }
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

fn match_so_far(duel: &Duel) -> String {
    let mut line = format!("{} {}", duel.sides[0].name, duel.tally);
    let estimate = duel.counted().estimate().filter(|_| duel.counted().total() >= FEWEST_PAIRS);
    if let Some([Some(elo), Some(low), Some(high)]) = estimate.map(|estimate| estimate.elo()) {
        let [elo, low, high] = [elo, low, high].map(signed);
        line += &format!(", Elo {elo} ({low} to {high})");
    }
    line + &duel.sprt.as_ref().map(|sprt| format!(", LLR {}", fixed(sprt.llr, 2))).unwrap_or_default()
}
