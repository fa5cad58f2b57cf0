//! A game of built-in agents, which drive the referee themselves, with no table between them.

use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use arena_agents::Clock;
use arena_protocol::Seated;
use arena_results::record::Record;
use futures_util::FutureExt;
use tokio::task::JoinHandle;

use crate::referee::{Event, Heading, Limits, Referee};
use crate::rules::{BuiltInAgent, Step, loaded};
use crate::time;

/// The limits must have no pace.
pub fn start(
    heading: Heading,
    limits: Limits,
    opening: Arc<dyn Step>,
    agents: Seated<BuiltInAgent>,
) -> JoinHandle<Record> {
    let is_loaded = opening.loaded().is_some();
    let game = async move { play(Referee::start(heading, limits, opening, time::now()), agents).await };
    // A native game computes, and never waits. A loaded one only waits, and waking another thread costs more than a move.
    if is_loaded {
        loaded::RUNTIME.spawn(game)
    } else {
        tokio::task::spawn_blocking(|| pollster::block_on(game))
    }
}

async fn play(mut referee: Referee, mut agents: Seated<BuiltInAgent>) -> Record {
    let mut now = time::now();
    loop {
        if let Some(record) = referee.record() {
            return record;
        }
        let event = if referee.thinking_for(now).is_some() {
            let step = Arc::clone(referee.step());
            let (seat, clock) = (step.mover(), Clock::start(referee.time_left(step.mover(), now)));
            let choice = AssertUnwindSafe(agents[seat].choose(&*step, &clock)).catch_unwind().await;
            Event::of_choice(seat, choice.ok().flatten())
        } else {
            Event::Rules(poll_fn(|cx| referee.poll_rules(cx)).await)
        };
        now = time::now();
        referee.handle(event, now);
    }
}
