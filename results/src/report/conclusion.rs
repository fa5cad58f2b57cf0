//! What an event shows so far, in the words of the command that plays it.

use anyhow::{Result, bail};

use super::duel::untimed_table;
use super::{
    PlaceFigures, RatingReport, ScoreMatch, ScoreRating, Table, TuningReport, fixed, signed, verdict,
};
use crate::event::{MatchPlan, Plan};
use crate::record::{GameName, Record};
use crate::stats::{Duel, FEWEST_PAIRS, Stronger};

#[derive(Default)]
pub enum Conclusion {
    Match(Box<Duel>, GameName),
    Rating(Box<RatingReport>),
    /// The same two in a game that is ranked by score.
    ScoreMatch(Box<ScoreMatch>),
    ScoreRating(Box<ScoreRating>),
    Tuning(Box<TuningReport>),
    /// A tournament's standings speak for themselves.
    #[default]
    None,
}

impl Conclusion {
    pub fn of(plan: &Plan) -> Self {
        let is_by_score = plan.game().is_ranked_by_score();
        let score_match = |names| Self::ScoreMatch(ScoreMatch::new(names, plan).into());
        let score_rating = |name| Self::ScoreRating(ScoreRating::new(name, plan).into());
        match plan {
            Plan::Match(own) if is_by_score => score_match(own.names()),
            Plan::Imported { names, .. } if is_by_score => score_match(names.clone()),
            Plan::Rating(own) if is_by_score => score_rating(&own.agent.name),
            Plan::ImportedRating { name, .. } if is_by_score => score_rating(name),
            Plan::Match(plan) => Self::Match(plan.duel().into(), plan.conditions.game.clone()),
            Plan::Imported { game, names } => {
                Self::Match(Duel::new(names.clone(), None).into(), game.clone())
            }
            Plan::Rating(own) => Self::Rating(RatingReport::new(&own.agent.name, plan).into()),
            Plan::ImportedRating { name, .. } => Self::Rating(RatingReport::new(name, plan).into()),
            Plan::Tuning(plan) => Self::Tuning(TuningReport::new(plan).into()),
            Plan::Tournament(_) => Self::None,
        }
    }

    pub fn add(&mut self, record: &Record) {
        match self {
            Self::Match(duel, _) => _ = duel.add(record),
            Self::Rating(report) => report.add(record, None),
            Self::ScoreMatch(report) => report.add(record),
            Self::ScoreRating(report) => report.add(record),
            Self::Tuning(report) => report.add(record),
            Self::None => {}
        }
    }

    /// Takes the plan of a match that is resumed, which has the same agents, openings and SPRT.
    pub fn resume(&mut self, plan: &MatchPlan) {
        match self {
            Self::Match(duel, _) => plan.qualify(duel),
            Self::ScoreMatch(report) => report.plan = Plan::Match(plan.clone().into()),
            _ => {}
        }
    }

    /// Whether a match has enough games for a verdict.
    pub fn has_verdict(&self) -> bool {
        match self {
            Self::Match(duel, _) => duel.counted().total() >= FEWEST_PAIRS,
            Self::ScoreMatch(report) => report.duel.has_enough_pairs(),
            _ => false,
        }
    }

    /// `None` unless it is a match.
    pub fn stronger(&self) -> Option<Stronger> {
        match self {
            Self::Match(duel, _) => Some(duel.stronger()),
            Self::ScoreMatch(report) => Some(report.duel.stronger()),
            _ => None,
        }
    }

    pub fn of_tuning(&self) -> Result<&TuningReport> {
        let Self::Tuning(report) = self else { bail!("the event is not a tuning") };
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
            Self::ScoreMatch(report) => report.so_far(),
            Self::ScoreRating(report) => report.so_far(),
            Self::Tuning(report) => report.so_far(),
            Self::None => String::new(),
        }
    }

    pub fn table(&self) -> Option<Table> {
        match self {
            Self::Match(duel, game) => Some(untimed_table(duel, game)),
            Self::Rating(report) => Some(report.table()),
            Self::ScoreMatch(report) => Some(report.table()),
            Self::ScoreRating(report) => Some(report.table()),
            Self::Tuning(report) => Some(report.table()),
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
            Self::ScoreMatch(report) => report.sentences(),
            Self::ScoreRating(report) => report.sentences(),
            Self::Tuning(report) => report.sentences(),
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
