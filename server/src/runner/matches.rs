//! A match: two agents, pair after pair.

use std::sync::Arc;

use anyhow::Result;
use arena_games::Seat;
use arena_results::event::MatchPlan;
use arena_results::record::Record;
use arena_results::stats::Duel;
use arena_results::store::Store;

use super::{Entrant, EventConfig, Next, ScheduledGame, Scheduler, openings};

pub struct Match<'a, F> {
    duel: &'a mut Duel,
    config: &'a EventConfig,
    /// Asked which games are played already, where some are.
    store: Option<&'a Store>,
    /// Made as they are needed, so that a long match starts at once.
    games: Box<dyn Iterator<Item = Result<ScheduledGame>> + 'a>,
    on_game: F,
}

impl<'a, F: FnMut(&Duel, &Record)> Match<'a, F> {
    /// Goes on from the stored games, which `duel` must have counted. `on_game` is shown those that are played now.
    pub fn new(
        config: &'a EventConfig,
        entrants: &'a [Arc<Entrant>],
        plan: &MatchPlan,
        store: &'a Store,
        duel: &'a mut Duel,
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
            store: (duel.tally.games() > 0).then_some(store),
            duel,
            config,
            games: Box::new(games),
            on_game,
        }
    }
}

impl<F: FnMut(&Duel, &Record)> Scheduler for Match<'_, F> {
    fn next(&mut self) -> Result<Next> {
        let has_stopped = self.duel.sprt.as_ref().is_some_and(|sprt| sprt.has_stopped());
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
        self.duel.add(record);
        (self.on_game)(self.duel, record);
        Ok(())
    }

    fn is_sequential(&self) -> bool {
        self.duel.sprt.is_some()
    }
}
