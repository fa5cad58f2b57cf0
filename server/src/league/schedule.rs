//! Gives the runner the games that the matchmaker chooses, and keeps it running whatever goes wrong.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arena_host::rules::{self, Step};
use arena_host::web::Server;
use arena_results::event::Openings;
use arena_results::ids;
use arena_results::record::Record;
use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tracing::warn;

use super::state::{Bench, State};
use super::{League, retry_delay};
use crate::runner::{Entrant, Next, Runner, ScheduledGame, Scheduler, StartFailure, openings};

/// While the state has a problem of this part, no game is played.
pub const PART: &str = "the games have stopped, and will be tried again";

/// How long a player that could not start gets no game.
const BENCH_TIME: Duration = Duration::from_secs(60);
const BENCH_POLL: Duration = Duration::from_secs(10);

/// A drawer of openings remembers them all, so it is replaced after this many.
const OPENINGS_IN_A_ROW: usize = 1000;

pub async fn play(league: &Arc<League>, runner: &Runner, server: &Server) {
    prepare_staff(league).await;
    let mut failures = 0;
    loop {
        // Openings are drawn ahead, so those of the last run may hold its failure.
        let (openings, games) = (Box::new(std::iter::empty()), league.state().games);
        let mut scheduler = LeagueScheduler { league, changes: league.changes.subscribe(), openings };
        let outcome = runner.run(server, &mut scheduler, std::future::pending()).await;
        league.update(|state| {
            state.matchmaker.end_all();
            state.note(PART, outcome.map(drop));
        });
        failures = if league.state().games == games { failures + 1 } else { 1 };
        sleep(retry_delay(failures)).await;
        league.update(|state| state.note(PART, Ok(())));
    }
}

async fn prepare_staff(league: &League) {
    let cores = league.cores.take().await;
    for submission in &league.staff {
        let problem = match submission.prepare_on(Some(&cores.cores), drop).await {
            Ok(Ok(())) => continue,
            Ok(Err(failure)) => failure.to_string(),
            Err(error) => format!("{error:#}"),
        };
        league.state().bench(&submission.entrant, Bench { problem, until: None });
    }
}

impl State {
    fn bench(&mut self, entrant: &Entrant, bench: Bench) {
        // The problem may quote a team's output, which is not for the log.
        warn!("{} cannot start; the staff's page says why", entrant.name);
        let player = self.entrants.iter().find(|(_, own)| own.number == entrant.number);
        self.benched.extend(player.map(|(&player, _)| (player, bench)));
    }
}

struct LeagueScheduler<'a> {
    league: &'a League,
    changes: watch::Receiver<()>,
    openings: rules::Openings,
}

impl LeagueScheduler<'_> {
    fn opening(&mut self, pair: u32) -> Result<Arc<dyn Step>> {
        if let Some(opening) = self.openings.next() {
            return opening;
        }
        let (config, mut named) = (&self.league.config, self.league.state().file.openings.clone());
        if let Openings::File { lines, .. } = &mut named {
            let first = pair as usize % lines.len();
            lines.rotate_left(first);
        }
        let seed = ids::hash((config.seed, pair)) as u64;
        self.openings = Box::new(openings::each(&named, &config.start, seed).take(OPENINGS_IN_A_ROW));
        self.openings.next().context("the game has no openings")?
    }
}

impl Scheduler for LeagueScheduler<'_> {
    fn next(&mut self) -> Result<Next> {
        let (pair, entrants) = {
            let state = &mut *self.league.state();
            // A worker that is told to wait gives its cores up, for a check that needs them.
            if state.ledger.league.is_paused || state.blocks_in_use() >= self.league.cores.blocks {
                return Ok(Next::Wait);
            } else if state.awaits_fit {
                return Ok(Next::AwaitResults);
            }
            let ready = state.ready_players();
            let players = state.matchmaker.next(&state.ratings, &ready);
            state.is_resting = state.matchmaker.under_way().is_empty();
            let Some(players) = players else { return Ok(Next::Wait) };
            state.next_pair += 1;
            (state.next_pair - 1, players.map(|player| Arc::clone(&state.entrants[player])))
        };
        self.league.changes.send_replace(());
        Ok(Next::Play(ScheduledGame::pair(pair, entrants.map(|entrant| entrant), &self.opening(pair)?)))
    }

    async fn prepare(&mut self) -> Result<()> {
        // A player may be back from the bench.
        let _ = timeout(BENCH_POLL, self.changes.changed()).await;
        Ok(())
    }

    fn released(&mut self, first: &ScheduledGame, _is_played: bool) {
        self.league.update(|state| {
            let players = first.players.map(|own| state.ratings.find(&own.name, own.digest.as_deref()?));
            players.all().into_iter().for_each(|players| state.matchmaker.end(&players));
            state.awaits_fit = true;
        });
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        let seconds =
            record.started_at.map_or(0.0, |start| Timestamp::now().duration_since(start).as_secs_f64());
        let state = &mut *self.league.state();
        let players = state.ratings.add(record);
        state.matchmaker.note_times(&players, record, seconds);
        (state.games, state.awaits_fit) = (state.games + 1, true);
        self.league.changes.send_replace(());
        players.iter().for_each(|player| drop(state.benched.remove(player)));
        Ok(())
    }

    fn cannot_start(&mut self, failure: StartFailure) -> Result<()> {
        let bench = Bench { problem: failure.for_its_author(), until: Some(Instant::now() + BENCH_TIME) };
        self.league.state().bench(&failure.entrant, bench);
        Ok(())
    }

    fn is_retired(&self, entrant: usize) -> bool {
        self.league.state().entrants.values().all(|own| own.number != entrant)
    }
}
