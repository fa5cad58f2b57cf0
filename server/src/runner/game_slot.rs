//! One of the runner's tables, with the players that it keeps there from game to game.

use std::time::Duration;

use anyhow::Context;
use arena_games::{BySeat, Seat};
use arena_protocol::Reason;
use arena_results::record::Record;
use futures_util::future::{join_all, try_join_all};
use tokio::time::{sleep, timeout};

use super::Runner;
use super::event_config::ScheduledGame;
use super::launch::{Output, Process};
use super::player::{LateOutput, Player, RunError};
use crate::lobby::Listing;
use crate::platform::Exit;
use crate::referee::{Forfeit, GameResult};
use crate::table::{GameSetup, Readiness, Table, TableHandle};

/// How long an agent gets to exit once its connection is closed, in which it may save what it has learnt.
const EXIT_GRACE: Duration = Duration::from_secs(5);

/// How long an agent that is still thinking about the last game is waited for, before it is replaced.
const BUSY_WAIT: Duration = Duration::from_secs(2);

/// How long a new agent must outlive an opponent that crashed at the start, to have won.
const SURVIVAL: Duration = Duration::from_secs(1);

/// A batch system stops a job by signalling all its processes, in no set order. The arena's own signal gets this
/// long to come, and so to keep an agent's death from being stored as a forfeit.
const SIGNAL_WAIT: Duration = Duration::from_secs(1);

/// For what an agent printed about a forfeit to come through its pipes, since that is shown at once.
const OUTPUT_DELAY: Duration = Duration::from_millis(30);

pub struct GameSlot<'a> {
    runner: &'a Runner,
    pub table: Table,
    handle: TableHandle,
    /// By seat, once a scheduled game has been seated.
    players: Vec<Player>,
    /// For games that are stored already.
    pub late_output: Vec<LateOutput>,
    _listing: Listing,
}

impl<'a> GameSlot<'a> {
    pub async fn new(runner: &'a Runner, number: usize) -> anyhow::Result<Self> {
        let (table, handle, listing) = runner.lend_table(format!("board-{number}")).await?;
        Ok(Self { runner, table, handle, players: Vec::new(), late_output: Vec::new(), _listing: listing })
    }

    /// Gets the scheduled game's players to the table, keeping those who are there and fit, and begins its game.
    pub async fn begin(&mut self, scheduled: &ScheduledGame) -> Result<(), RunError> {
        let wanted = [scheduled.seats.0, scheduled.seats.1];
        let keys: Vec<_> = self
            .players
            .iter()
            .filter(|player| wanted.contains(&player.entrant))
            .map(|player| player.profile.key.clone())
            .collect();
        let none_is_busy = |table: &Table| keys.iter().all(|key| table.readiness(key) != Readiness::Busy);
        let _ = timeout(BUSY_WAIT, self.table.serve_until(none_is_busy)).await;
        // One that has exited since the last game is kept: it forfeits this one, which shows its output.
        self.retire(EXIT_GRACE, |table, player| {
            !wanted.contains(&player.entrant) || table.readiness(&player.profile.key) == Readiness::Busy
        })
        .await;
        let ends = self.players.iter_mut().filter(|player| player.last_game.is_some());
        let ends = ends.filter_map(|player| player.process.as_mut()).map(Process::end_output);
        self.table.serve_during(join_all(ends)).await;

        let missing: Vec<_> = wanted
            .into_iter()
            .filter(|&entrant| self.players.iter().all(|player| player.entrant != entrant))
            .collect();
        if !missing.is_empty() {
            self.start(missing).await?;
        }
        let set_ups = self.players.iter_mut().map(|player| player.set_up(self.runner, &*scheduled.opening));
        if let Err(error) = self.table.serve_during(try_join_all(set_ups)).await {
            self.clear(false).await;
            return Err(error);
        }
        if self.players.iter().any(|player| {
            player.return_path.is_some() && self.table.readiness(&player.profile.key) != Readiness::Ready
        }) {
            return Err(RunError::Absent);
        }
        self.players.sort_by_key(|player| player.entrant != wanted[0]);
        let (config, players) =
            (&self.runner.config, BySeat::from_fn(|seat| self.player(seat).profile.clone()));
        for seat in Seat::BOTH {
            if let Some(agent) = config.engine(scheduled, seat) {
                self.table.renew_engine(&players[seat].key, agent);
            }
        }
        self.table.begin(GameSetup {
            heading: config.heading(scheduled),
            limits: config.limits(scheduled),
            opening: scheduled.opening.clone(),
            players,
        });
        Ok(())
    }

