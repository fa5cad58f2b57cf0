//! A rating: one agent, pair after pair against the levels nearest to it.

use std::time::Duration;

use anyhow::{Context, Result};
use arena_agents::BuiltIn;
use arena_games::{AnyGame, Seat};

use super::{Contest, Director, Entrant, Fixture, Next, NoStart, openings};
use crate::event::{Openings, RatingPlan};
use crate::record::Record;
use crate::stats::Climb;

/// The agent is the first entrant, and level N the N-th after it. A clock would weaken the levels, so they have none.
pub fn contest(event: String, plan: &RatingPlan, pace: Duration) -> Result<Contest> {
    let mut contest = Contest::new(event, &plan.conditions, std::slice::from_ref(&plan.agent), pace)?;
    contest.entrants.extend(BuiltIn::LADDER.map(Entrant::untimed));
    Ok(contest)
}

pub struct Rating<'a, F> {
    contest: &'a Contest,
    pairs: u32,
    climb: Climb,
    openings: Box<dyn Iterator<Item = Result<AnyGame>>>,
    /// Of the pair that was begun last.
    second_game: Option<Fixture>,
    on_game: F,
}

impl<'a, F: FnMut(&Record)> Rating<'a, F> {
    pub fn new(contest: &'a Contest, plan: &RatingPlan, on_game: F) -> Self {
        Self {
            contest,
            pairs: plan.pairs,
            climb: Climb::new(plan.ladder),
            openings: openings::each(&Openings::Auto, &contest.start, contest.seed),
            second_game: None,
            on_game,
        }
    }
}

impl<F: FnMut(&Record)> Director for Rating<'_, F> {
    fn next(&mut self) -> Result<Next> {
        if let Some(fixture) = self.second_game.take() {
            return Ok(Next::Play(vec![fixture]));
        }
        let pair = self.climb.chosen();
        if pair == self.pairs {
            return Ok(Next::Done);
        }
        let Some(level) = self.climb.choose() else { return Ok(Next::AwaitResults) };
        let opening = self.openings.next().context("no more openings can be drawn")??;
        let [first, second] = Fixture::pair(pair, [0, 1 + level], &opening);
        self.second_game = Some(second);
        Ok(Next::Play(vec![first]))
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        let seat =
            if record.players[Seat::One] == self.contest.entrants[0].name { Seat::One } else { Seat::Two };
        self.climb.add(record.pair.context("a game belongs to no pair")?, record.half_points(seat));
        (self.on_game)(record);
        Ok(())
    }

    fn cannot_start(&mut self, failure: NoStart) -> Result<()> {
        Err(self.contest.no_start(&failure))
    }
}
