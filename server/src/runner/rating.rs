//! A rating: one agent, pair after pair against the levels nearest to it.

use std::sync::Arc;

use anyhow::{Context, Result};
use arena_agents::BuiltIn;
use arena_games::Seat;
use arena_host::rules::{self, BuiltInAgent, Step};
use arena_results::event::{Openings, RatingPlan};
use arena_results::record::Record;
use arena_results::stats::LevelPicker;

use super::{Entrant, EventConfig, Next, ScheduledGame, Scheduler, openings};

/// The agent is the first entrant, and level N the N-th after it. A clock would weaken the levels, so they have none.
pub fn entrants(plan: &RatingPlan, game: &dyn Step) -> Result<Vec<Arc<Entrant>>> {
    let mut entrants = Entrant::named(std::slice::from_ref(&plan.agent), &plan.conditions, game)?;
    BuiltInAgent::new(game, BuiltIn::LADDER[0], 0)?;
    entrants.extend((1..).zip(BuiltIn::LADDER).map(|(number, level)| Entrant::untimed(number, level)));
    Ok(entrants)
}

pub struct Rating<'a, F> {
    entrants: &'a [Arc<Entrant>],
    pairs: u32,
    picker: LevelPicker,
    openings: rules::Openings,
    /// Of the pair that was begun last.
    second_game: Option<ScheduledGame>,
    on_game: F,
}

impl<'a, F: FnMut(&Record)> Rating<'a, F> {
    pub fn new(config: &EventConfig, entrants: &'a [Arc<Entrant>], plan: &RatingPlan, on_game: F) -> Self {
        Self {
            entrants,
            pairs: plan.pairs,
            picker: LevelPicker::new(plan.ladder),
            openings: openings::each(&Openings::Auto, &config.start, config.seed),
            second_game: None,
            on_game,
        }
    }
}

impl<F: FnMut(&Record)> Scheduler for Rating<'_, F> {
    fn next(&mut self) -> Result<Next> {
        if let Some(scheduled) = self.second_game.take() {
            return Ok(Next::Play(vec![scheduled]));
        }
        let pair = self.picker.chosen();
        if pair == self.pairs {
            return Ok(Next::Done);
        }
        let Some(level) = self.picker.choose() else { return Ok(Next::AwaitResults) };
        let opening = self.openings.next().context("no more openings can be drawn")??;
        let [first, second] =
            ScheduledGame::pair(pair, [&self.entrants[0], &self.entrants[1 + level]], &opening);
        self.second_game = Some(second);
        Ok(Next::Play(vec![first]))
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        let seat = if record.players[Seat::One] == self.entrants[0].name { Seat::One } else { Seat::Two };
        self.picker.add(record.pair.context("a game belongs to no pair")?, record.half_points(seat));
        (self.on_game)(record);
        Ok(())
    }
}