    /// Serves the game until it is over, or something else holds of it. An exit is a crash at once.
    pub async fn play_until(&mut self, is_enough: impl Fn(&Table) -> bool) {
        let [first, second] = &mut self.players[..] else { return };
        let (seat, exit) = tokio::select! {
            // A last move that came with the exit still counts.
            biased;
            () = self.table.serve_until(|table| !table.is_playing() || is_enough(table)) => return,
            exit = first.exit() => (Seat::One, exit),
            exit = second.exit() => (Seat::Two, exit),
        };
        self.table.forfeit_seat(seat, Forfeit::Exited(exit));
    }

    /// The record of the game that has ended, with the true cause of a disconnection, and the agents' output.
    pub async fn record(&mut self, scheduled: &ScheduledGame) -> anyhow::Result<Record> {
        let record =
            self.table.referee().and_then(|referee| referee.record()).context("the game is not over")?;
        let mut record = self.runner.config.stamp(scheduled, record);
        for (_, mover) in record.chosen_moves() {
            self.players[mover as usize].is_proven = true;
        }
        if let Some(result) = self.diagnose_crash(&record).await {
            self.table.referee_mut().into_iter().for_each(|referee| referee.overrule(result.clone()));
            record = Record { cause: result.cause, ..record.with_verdict(result.verdict) };
        }
        if self.players.iter().any(|player| player.process.is_some()) {
            if record.forfeiters().next().is_some() {
                self.table.serve_during(sleep(OUTPUT_DELAY)).await;
            }
            self.table.serve_during(Output::catch_up()).await;
        }
        let output = BySeat::from_fn(|seat| self.take_output(&record, seat));
        Ok(Record { output: (output != BySeat::default()).then_some(output), ..record })
    }

    /// Tells the result, and ends the processes that may not play on.
    pub async fn announce(&mut self, record: &Record) {
        self.table.announce();
        for (player, seat) in self.players.iter_mut().zip(Seat::BOTH) {
            player.last_game = Some((record.id.clone(), seat));
        }
        let entrants = &self.runner.config.entrants;
        let at_fault: Vec<_> = record.forfeiters().map(|seat| self.player(seat).entrant).collect();
        if record.reason == Reason::Timeout {
            // It is stuck, or busy thinking on time that is the next game's.
            self.retire(Duration::ZERO, |_, player| at_fault.contains(&player.entrant)).await;
        }
        self.retire(EXIT_GRACE, |table, player| {
            let is_done = table.readiness(&player.profile.key) == Readiness::Done;
            is_done || entrants[player.entrant].restart || at_fault.contains(&player.entrant)
        })
        .await;
    }

    /// Waits for the answer that a player still owes, and says whether it came.
    pub async fn answers_after_all(&mut self, seat: Seat) -> bool {
        let key = self.player(seat).profile.key.clone();
        self.table.serve_until(|table| table.readiness(&key) != Readiness::Busy).await;
        self.table.readiness(&key) == Readiness::Ready
    }

    /// Lets remote entries go, since their next games may be at another game slot.
    pub async fn release_remotes(&mut self) {
        self.retire(Duration::ZERO, |_, player| player.return_path.is_some()).await;
    }

    /// Sends both players away, between games.
    pub async fn clear(&mut self, is_urgent: bool) {
        self.retire(if is_urgent { Duration::ZERO } else { EXIT_GRACE }, |_, _| true).await;
    }

    fn player(&self, seat: Seat) -> &Player {
        &self.players[seat as usize]
    }

