//! Analyses that are asked for over the network: few, small, one at a time, and behind all other work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use arena_agents::Clock;
use arena_results::analysis::Analysis;
use arena_results::record::Record;

use super::Site;
use crate::background::{Priority, Queue, Turn};
use crate::rules::{self, loaded::Rules};

/// With the one that is running.
pub const MOST_QUEUED: usize = 8;

const EFFORTS: [usize; 3] = [1, 3, 10];

/// A game with more positions than this shares their effort out.
const FULL_POSITIONS: usize = 120;

pub fn queue() -> Queue {
    Queue::new("analysis", 1, MOST_QUEUED, Priority::Lowest)
}

/// The efforts that the server offers for a game, the least first. A long game costs no more than a short one.
pub fn affordable_efforts(record: &Record) -> [f64; 3] {
    let percent = (100 * FULL_POSITIONS / (record.plies() + 1)).clamp(1, 100);
    EFFORTS.map(|effort| (effort * percent) as f64 / 100.0)
}

/// The loaded rules with which this server can analyse a game, or `None` for a native game, which needs none.
pub fn rules_to_analyze(site: &Site, record: &Record) -> Result<Option<Arc<Rules>>> {
    ensure!(
        !site.pool.is_read_only(),
        "this server is read-only, so it cannot store an analysis; use `arena analyze`"
    );
    ensure!(!site.is_league, "a league chooses by itself which games to analyse");
    let Some(label) = &record.rules else { return Ok(None) };
    let rules = site.lobby.usual.loaded().map(|start| &start.rules);
    let rules = rules.filter(|rules| rules.game == record.game && rules.digest() == label.digest).with_context(|| {
        format!("this server does not have the rules that this game was played with; use `arena analyze {} --game FILE`", record.id)
    })?;
    rules.check_analysis().map(|()| Some(Arc::clone(rules)))
}

#[derive(Default)]
pub struct Progress {
    pub has_begun: AtomicBool,
    pub positions: Arc<AtomicUsize>,
}

/// Dropping the future stops the search. The thread takes no lock, since at its priority it might keep one for long.
/// The turn is given back so that the result can be stored before the next analysis begins.
pub async fn analyze(
    turn: Turn,
    record: Arc<Record>,
    rules: Option<Arc<Rules>>,
    effort: f64,
    progress: Arc<Progress>,
) -> Result<(Analysis, Turn)> {
    struct StopOnDrop(Clock);

    impl Drop for StopOnDrop {
        fn drop(&mut self) {
            self.0.stop();
        }
    }

    let clock = Clock::default();
    let _stop = StopOnDrop(clock.clone());
    let search = move || {
        progress.has_begun.store(true, Ordering::Relaxed);
        rules::analyze(&record, rules.as_ref(), effort, &clock, &progress.positions)
    };
    let (analysis, turn) = turn.run(search).await?;
    Ok((analysis?.context("the analysis was stopped")?, turn))
}
