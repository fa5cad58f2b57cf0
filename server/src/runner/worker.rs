//! Plays fixtures one after another, and sees each into the store.

use std::mem::take;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use arena_games::{BySeat, Seat};
use arena_protocol::Reason;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::board::Board;
use super::contest::Fixture;
use super::player::{LateOutput, Setback};
use super::{Stage, direct};
use crate::record::Record;
use crate::referee::Referee;
use crate::store::Writer;
use crate::time;

/// A timeout stands after this many tries that each met a stall, so that a struggling machine still finishes.
const TRIES: usize = 4;

/// Commits games, and then reports each to whoever directs the run, even if its worker is gone by then.
#[derive(Clone)]
pub struct Ledger {
    pub writer: Writer,
    /// Its capacity bounds the games that are played but not yet counted.
    pub stored: mpsc::Sender<Result<Record>>,
}

impl Ledger {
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

    async fn append(&self, late_output: Vec<LateOutput>) {
        for LateOutput { game_id, output } in late_output {
            self.writer.append_output(game_id, output).await;
        }
    }
}

pub struct Worker<'a> {
    stage: &'a Stage,
    ledger: Ledger,
    number: usize,
    /// Laid when it is first needed.
    board: Option<Board<'a>>,
}

impl<'a> Worker<'a> {
    pub fn new(stage: &'a Stage, ledger: Ledger, number: usize) -> Self {
        Self { stage, ledger, number, board: None }
    }

    /// Plays these in order, until a setback.
    pub async fn work(&mut self, fixtures: &[Fixture]) -> Result<(), Setback> {
        let mut outcome = Ok(());
        for fixture in fixtures {
            if outcome.is_ok() {
                outcome = self.play(fixture).await;
            }
        }
        if let Some(board) = &mut self.board {
            board.release_remotes().await;
        }
        outcome
    }

    pub fn has_board(&self) -> bool {
        self.board.is_some()
    }

    /// Keeps its players at their table until `news` comes.
    pub async fn hold(&mut self, news: impl Future<Output = ()>) {
        match &mut self.board {
            Some(board) => board.table.serve_during(news).await,
            None => news.await,
        }
    }

    /// Sends its players away, and gives them the time to exit.
    pub async fn rest(&mut self) {
        if let Some(mut board) = self.board.take() {
            board.clear(false).await;
            self.ledger.append(take(&mut board.late_output)).await;
        }
    }

    async fn play(&mut self, fixture: &Fixture) -> Result<(), Setback> {
        let stage = self.stage;
        for attempt in 1.. {
            let began = Instant::now();
            let is_void = |record: &Record| {
                // Only a game clock carries a stall in an earlier turn over to the last.
                let is_clocked = [fixture.seats.0, fixture.seats.1]
                    .iter()
                    .any(|&index| stage.contest.entrants[index].time.clock.is_some());
                let earlier_turns: u64 =
                    record.times_ms.iter().map(|&time| u64::from(time)).filter(|_| !is_clocked).sum();
                record.reason == Reason::Timeout
                    && attempt < TRIES
                    && stage.stalls.any_since(began + Duration::from_millis(earlier_turns))
            };
            if let Some(record) = self.play_directly(fixture).await? {
                if !is_void(&record) {
                    // Nobody waits to be told, so the next game need not wait for the disk.
                    self.ledger.commit(record).await?;
                    break;
                }
                continue;
            }

            let board = match &mut self.board {
                Some(board) => board,
                none => none.insert(Board::new(stage, self.number).await?),
            };
            board.begin(fixture).await?;
            board.play_until(|_| false).await;
            let record = board.record(fixture).await?;
            if is_void(&record) {
                board.clear(true).await;
                continue;
            }
            let stored = async { anyhow::Ok(self.ledger.commit(record.clone()).await?.await?) };
            if board.table.serve_during(stored).await? {
                board.announce(&record).await;
            }
            let appended = self.ledger.append(take(&mut board.late_output));
            board.table.serve_during(appended).await;
            break;
        }
        Ok(())
    }

    /// `None` where the game needs a table.
    async fn play_directly(&mut self, fixture: &Fixture) -> Result<Option<Record>> {
        let contest = &self.stage.contest;
        let engine =
            |seat| contest.engine(fixture, seat).filter(|_| !self.stage.is_watched && contest.pace.is_zero());
        let Some((first, second)) = engine(Seat::One).zip(engine(Seat::Two)) else { return Ok(None) };
        // Its table would go unserved.
        self.rest().await;
        let (heading, terms, opening) =
            (contest.heading(fixture), contest.terms(fixture), fixture.opening.clone());
        let game =
            move || direct::play(Referee::start(heading, terms, opening, time::now()), BySeat(first, second));
        Ok(Some(contest.stamp(fixture, tokio::task::spawn_blocking(game).await?)))
    }
}
