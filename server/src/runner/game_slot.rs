//! One of the runner's tables, with the players that it keeps there from game to game.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use arena_games::{BySeat, Seat};
use arena_host::platform::Exit;
use arena_host::process::{Output, Process};
use arena_host::referee::{Event, Forfeit, GameResult, Referee};
use arena_host::table::{GameSetup, Readiness, RoomKind, RunnerTable};
use arena_protocol::{Reason, Seated};
use arena_results::record::Record;
use futures_util::future::{join_all, select_all, try_join_all};
use tokio::time::{sleep, timeout};

use super::cores::SlotCores;
use super::event_config::ScheduledGame;
use super::player::{DISMISSAL, EXIT_GRACE, LateOutput, Player, RunError};
use super::{Entrant, Runner};

/// How long an agent that is still thinking about the last game is waited for, before it is replaced.
const BUSY_WAIT: Duration = Duration::from_secs(2);

/// How long a new agent must outlive an opponent that crashed at the start, to have won.
const SURVIVAL: Duration = Duration::from_secs(1);

/// A batch system stops a job by signalling all its processes, in no set order. The arena's own signal gets this
/// long to come, and so to keep an agent's death from being stored as a forfeit.
const SIGNAL_WAIT: Duration = Duration::from_secs(1);

/// For what an agent printed about a forfeit to come through its pipes, since that is shown at once.
const OUTPUT_DELAY: Duration = Duration::from_millis(30);

/// For each agent in each game, so that a league's database cannot be filled with reports.
const LEAGUE_INFO_BYTES: usize = 32 << 10;

pub struct GameSlot<'a> {
    runner: &'a Runner,
    pub table: RunnerTable,
    /// By seat, once a scheduled game has been seated.
    players: Vec<Player>,
    /// For games that are stored already.
    pub late_output: Vec<LateOutput>,
    cores: SlotCores,
}

impl<'a> GameSlot<'a> {
    pub async fn new(runner: &'a Runner, number: usize) -> anyhow::Result<Self> {
        let cores = runner.cores.take().await;
        let table = runner.lend_table(format!("board-{number}"), runner.is_listed).await?;
        Ok(Self { runner, table, players: Vec::new(), late_output: Vec::new(), cores })
    }

    /// Gets the scheduled game's players to the table, keeping those who are there and fit, and begins its game.
    pub async fn begin(&mut self, scheduled: &ScheduledGame) -> Result<(), RunError> {
        self.runner.warm_up(scheduled).await?;
        let wanted = &scheduled.players;
        let is_wanted = |player: &Player| wanted.iter().any(|entrant| player.is(entrant));
        let kept = self.players.iter().filter(|player| is_wanted(player));
        let waits = kept.map(|player| self.table.until(&player.profile.key, |now| now != Readiness::Busy));
        let _ = timeout(BUSY_WAIT, join_all(waits)).await;
        self.keep_idle(|player| !is_wanted(player)).await;
        // One that has exited since the last game is kept: it forfeits this one, which shows its output.
        let grown =
            self.players.iter_mut().filter_map(|own| own.may_outgrow_limits().then_some(own.entrant.number));
        let grown: Vec<_> = grown.collect();
        let must_go = |player: &Player| !is_wanted(player) || grown.contains(&player.entrant.number);
        self.retire(EXIT_GRACE, |player, readiness| must_go(player) || readiness == Readiness::Busy).await;
        let have_played = self.players.iter_mut().filter(|player| player.last_game.is_some());
        join_all(have_played.filter_map(|player| player.process.as_mut()).map(Process::end_output)).await;
        join_all(self.players.iter_mut().map(Player::await_game)).await;

        let missing = wanted.iter().filter(|entrant| !self.players.iter().any(|player| player.is(entrant)));
        let missing: Vec<_> = missing.map(|entrant| self.cores.place(entrant, wanted)).collect();
        self.players.iter().for_each(|player| player.pin(self.cores.of(&player.entrant, wanted)));
        self.start(missing.iter().collect()).await?;
        let set_ups = self.players.iter_mut().map(|player| player.set_up(&*scheduled.opening));
        if let Err(error) = try_join_all(set_ups).await {
            self.clear(false).await;
            return Err(error);
        }
        for remote in self.players.iter().filter(|player| player.return_path.is_some()) {
            if self.table.readiness(&remote.profile.key).await != Readiness::Ready {
                return Err(RunError::Absent);
            }
        }
        self.players.sort_by_key(|player| !player.is(&wanted.first));
        let config = &self.runner.config;
        let setup = GameSetup {
            heading: config.heading(scheduled),
            limits: config.limits(scheduled),
            opening: Arc::clone(&scheduled.opening),
            players: Seated::from_fn(wanted.seats(), |seat| self.player(seat).profile.clone()),
            controls: BySeat::from_fn(|seat| self.players.get(seat as usize)?.control()),
        };
        self.table.begin(setup, Seated::from_fn(wanted.seats(), |seat| config.engine(scheduled, seat))).await;
        Ok(())
    }

