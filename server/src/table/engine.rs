//! A built-in agent in a seat. It thinks on a bounded pool of threads, off the async runtime.

use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use arena_agents::{BuiltIn, Choice, Clock};
use arena_games::AnyGame;
use arena_protocol::TimeLeft;
use futures_util::FutureExt;
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;

/// The threads on which built-in agents think, first come, first served.
#[derive(Clone)]
pub struct EnginePool {
    threads: Arc<Semaphore>,
    /// The most that one move may take, whatever an agent's settings ask for.
    longest_think: Duration,
}

impl EnginePool {
    pub fn new(threads: usize, longest_think: Duration) -> Self {
        Self { threads: Arc::new(Semaphore::new(threads)), longest_think }
    }
}

pub struct Engine {
    agent: Arc<Mutex<BuiltIn>>,
    pool: EnginePool,
    thought: Option<Thought>,
}

/// A search that is queued or running. Dropping it stops it.
struct Thought {
    clock: Clock,
    task: AbortOnDropHandle<Option<Choice>>,
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.clock.stop();
    }
}

impl Engine {
    pub fn new(agent: BuiltIn, pool: EnginePool) -> Self {
        Self { agent: Arc::new(Mutex::new(agent)), pool, thought: None }
    }

    /// Starts on a move, in place of any that it was thinking about.
    pub fn think(&mut self, game: AnyGame, time: TimeLeft) {
        let clock = Clock::start(time);
        let (agent, pool, own_clock) = (Arc::clone(&self.agent), self.pool.clone(), clock.clone());
        let task = tokio::spawn(async move {
            let thread = pool.threads.acquire_owned().await.ok()?;
            let search = move || {
                let _held_until_the_end = thread;
                let mut agent = agent.lock().unwrap_or_else(PoisonError::into_inner);
                agent.choose(&game, &own_clock.limited_to(pool.longest_think))
            };
            tokio::task::spawn_blocking(search).await.ok()?
        });
        self.thought = Some(Thought { clock, task: AbortOnDropHandle::new(task) });
    }

    pub fn renew(&mut self, agent: BuiltIn) {
        self.agent = Arc::new(Mutex::new(agent));
    }

    pub fn stop(&mut self) {
        self.thought = None;
    }

    /// The move that it was asked for; `None` where the search panicked.
    pub fn poll_choice(&mut self, cx: &mut Context) -> Poll<Option<Choice>> {
        let Some(thought) = &mut self.thought else { return Poll::Pending };
        let choice = ready!(thought.task.poll_unpin(cx));
        self.thought = None;
        Poll::Ready(choice.ok().flatten())
    }
}
