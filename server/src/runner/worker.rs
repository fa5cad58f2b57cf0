//! Plays scheduled games one after another, and sees each into the store.

use std::mem::take;

use anyhow::{Context, Result, anyhow};
use arena_host::direct;
use arena_host::referee::Referee;
use arena_host::time;
use arena_protocol::{Reason, Seated};
use arena_results::record::Record;
use arena_results::store::Writer;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::Runner;
use super::event_config::ScheduledGame;
use super::game_slot::GameSlot;
use super::player::{LateOutput, RunError};

/// A timeout stands after this many tries that each met a stall, so that a struggling machine still finishes.
const TRIES: usize = 4;

/// Commits games, and then reports each to whoever directs the run, even if its worker is gone by then.
#[derive(Clone)]
pub struct GameSaver {
    pub writer: Writer,
    /// Its capacity bounds the games that are played but not yet counted.
    pub stored: mpsc::Sender<Result<Record>>,
}

impl GameSaver {
    /// The task says whether the game was stored.
    async fn commit(&self, record: Record) -> Result<JoinHandle<bool>> {
        let (report, writer) = (self.stored.clone().reserve_owned().await?, self.writer.clone());
        Ok(tokio::spawn(async move {
            let saved =
                writer.save(record).await.map_err(|cause| anyhow!("a game cannot be stored: {cause}"));
            let is_stored = saved.is_ok();
            report.send(saved);
            is_stored
        }))
    }

    pub async fn append(&self, late_output: Vec<LateOutput>) {
        for LateOutput { game_id, output } in late_output {
            self.writer.append_output(game_id, output).await;
        }
    }
}

pub struct Worker<'a> {
    runner: &'a Runner,
    saver: GameSaver,
    number: usize,
    /// Made when it is first needed.
    slot: Option<GameSlot<'a>>,
}

impl<'a> Worker<'a> {
    pub fn new(runner: &'a Runner, saver: GameSaver, number: usize) -> Self {
        Self { runner, saver, number, slot: None }
    }

    /// Plays these in order, until an error.
    pub async fn work(&mut self, games: &[ScheduledGame]) -> Result<(), RunError> {
        let mut outcome = Ok(());
        for scheduled in games {
            if outcome.is_ok() {
                outcome = self.play(scheduled).await;
            }
        }
        if let Some(slot) = &mut self.slot {
            slot.release_remotes().await;
        }
        outcome
    }

    pub fn has_slot(&self) -> bool {
        self.slot.is_some()
    }

    /// Sends its players away, and gives them the time to exit. If more games are to come, they may be kept idle.
    pub async fn rest(&mut self, is_more_to_come: bool) {
        if let Some(mut slot) = self.slot.take() {
            slot.keep_idle(|_| is_more_to_come).await;
            slot.clear(false).await;
            self.saver.append(take(&mut slot.late_output)).await;
        }
    }

    async fn play(&mut self, scheduled: &ScheduledGame) -> Result<(), RunError> {
        if let Some(record) = self.play_directly(scheduled).await? {
            // Nobody waits to be told, so the next game need not wait for the disk.
            self.saver.commit(record).await?;
            return Ok(());
        }
        for attempt in 1.. {
            let slot = match &mut self.slot {
                Some(slot) => slot,
                none => none.insert(GameSlot::new(self.runner, self.number).await?),
            };
            slot.begin(scheduled).await?;
            slot.play(|_| None).await;
            let has_stalled = slot.table.ask(Referee::turn_began).await.is_some_and(time::has_stalled_since);
            let record = slot.record(scheduled).await?;
            // The stall is on no clock, but after a laptop's sleep an agent may be slow to wake too.
            if record.reason == Reason::Timeout && has_stalled && attempt < TRIES {
                slot.clear(true).await;
                continue;
            }
            if self.saver.commit(record.clone()).await?.await.context("the task that stores a game failed")? {
                slot.announce(&record).await;
            }
            self.saver.append(take(&mut slot.late_output)).await;
            break;
        }
        Ok(())
    }

    /// `None` where the game needs a table.
    async fn play_directly(&mut self, scheduled: &ScheduledGame) -> Result<Option<Record>> {
        let config = &self.runner.config;
        let engine = |seat| {
            config.engine(scheduled, seat).filter(|_| !self.runner.is_watched && config.pace.is_zero())
        };
        let Some(engines) = Seated::from_fn(scheduled.players.seats(), engine).all() else { return Ok(None) };
        // The players of its last game would only be in the way.
        self.rest(true).await;
        self.runner.warm_up(scheduled).await?;
        let (heading, limits, opening) =
            (config.heading(scheduled), config.limits(scheduled), scheduled.opening.clone());
        config.stamp(scheduled, direct::start(heading, limits, opening, engines).await?).map(Some)
    }
}
