//! The built-in agents of a loaded game, and `perft`. Each search has a process to itself.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use arena_agents::{Clock, Info, Search, SearchPlan};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::timeout;

use super::position::report;
use super::{Failure, Position, RUNTIME, Rules, in_background, wait_for};
use crate::rules::{Action, Decision};

/// How often a waiting agent looks at its clock.
pub(super) const LOOK_PERIOD: Duration = Duration::from_millis(10);

/// An agent stops waiting for its search when it has this little time left, at the latest.
const LAST_MOMENT: Duration = Duration::from_millis(15);

const SHORT_SEARCH: Search = Search::Minimax { depth: 3, nodes: Some(3000) };

const SOMEWHERE_LATER: &str = "This happened in a search, some time after the moves below. Without --position, that command looks for such a game.";

pub struct LoadedAgent {
    plan: SearchPlan,
    /// A named generator, so that a seed gives the same games in every version.
    rng: Xoshiro256PlusPlus,
}

#[derive(Serialize)]
struct SearchRequest {
    #[serde(flatten)]
    search: Search,
    search_seed: u32,
    seconds: Option<f64>,
}

#[derive(Deserialize)]
struct Found {
    action: String,
    eval: Option<f64>,
    depth: Option<u32>,
    nodes: u64,
    /// 1 if it sees a forced win, and -1 for a forced loss.
    outcome: i8,
    values: BTreeMap<String, f64>,
}

impl LoadedAgent {
    pub fn new(rules: &Rules, name: &str, seed: u64) -> Result<Self> {
        let game = rules.game.as_str();
        let is_hidden = rules.game.is_hidden();
        let plan =
            SearchPlan::read(game, name, rules.about.evaluates && !is_hidden).map_err(anyhow::Error::msg)?;
        if let Some(reason) = rules.why_no_search().filter(|_| plan.search.is_some()) {
            bail!("{game} {reason}, so its only built-in agent is random");
        }
        ensure!(
            !is_hidden || !matches!(plan.search, Some(Search::Minimax { .. })),
            "{game} is a hidden game, so its built-in agents are random, mcts and the levels"
        );
        Ok(Self { plan, rng: Xoshiro256PlusPlus::seed_from_u64(seed) })
    }

    pub fn searches(&self) -> bool {
        self.plan.search.is_some()
    }

    /// `None` where the game is over.
    pub async fn choose(&mut self, position: &Position, clock: &Clock) -> Option<Decision> {
        let any = position.actions.choose(&mut self.rng)?.clone();
        let is_careless = self.rng.random_range(0..100) < self.plan.random_percent;
        let Some(search) = self.plan.search.filter(|_| !is_careless) else {
            return Some(Decision::Play(Action::Named(any), Info::default()));
        };
        let seconds = clock.time_to_think().map(|time| time.as_secs_f64());
        let request = SearchRequest { search, search_seed: self.rng.random(), seconds };
        Some(match in_background(position.clone().search(request, clock.clone())).await {
            Ok(Some(Found { action, eval, depth, nodes, outcome, values })) => {
                let note =
                    (outcome != 0).then(|| if outcome > 0 { "sees a win" } else { "sees a loss" }.to_owned());
                Decision::Play(
                    Action::Named(action),
                    Info { eval, depth, nodes: Some(nodes), note, values, ..Info::default() },
                )
            }
            // Slow rules are no reason to lose on time.
            Ok(None) => {
                let note = Some("a random move, since the search did not answer in time".to_owned());
                Decision::Play(Action::Named(any), Info { note, ..Info::default() })
            }
            Err(failure) => Decision::RulesFailed(report(&failure)),
        })
    }
}

impl Position {
    /// `None` if the clock is stopped, or nearly out, before the answer comes.
    async fn search(self, request: SearchRequest, clock: Clock) -> Result<Option<Found>, Failure> {
        let mut search = pin!(RUNTIME.spawn(async move {
            let found = self.rules.ask_searcher(&self.so_far.request("search", request)).await;
            found.and_then(|found| self.checked(found)).map_err(|failure| self.explain_search(failure))
        }));
        // The search gets half of the time that it was told to leave. The rest is for a busy machine.
        let spare = clock.time_left().zip(clock.time_to_think()).map(|(left, own)| left.saturating_sub(own));
        let last_moment = LAST_MOMENT.max(spare.unwrap_or_default() / 2);
        loop {
            if let Ok(found) = timeout(LOOK_PERIOD, &mut search).await {
                return found.map_err(Failure::fault)?.map(Some);
            } else if clock.is_stopped() {
                search.abort();
                return Ok(None);
            } else if clock.time_left().is_some_and(|left| left < last_moment) {
                // The search has a time limit of its own, and its process can then be used again.
                return Ok(None);
            }
        }
    }

    fn explain_search(&self, mut failure: Failure) -> Failure {
        let mut so_far = self.so_far.clone();
        match failure.later_moves.take() {
            Some(moves) => moves.split_whitespace().for_each(|action| so_far.push(action)),
            None => failure.details.push(SOMEWHERE_LATER.to_owned()),
        }
        so_far.explain(failure, &self.rules)
    }

    /// Whether a short search finds that one side can force a win. It blocks.
    pub(super) fn is_decided(&self) -> Result<bool, Failure> {
        let request = SearchRequest { search: SHORT_SEARCH, search_seed: 0, seconds: None };
        Ok(wait_for(self.clone().search(request, Clock::default()))?.is_some_and(|found| found.outcome != 0))
    }

    fn checked(&self, found: Found) -> Result<Found, Failure> {
        if self.actions.contains(&found.action) {
            return Ok(found);
        }
        Err(Failure::fault(format!(
            "a copy of the position offers {:?}, which the position itself does not",
            found.action
        )))
    }

    /// Counts the sequences of this many moves. It blocks.
    pub(super) fn count_sequences(&self, depth: u32) -> Result<u64> {
        #[derive(Deserialize)]
        struct Counted {
            count: u64,
        }

        ensure!(
            !self.rules.game.has_chance(),
            "{} has chance, so its move sequences cannot be counted",
            self.rules.game
        );
        let (rules, so_far) = (Arc::clone(&self.rules), self.so_far.clone());
        let count =
            async move { rules.ask_searcher(&so_far.request("perft", json!({ "depth": depth }))).await };
        Ok(wait_for(count).map(|Counted { count }| count)?)
    }
}
