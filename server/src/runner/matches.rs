//! A match: two agents, pair after pair.

use std::sync::Arc;

use anyhow::Result;
use arena_host::rules;
use arena_protocol::Seated;
use arena_results::event::MatchPlan;
use arena_results::record::Record;
use arena_results::standings::EventResults;
use arena_results::store::Store;

use super::{Entrant, EventConfig, Next, SEEDS_IN_A_ROW, ScheduledGame, Scheduler, openings};

/// Each item is for one worker.
type Schedule<'a> = Box<dyn Iterator<Item = Result<Vec<ScheduledGame>>> + 'a>;

pub struct Match<'a, F> {
    results: &'a mut EventResults,
    config: &'a EventConfig,
    /// Asked which games are played already, where some are.
    store: Option<&'a Store>,
    /// Made as they are needed, so that a long match starts at once.
    games: Schedule<'a>,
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
        let (pairs, openings) =
            (plan.pairs.unwrap_or(u32::MAX), openings::each(&plan.openings, &config.start, config.seed));
        let schedule = if config.start.game().is_solo() { each_alone } else { against_each_other };
        Self {
            store: (results.games() > 0).then_some(store),
            is_sequential: plan.sprt.is_some(),
            results,
            config,
            games: schedule(entrants, pairs, openings),
            on_game,
        }
    }
}

fn against_each_other(entrants: &[Arc<Entrant>], pairs: u32, openings: rules::Openings) -> Schedule<'_> {
    Box::new((0..pairs).zip(openings).flat_map(|(pair, opening)| match opening {
        Ok(opening) => {
            let games = ScheduledGame::pair(pair, Seated::two(&entrants[0], &entrants[1]), &opening);
            games.into_iter().map(|game| Ok(vec![game])).collect()
        }
        Err(error) => vec![Err(error)],
    }))
}

/// A few seeds for A, and then the same ones for B.
fn each_alone(entrants: &[Arc<Entrant>], seeds: u32, mut openings: rules::Openings) -> Schedule<'_> {
    Box::new((0..seeds).step_by(SEEDS_IN_A_ROW).flat_map(move |first| {
        let starts =
            (first..seeds).take(SEEDS_IN_A_ROW).zip(&mut openings).map(|(pair, start)| Ok((pair, start?)));
        let games_of = |entrant, starts: &[_]| {
            let game = |(pair, start): &(u32, _)| ScheduledGame::pair(*pair, Seated::solo(entrant), start);
            Ok(starts.iter().flat_map(game).collect())
        };
        match starts.collect::<Result<Vec<_>>>() {
            Ok(starts) => entrants.iter().map(|entrant| games_of(entrant, &starts)).collect(),
            Err(error) => vec![Err(error)],
        }
    }))
}

impl<F: FnMut(&EventResults, &Record)> Scheduler for Match<'_, F> {
    fn next(&mut self) -> Result<Next> {
        let has_stopped = self.results.conclusion.ends_early();
        for games in &mut self.games {
            let games = games?;
            // A pair that is begun is finished, so that both agents have each seat equally often.
            if has_stopped && games[0].players.first.number == 0 {
                self.games = Box::new(std::iter::empty());
                break;
            }
            let mut missing = Vec::new();
            for scheduled in games {
                if !self.store.map_or(Ok(false), |store| store.has_game(&self.config.game_id(&scheduled)))? {
                    missing.push(scheduled);
                }
            }
            if !missing.is_empty() {
                return Ok(Next::Play(missing));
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