    /// Waits until the game is over, which `ending` may bring about. An exit is a crash at once.
    pub async fn play(&mut self, ending: impl Fn(&Referee) -> Option<Event<'static>> + Send + 'static) {
        let faults = select_all(self.players.iter_mut().map(|player| Box::pin(player.fault())));
        let (seat, forfeit) = tokio::select! {
            biased;
            () = self.table.until_over(ending) => return,
            (forfeit, index, _) = faults => (Seat::BOTH[index], forfeit),
        };
        self.table.forfeit(seat, forfeit).await;
    }

    /// The record of the game that has ended, with the true cause of a disconnection, and the agents' output.
    pub async fn record(&mut self, scheduled: &ScheduledGame) -> anyhow::Result<Record> {
        let mut record = self.referees_record(scheduled).await?;
        for (_, mover) in record.chosen_moves() {
            self.players[mover as usize].is_proven = true;
        }
        if let Some(result) = self.diagnose_crash(&record).await {
            self.table.overrule(result).await;
            record = self.referees_record(scheduled).await?;
        }
        if self.players.iter().any(|player| player.process.is_some()) {
            if record.forfeiters().next().is_some() {
                sleep(OUTPUT_DELAY).await;
            }
            Output::catch_up().await;
        }
        if self.runner.kind == RoomKind::League {
            record.limit_info(LEAGUE_INFO_BYTES);
        }
        let output = Seated::from_fn(record.players.seats(), |seat| self.take_output(&record, seat));
        Ok(Record {
            output: Some(output).filter(|output| output.iter().any(|text| !text.is_empty())),
            ..record
        })
    }

    async fn referees_record(&self, scheduled: &ScheduledGame) -> anyhow::Result<Record> {
        let record = self.table.ask(Referee::record).await.flatten().context("the game is not over")?;
        self.runner.config.stamp(scheduled, record)
    }

    /// Tells the result, and ends the processes that may not play on.
    pub async fn announce(&mut self, record: &Record) {
        self.table.announce().await;
        for (player, seat) in self.players.iter_mut().zip(Seat::BOTH) {
            player.last_game = Some((record.id.clone(), seat));
        }
        let losers: Vec<_> = record.forfeiters().map(|seat| self.player(seat).entrant.number).collect();
        // One may be caught too late to forfeit this game, and must not forfeit the next for it.
        let has_forfeited = |player: &Player| {
            losers.contains(&player.entrant.number) || player.control().is_some_and(|own| own.is_caught())
        };
        if record.reason == Reason::Timeout {
            // It is stuck, or busy thinking on time that is the next game's.
            self.retire(Duration::ZERO, |player, _| has_forfeited(player)).await;
        }
        self.retire(EXIT_GRACE, |player, readiness| {
            readiness == Readiness::Done || player.entrant.restart || has_forfeited(player)
        })
        .await;
    }

    /// Waits for the answer that a player still owes, and says whether it came.
    pub async fn answers_after_all(&self, seat: Seat) -> bool {
        self.table.until(&self.player(seat).profile.key, |now| now != Readiness::Busy).await
            == Readiness::Ready
    }

    /// Lets remote entries go, since their next games may be at another game slot.
    pub async fn release_remotes(&mut self) {
        self.retire(Duration::ZERO, |player, _| player.return_path.is_some()).await;
    }

    /// Hands these players to the runner's idle agents, as far as they can be kept.
    pub async fn keep_idle(&mut self, is_free: impl Fn(&Player) -> bool) {
        let (idle, seats) = (&self.runner.idle, self.runner.config.start.game().seats());
        if idle.is_memory_short() {
            self.late_output.extend(idle.clear(seats).await);
        }
        let free = self.players.extract_if(.., |player| is_free(player));
        for outcome in join_all(free.map(|player| idle.keep(player, &self.table, seats))).await {
            match outcome {
                Ok(late_output) => self.late_output.extend(late_output),
                Err(player) => self.players.push(*player),
            }
        }
    }

    /// Sends the players away, between games.
    pub async fn clear(&mut self, is_urgent: bool) {
        self.retire(if is_urgent { Duration::ZERO } else { EXIT_GRACE }, |_, _| true).await;
    }

    fn player(&self, seat: Seat) -> &Player {
        &self.players[seat as usize]
    }

