//! What each position of a loaded game was worth, as far as a search can tell.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};
use arena_agents::Clock;
use arena_games::Seat;
use arena_results::analysis::{self, Analysis, Depth, Value};
use arena_results::record::{Record, winner_by};
use serde::Deserialize;
use serde_json::json;

use super::agent::LOOK_PERIOD;
use super::process::{Patience, Process};
use super::request::StepFlags;
use super::rules::STEP_TIME;
use super::source::Role;
use super::{Failure, Position, Rules, wait_for};
use crate::rules::Step;

/// Where a move seems to lower the result by this much, the better one is searched as it was.
const SUSPECT: f64 = 0.2;

impl Rules {
    /// Why these rules cannot analyse any game, if they cannot.
    pub fn check_analysis(&self) -> Result<()> {
        self.game.why_no_analysis().map_or(Ok(()), |reason| bail!("{} {reason}", self.game))
    }

    /// `None` where the clock was stopped. Each position that is done adds 1 to `progress`. It blocks.
    pub fn analyze(
        self: &Arc<Self>,
        record: &Record,
        effort: f64,
        clock: &Clock,
        progress: &Arc<AtomicUsize>,
    ) -> Result<Option<Analysis>> {
        self.check_analysis()?;
        let (rules, record, clock, progress) =
            (Arc::clone(self), record.clone(), clock.clone(), Arc::clone(progress));
        let positions = wait_for(async move {
            let mut analyst = Analyst { process: rules.new_process(Role::Analysis).await?, effort };
            tokio::select! {
                positions = analyst.appraise_game(rules, &record, &progress) => positions.map(Some),
                () = stopped(clock) => Ok(None),
            }
        })?;
        Ok(positions.map(|positions| Analysis { depth: Depth::of(effort), positions }))
    }
}

impl Position {
    /// Searches the position after a move, or else this one. `None` where the clock was stopped. It blocks.
    pub fn appraise(
        &self,
        mv: Option<&str>,
        effort: f64,
        clock: &Clock,
    ) -> Result<Option<analysis::Position>> {
        self.rules.check_analysis()?;
        let (position, mv, clock) = (self.clone(), mv.map(str::to_owned), clock.clone());
        Ok(wait_for(async move {
            let mut analyst = Analyst { process: position.rules.new_process(Role::Analysis).await?, effort };
            let position = if let Some(mv) = mv { after(&position, &mv).await? } else { position };
            tokio::select! {
                found = analyst.appraise(&position) => found.map(Some),
                () = stopped(clock) => Ok(None),
            }
        })?)
    }
}

async fn stopped(clock: Clock) {
    while !clock.is_stopped() {
        tokio::time::sleep(LOOK_PERIOD).await;
    }
}

struct Analyst {
    process: Process,
    effort: f64,
}

impl Analyst {
    async fn appraise_game(
        &mut self,
        rules: Arc<Rules>,
        record: &Record,
        progress: &AtomicUsize,
    ) -> Result<Vec<analysis::Position>, Failure> {
        let mut position = super::in_background(Position::first(rules)).await?;
        // The options may be an imported record's, which may choose no more than a visitor.
        position =
            position.as_chosen(&record.options, None).await.map_err(|fault| Failure::fault(fault.message))?;
        let mut found = vec![self.appraise(&position).await?];
        for (ply, played) in record.moves.split_whitespace().enumerate() {
            progress.fetch_add(1, Ordering::Relaxed);
            let next = after(&position, played).await?;
            found.push(self.appraise(&next).await?);
            let [before, then] = [ply, ply + 1].map(|index| found[index].value.to(position.mover()).result);
            // A search that starts a move later sees further, and that alone would make many moves look like mistakes.
            if let Some(best) =
                found[ply].best.as_deref().filter(|&best| best != played && before - then >= SUSPECT)
            {
                found[ply].value.result = self.appraise(&after(&position, best).await?).await?.value.result;
            }
            position = next;
        }
        progress.fetch_add(1, Ordering::Relaxed);
        Ok(found)
    }

    async fn appraise(&mut self, position: &Position) -> Result<analysis::Position, Failure> {
        #[derive(Deserialize)]
        struct Appraisal {
            action: String,
            /// For the mover.
            result: f64,
        }

        if let Some(payoffs) = &position.payoffs {
            let result =
                winner_by(payoffs).map_or(0.0, |winner| if winner == Seat::One { 1.0 } else { -1.0 });
            return Ok(analysis::Position { best: None, value: Value { result, score: None, exact: true } });
        }
        let request = position.so_far.request("appraise", json!({ "effort": self.effort }));
        let Appraisal { action, result } =
            self.process.ask(&request, Patience::WhileWorking(STEP_TIME)).await?;
        let value = Value { result, score: None, exact: false }.to(position.mover());
        Ok(analysis::Position { best: Some(action), value })
    }
}

/// It runs as a task of its own, so that stopping an analysis cannot leave the referee's process halfway.
async fn after(position: &Position, action: &str) -> Result<Position, Failure> {
    let unfit = |cause: &str| {
        Failure::fault(format!("move {} does not fit these rules: {cause}", position.plies() + 1))
    };
    let flags: StepFlags = position.flags_for(action).map_err(|mistake| unfit(&mistake.fault.message))?;
    super::in_background(position.after(action, flags)).await
}
