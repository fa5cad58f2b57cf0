//! Plays fixtures one after another, and sees each into the store.

use std::cell::Cell;
use std::mem::take;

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
use crate::table::Table;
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
        if let Some(record) = self.play_directly(fixture).await? {
            // Nobody waits to be told, so the next game need not wait for the disk.
            self.ledger.commit(record).await?;
            return Ok(());
        }
        for attempt in 1.. {
            let board = match &mut self.board {
                Some(board) => board,
                none => none.insert(Board::new(self.stage, self.number).await?),
            };
            board.begin(fixture).await?;
            let has_stalled = play_out(board).await;
            let record = board.record(fixture).await?;
            // The stall is on no clock, but after a laptop's sleep an agent may be slow to wake too.
            if record.reason == Reason::Timeout && has_stalled && attempt < TRIES {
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

/// Plays the game to its end, and says whether the arena stalled during the last turn.
async fn play_out(board: &mut Board<'_>) -> bool {
    // Each stall puts the timer for any one moment off.
    let moment = time::now();
    let turn = Cell::new((None, time::for_timer(moment)));
    let note_turn = |table: &Table| {
        let plies = table.referee().map(|referee| referee.game().moves().len());
        if plies != turn.get().0 {
            turn.set((plies, time::for_timer(moment)));
        }
        false
    };
    board.play_until(note_turn).await;
    time::for_timer(moment) > turn.get().1
}
