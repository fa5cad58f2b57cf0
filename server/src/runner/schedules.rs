//! The games of a match, a round-robin and a tuning. They are made as they are needed, so that a long event starts at once.

use std::sync::Arc;

use anyhow::{Context, Result};
use arena_host::rules::Step;
use arena_protocol::Seated;
use arena_results::event::{MatchPlan, Openings, TuningPlan};

use super::resumable::Schedule;
use super::{Entrant, EventConfig, GAMES_IN_A_ROW, Next, ScheduledGame, openings};

pub fn of_match<'a>(config: &EventConfig, entrants: &'a [Arc<Entrant>], plan: &MatchPlan) -> Schedule<'a> {
    let pairs = plan.pairs.unwrap_or(u32::MAX);
    if config.start.game().is_solo() {
        return of_pairings(config, entrants, vec![Seated::solo(0), Seated::solo(1)], pairs, &plan.openings);
    }
    let mut openings = (0..pairs).zip(openings::each(&plan.openings, &config.start, config.seed));
    let mut second_game = Vec::new();
    Box::new(move |results| {
        // A pair that is begun is finished, so that both agents have each seat equally often.
        if !second_game.is_empty() {
            return Ok(Next::Play(std::mem::take(&mut second_game)));
        }
        let next = (!results.conclusion.ends_early()).then(|| openings.next()).flatten();
        let Some((pair, opening)) = next else { return Ok(Next::Done) };
        let mut games = ScheduledGame::pair(pair, Seated::two(&entrants[0], &entrants[1]), &opening?);
        second_game = games.split_off(1);
        Ok(Next::Play(games))
    })
}

/// A few pairs of each pairing in turn, so that partial results are fair and no program is started for each game.
pub fn of_pairings<'a>(
    config: &EventConfig,
    entrants: &'a [Arc<Entrant>],
    pairings: Vec<Seated<usize>>,
    pairs: u32,
    openings: &Openings,
) -> Schedule<'a> {
    let pairs_in_a_row = GAMES_IN_A_ROW / config.start.game().seats().len();
    let mut openings = (0..pairs).zip(openings::each(openings, &config.start, config.seed));
    let (mut starts, mut turns) = (Vec::<(u32, Arc<dyn Step>)>::new(), (0..pairings.len()).cycle());
    Box::new(move |_| {
        let turn = turns.next().context("there are no pairings")?;
        if turn == 0 {
            let next = openings.by_ref().take(pairs_in_a_row);
            starts = next.map(|(pair, start)| Ok((pair, start?))).collect::<Result<_>>()?;
        }
        let players = pairings[turn].map(|&number| &entrants[number]);
        let games: Vec<_> =
            starts.iter().flat_map(|(pair, start)| ScheduledGame::pair(*pair, players, start)).collect();
        Ok(if games.is_empty() { Next::Done } else { Next::Play(games) })
    })
}

/// Each pair has two new entrants, whose values follow from the results of earlier pairs.
pub fn of_tuning<'a>(config: &'a EventConfig, plan: &'a TuningPlan) -> Schedule<'a> {
    let mut openings =
        openings::each(&Openings::Auto, &config.start, config.seed).skip(plan.test_pairs as usize);
    let mut begun = 0;
    Box::new(move |results| {
        if begun == plan.pairs {
            return Ok(Next::Done);
        }
        let Some(values) = results.conclusion.of_tuning()?.spsa.trial(begun as usize) else {
            return Ok(Next::AwaitResults);
        };
        let agents: Vec<_> =
            plan.names().into_iter().zip(values).map(|(name, own)| plan.agent_with(name, &own)).collect();
        let renumbered = |own: Arc<Entrant>| {
            Arc::new(Entrant { number: 2 * begun as usize + own.number, ..Entrant::clone(&own) })
        };
        let entrants: Vec<_> =
            Entrant::named(&agents, &plan.conditions, &*config.start)?.into_iter().map(renumbered).collect();
        let (pair, opening) =
            (plan.test_pairs + begun, openings.next().context("no more openings can be drawn")??);
        begun += 1;
        Ok(Next::Play(match config.start.game().is_solo() {
            true => entrants
                .iter()
                .flat_map(|own| ScheduledGame::pair(pair, Seated::solo(own), &opening))
                .collect(),
            false => ScheduledGame::pair(pair, Seated::two(&entrants[0], &entrants[1]), &opening),
        }))
    })
}
