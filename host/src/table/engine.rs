//! A built-in agent in a seat. It thinks on a bounded pool of threads, off the async runtime.

use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, ready};

use anyhow::Result;
use arena_agents::Clock;
use arena_protocol::TimeLeft;
use futures_util::FutureExt;
use pollster::block_on;
use tokio_util::task::AbortOnDropHandle;

use super::EnginePool;
use crate::rules::{BuiltInAgent, Decision, Step};

pub struct Engine {
    agent: Agent,
    pool: EnginePool,
    running: Option<RunningSearch>,
}

#[derive(Clone)]
enum Agent {
    Kept(Arc<Mutex<BuiltInAgent>>),
    /// The name of an agent that is made anew for each move.
    NewEachMove(Arc<str>),
}

impl Agent {
    fn choose(&self, step: &dyn Step, clock: &Clock) -> Option<Decision> {
        match self {
            Self::Kept(agent) => {
                block_on(agent.lock().unwrap_or_else(PoisonError::into_inner).choose(step, clock))
            }
            Self::NewEachMove(name) => {
                block_on(BuiltInAgent::new(step, name, rand::random()).ok()?.choose(step, clock))
            }
        }
    }
}

/// A search that is queued or running. Dropping it stops it.
struct RunningSearch {
    clock: Clock,
    task: AbortOnDropHandle<Option<Decision>>,
}

impl Drop for RunningSearch {
    fn drop(&mut self) {
        self.clock.stop();
    }
}

impl Engine {
    pub fn new(agent: BuiltInAgent, pool: EnginePool) -> Self {
        Self { agent: Agent::Kept(Arc::new(Mutex::new(agent))), pool, running: None }
    }

    /// One that keeps no table or tree between moves, so that the pool's threads bound the memory of any number.
    pub fn forgetful(game: &dyn Step, name: &str, pool: EnginePool) -> Result<Self> {
        BuiltInAgent::new(game, name, 0).map(|_| Self {
            agent: Agent::NewEachMove(name.into()),
            pool,
            running: None,
        })
    }

    /// Starts on a move, in place of any that it was thinking about.
    pub fn think(&mut self, step: Arc<dyn Step>, time: TimeLeft) {
        let clock = Clock::start(time);
        let (agent, pool, own_clock) = (self.agent.clone(), self.pool.clone(), clock.clone());
        let task = tokio::spawn(async move {
            let is_kept = matches!(agent, Agent::Kept(_));
            let search = move |clock: &Clock| agent.choose(&*step, clock);
            if is_kept {
                pool.search_once(&own_clock, search).await
            } else {
                pool.search_in_lanes(&own_clock, search).await
            }
        });
        self.running = Some(RunningSearch { clock, task: AbortOnDropHandle::new(task) });
    }

    pub fn renew(&mut self, agent: BuiltInAgent) {
        self.agent = Agent::Kept(Arc::new(Mutex::new(agent)));
    }

    pub fn stop(&mut self) {
        self.running = None;
    }

    /// The move that it was asked for; `None` where the search panicked.
    pub fn poll_choice(&mut self, cx: &mut Context) -> Poll<Option<Decision>> {
        let Some(running) = &mut self.running else { return Poll::Pending };
        let choice = ready!(running.task.poll_unpin(cx));
        self.running = None;
        Poll::Ready(choice.ok().flatten())
    }
}