    /// What a player printed in this game. By now it is also known what it printed after the last.
    fn take_output(&mut self, record: &Record, seat: Seat) -> String {
        let player = &mut self.players[seat as usize];
        let (late, output) = (player.take_late_output(record.players.seats()), player.take_output());
        let was_dead = record.reason == Reason::Crash
            && record.winner != Some(seat)
            && record.chosen_moves().all(|(_, mover)| mover != seat);
        // One that died after the last game forfeits this one, which must then show why.
        let last_words = late.as_ref().filter(|_| was_dead && output.is_empty());
        let output = last_words.map_or(output, |late| late.output.iter().cloned().collect());
        self.late_output.extend(late);
        output
    }

    async fn start(&mut self, entrants: Vec<&Arc<Entrant>>) -> Result<(), RunError> {
        // Remote entries come last, so that none waits at the table for an opponent that then fails to start.
        let (remote, local): (Vec<_>, Vec<_>) =
            entrants.into_iter().partition(|entrant| entrant.agent.is_remote());
        let at_once = if self.cores.is_shared() { 1 } else { Seat::BOTH.len() };
        for batch in local.chunks(at_once).chain(remote.chunks(1)) {
            let starts = batch.iter().map(|entrant| self.seat(entrant));
            let outcome = try_join_all(starts).await.map(|players| self.players.extend(players));
            self.dismiss_strangers().await;
            outcome?;
        }
        Ok(())
    }

    /// Wakes an idle process of this entrant, or else starts one.
    async fn seat(&self, entrant: &Arc<Entrant>) -> Result<Player, RunError> {
        let mut player = match self.runner.idle.wake(entrant, &self.table).await {
            Some(player) => player,
            None => Player::start(self.runner, entrant, &self.table.handle).await?,
        };
        player.await_game().await;
        Ok(player)
    }

    /// Closes the connection of whoever is at the table but no longer one of its players.
    async fn dismiss_strangers(&self) {
        let kept = self.players.iter().map(|player| player.profile.key.clone()).collect();
        self.table.dismiss_all_but(kept, DISMISSAL).await;
    }

    /// Sends away the players for which `is_done` holds, and gives their processes this long to exit.
    async fn retire(&mut self, grace: Duration, is_done: impl Fn(&Player, Readiness) -> bool) {
        let mut leaving = Vec::new();
        for mut player in std::mem::take(&mut self.players) {
            if !is_done(&player, self.table.readiness(&player.profile.key).await) {
                self.players.push(player);
                continue;
            }
            if let Some(return_path) = player.return_path.take()
                && let Some(occupant) = self.table.unseat(&player.profile.key).await
            {
                let _ = return_path.send(occupant);
            }
            leaving.push(player);
        }
        self.dismiss_strangers().await;
        let processes = leaving.iter_mut().filter_map(|player| player.process.as_mut());
        join_all(processes.map(|process| process.finish(grace))).await;
        for player in &mut leaving {
            self.late_output.extend(player.end_output(self.runner.config.start.game().seats()));
        }
    }

    /// A better verdict than the referee's, where what the processes do next shows one.
    async fn diagnose_crash(&mut self, record: &Record) -> Option<GameResult> {
        let loser = record.forfeiters().next()?;
        if ![Reason::Disconnect, Reason::Crash].contains(&record.reason) {
            return None;
        }
        let winner_has_moved = record.chosen_moves().any(|(_, mover)| mover != loser);
        let both_failed = record.winner.is_some() && !winner_has_moved && self.is_gone_too(!loser).await;
        let mut exit = None;
        for seat in both_failed.then_some(!loser).into_iter().chain([loser]) {
            exit = self.players[seat as usize].process.as_mut()?.finish(EXIT_GRACE).await;
        }
        if exit.is_some_and(Exit::is_termination) {
            sleep(SIGNAL_WAIT).await;
        }
        Some(if both_failed {
            GameResult::both_crashed()
        } else {
            Forfeit::Exited(exit?).result(record.winner)
        })
    }

    /// Two agents that both crash on `setup` only race to be noticed, which a seat must not decide.
    async fn is_gone_too(&mut self, seat: Seat) -> bool {
        let player = &mut self.players[seat as usize];
        let wait = if std::mem::replace(&mut player.is_proven, true) { Duration::ZERO } else { SURVIVAL };
        let key = player.profile.key.clone();
        tokio::select! {
            biased;
            _ = self.table.until(&key, |now| now == Readiness::Gone) => true,
            _ = player.exit() => true,
            () = sleep(wait) => self.table.readiness(&key).await == Readiness::Gone,
        }
    }
}
