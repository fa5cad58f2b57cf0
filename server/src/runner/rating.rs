//! A rating: one agent, pair after pair against the levels nearest to it. In a game that is ranked by score, it
//! meets a few levels in turn, or plays alone.

use std::sync::Arc;

use anyhow::{Context, Result};
use arena_agents::BuiltIn;
use arena_games::Seat;
use arena_host::rules::{self, BuiltInAgent, Step};
use arena_protocol::Seated;
use arena_results::event::{Openings, RatingPlan};
use arena_results::record::Record;
use arena_results::stats::LevelPicker;

use super::{Entrant, EventConfig, Next, ScheduledGame, Scheduler, openings};

/// Those that an agent meets in a game that is ranked by score. They are `easy`, `medium` and `hard`.
const SCORE_LEVELS: [&str; 3] = [BuiltIn::LADDER[2], BuiltIn::LADDER[4], BuiltIn::LADDER[6]];

/// The agent is the first entrant, and the levels follow it. A clock would weaken the levels, so they have none.
pub fn entrants(plan: &RatingPlan, game: &dyn Step) -> Result<Vec<Arc<Entrant>>> {
    let mut entrants = Entrant::named(std::slice::from_ref(&plan.agent), &plan.conditions, game)?;
    entrants.extend((1..).zip(opponents(game)?).map(|(number, name)| Entrant::untimed(number, name)));
    Ok(entrants)
}

pub fn opponents(start: &dyn Step) -> Result<&'static [&'static str]> {
    let has_levels = BuiltInAgent::new(start, BuiltIn::LADDER[0], 0);
    Ok(match start.game() {
        game if game.is_solo() => &[],
        game if game.is_ranked_by_score() => has_levels.map_or(&["random"], |_| &SCORE_LEVELS),
        _ => has_levels
            .map(|_| &BuiltIn::LADDER)
            .context("a rating needs the built-in levels. Use `arena match` instead")?,
    })
}

pub struct Rating<'a, F> {
    entrants: &'a [Arc<Entrant>],
    pairs: u32,
    begun: u32,
    /// `None` in a game that is ranked by score.
    picker: Option<LevelPicker>,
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
            begun: 0,
            picker: (!config.start.game().is_ranked_by_score()).then(|| LevelPicker::new(plan.ladder)),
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
        let (pair, opponents) = (self.begun, &self.entrants[1..]);
        if pair == self.pairs {
            return Ok(Next::Done);
        }
        let opponent = match self.picker.as_mut().map(LevelPicker::choose) {
            Some(Some(level)) => opponents.get(level),
            Some(None) => return Ok(Next::AwaitResults),
            None => (pair as usize).checked_rem(opponents.len()).map(|turn| &opponents[turn]),
        };
        let opening = self.openings.next().context("no more openings can be drawn")??;
        let mut games =
            ScheduledGame::pair(pair, Seated { first: &self.entrants[0], second: opponent }, &opening);
        (self.begun, self.second_game) = (pair + 1, games.drain(1..).next());
        Ok(Next::Play(games))
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        let seat = if record.players[Seat::One] == self.entrants[0].name { Seat::One } else { Seat::Two };
        let pair = record.pair.context("a game belongs to no pair")?;
        self.picker.iter_mut().for_each(|picker| picker.add(pair, record.half_points(seat)));
        (self.on_game)(record);
        Ok(())
    }
}