    /// What a player printed in this game. By now it is also known what it printed after the last.
    fn take_output(&mut self, record: &Record, seat: Seat) -> String {
        let player = &mut self.players[seat as usize];
        let (late, output) = (player.take_late_output(), player.take_output());
        let was_dead = record.reason == Reason::Crash
            && record.winner != Some(seat)
            && record.chosen_moves().all(|(_, mover)| mover != seat);
        // One that died after the last game forfeits this one, which must then show why.
        let last_words = late.as_ref().filter(|_| was_dead && output.is_empty());
        let output = last_words.map_or(output, |late| format!("{}{}", late.output.0, late.output.1));
        self.late_output.extend(late);
        output
    }

    async fn start(&mut self, entrants: Vec<usize>) -> Result<(), RunError> {
        let (handle, runner) = (self.handle.clone(), self.runner);
        // Remote entries come last, so that none waits at the table for an opponent that then fails to start.
        let (remote, local): (Vec<_>, Vec<_>) =
            entrants.into_iter().partition(|entrant| runner.remote_queues.contains_key(entrant));
        for batch in std::iter::once(local).chain(remote.into_iter().map(|entrant| vec![entrant])) {
            let starts =
                try_join_all(batch.into_iter().map(|entrant| Player::start(runner, entrant, &handle)));
            let started = self.table.serve_during(starts).await;
            // The table answers in order, so by then it has seated everyone.
            self.table.serve_during(handle.update()).await;
            let outcome = started.map(|players| self.players.extend(players));
            self.dismiss_strangers();
            outcome?;
        }
        Ok(())
    }

    /// Closes the connection of whoever is at the table but no longer one of its players.
    fn dismiss_strangers(&mut self) {
        let kept: Vec<_> = self.players.iter().map(|player| player.profile.key.as_str()).collect();
        self.table.dismiss_all_but(&kept, "its games are played");
    }

    async fn retire(&mut self, grace: Duration, is_done: impl Fn(&Table, &Player) -> bool) {
        let mut leaving: Vec<_> =
            self.players.extract_if(.., |player| is_done(&self.table, player)).collect();
        for player in &mut leaving {
            if let Some(return_path) = player.return_path.take()
                && let Some(occupant) = self.table.unseat(&player.profile.key)
            {
                let _ = return_path.send(occupant);
            }
        }
        self.dismiss_strangers();
        let exits = leaving
            .iter_mut()
            .filter_map(|player| player.process.as_mut())
            .map(|process| process.finish(grace));
        self.table.serve_during(join_all(exits)).await;
        for player in &mut leaving {
            player.process.iter().for_each(|process| process.output.end_game());
            self.late_output.extend(player.take_late_output());
        }
    }

    /// A better verdict than the referee's, where what the processes do next shows one.
    async fn diagnose_crash(&mut self, record: &Record) -> Option<GameResult> {
        let loser = record.forfeiters().next()?;
        if ![Reason::Disconnect, Reason::Crash].contains(&record.reason) {
            return None;
        }
        let winner_has_moved = record.chosen_moves().any(|(_, mover)| mover != loser);
        let both_failed = !winner_has_moved && self.is_gone_too(!loser).await;
        let mut exit = None;
        for seat in both_failed.then_some(!loser).into_iter().chain([loser]) {
            exit = self
                .table
                .serve_during(self.players[seat as usize].process.as_mut()?.finish(EXIT_GRACE))
                .await;
        }
        if exit.is_some_and(Exit::is_termination) {
            self.table.serve_during(sleep(SIGNAL_WAIT)).await;
        }
        Some(if both_failed {
            GameResult::both_crashed()
        } else {
            Forfeit::Exited(exit?).result(Some(!loser))
        })
    }

    /// Two agents that both crash on `setup` only race to be noticed, which a seat must not decide.
    async fn is_gone_too(&mut self, seat: Seat) -> bool {
        let player = &mut self.players[seat as usize];
        let wait = if std::mem::replace(&mut player.is_proven, true) { Duration::ZERO } else { SURVIVAL };
        let key = player.profile.key.clone();
        tokio::select! {
            biased;
            () = self.table.serve_until(|table| table.readiness(&key) == Readiness::Gone) => true,
            _ = player.exit() => true,
            () = sleep(wait) => false,
        }
    }
}

impl Drop for GameSlot<'_> {
    fn drop(&mut self) {
        self.table.send_last_update();
    }
}
