//! A match: two agents, pair after pair.

use std::sync::Arc;

use anyhow::Result;
use arena_games::Seat;
use arena_results::event::MatchPlan;
use arena_results::record::Record;
use arena_results::standings::EventResults;
use arena_results::store::Store;

use super::{Entrant, EventConfig, Next, ScheduledGame, Scheduler, openings};

pub struct Match<'a, F> {
    results: &'a mut EventResults,
    config: &'a EventConfig,
    /// Asked which games are played already, where some are.
    store: Option<&'a Store>,
    /// Made as they are needed, so that a long match starts at once.
    games: Box<dyn Iterator<Item = Result<ScheduledGame>> + 'a>,
    is_sequential: bool,
    on_game: F,
}

impl<'a, F: FnMut(&EventResults, &Record)> Match<'a, F> {
    /// Goes on from the stored games, which `results` must have counted. `on_game` is shown those that are played now.
    pub fn new(
        config: &'a EventConfig,
        entrants: &'a [Arc<Entrant>],
        plan: &MatchPlan,
        store: &'a Store,
        results: &'a mut EventResults,
        on_game: F,
    ) -> Self {
        let limit = plan.pairs;
        let pairs = (0..).take_while(move |&pair| limit.is_none_or(|limit| pair < limit));
        let numbered = pairs.zip(openings::each(&plan.openings, &config.start, config.seed));
        let games = numbered.flat_map(|(pair, opening)| match opening {
            Ok(opening) => ScheduledGame::pair(pair, [&entrants[0], &entrants[1]], &opening).map(Ok).into(),
            Err(error) => vec![Err(error)],
        });
        Self {
            store: (results.games() > 0).then_some(store),
            is_sequential: plan.sprt.is_some(),
            results,
            config,
            games: Box::new(games),
            on_game,
        }
    }
}

impl<F: FnMut(&EventResults, &Record)> Scheduler for Match<'_, F> {
    fn next(&mut self) -> Result<Next> {
        let has_stopped = self.results.conclusion.ends_early();
        for scheduled in &mut self.games {
            let scheduled = scheduled?;
            // A pair that is begun is finished, so that both agents have each seat equally often.
            if has_stopped && scheduled.players[Seat::One].number == 0 {
                self.games = Box::new(std::iter::empty());
                break;
            }
            if !self.store.map_or(Ok(false), |store| store.has_game(&self.config.game_id(&scheduled)))? {
                return Ok(Next::Play(vec![scheduled]));
            }
        }
        Ok(Next::Done)
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        self.results.add(record);
        (self.on_game)(self.results, record);
        Ok(())
    }

    fn is_sequential(&self) -> bool {
        self.is_sequential
    }
}
