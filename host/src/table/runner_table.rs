//! A table at which the runner plays one game at a time, each with its own players, opening and limits.

use std::task::{Context, Poll, Waker};

use arena_games::Seat;
use arena_protocol::Seated;
use tokio::sync::oneshot;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::handle::Command;
use super::{GameSetup, Occupant, Table, TableHandle, Transport};
use crate::connection::CloseCode;
use crate::referee::{Event, Forfeit, GameResult, Referee};
use crate::rules::BuiltInAgent;
use crate::time::now;

/// Whether an occupant can play the next game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    /// It has dropped, or is still thinking about the last game.
    Busy,
    /// It has played the `games` of its hello.
    Done,
    Gone,
}

/// The table has its own task, like any other, and ends when this is dropped.
pub struct RunnerTable {
    pub handle: TableHandle,
    _running: DropGuard,
}

impl RunnerTable {
    /// `listing` is kept until spectators have been left the table's last update.
    pub fn start(mut table: Table, handle: TableHandle, listing: impl Send + 'static) -> Self {
        let (stop, own_handle) = (CancellationToken::new(), handle.clone());
        let running = stop.clone().drop_guard();
        tokio::spawn(async move {
            stop.run_until_cancelled(table.serve()).await;
            table.send_last_update();
            drop((listing, own_handle));
        });
        Self { handle, _running: running }
    }

    /// Starts a game. Each built-in player gets a new agent, so that the game follows from its own seed.
    pub async fn begin(&self, setup: GameSetup, agents: Seated<Option<BuiltInAgent>>) {
        self.call(|table| {
            for (agent, player) in agents.into_iter().zip(setup.players.iter()) {
                if let Some((agent, index)) = agent.zip(table.index_of(&player.key))
                    && let Transport::Engine(engine) = &mut table.occupants[index].transport
                {
                    engine.renew(agent);
                }
            }
            table.begin(setup);
        })
        .await;
    }

    /// Waits until the game is over. After each event, `ending` may end it, before any other move is made.
    pub async fn until_over(&self, ending: impl Fn(&Referee) -> Option<Event<'static>> + Send + 'static) {
        self.when(move |table| {
            if let Some(event) = table.referee().and_then(&ending) {
                table.rule(None, event, now());
            }
            (!table.is_playing()).then_some(())
        })
        .await;
    }

    /// Asks the referee of the present or last game, if there is one.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Referee) -> T + Send + 'static,
    ) -> Option<T> {
        self.call(|table| table.referee().map(question)).await
    }

    /// Ends the game against this seat, for something that the table cannot see. A move that has arrived still counts.
    pub async fn forfeit(&self, seat: Seat, forfeit: Forfeit) {
        self.call(move |table| {
            while let Some(index) = table.index_at(seat).filter(|_| table.is_playing())
                && let Poll::Ready(input) =
                    table.occupants[index].poll(&mut Context::from_waker(Waker::noop()))
            {
                table.take_input(index, input, now());
            }
            table.rule(None, Event::Forfeit(seat, forfeit), now());
        })
        .await;
        self.until_over(|_| None).await;
    }

    /// Replaces the result of a game that is over, before it is announced.
    pub async fn overrule(&self, result: GameResult) {
        self.call(|table| table.current.as_mut().map(|current| current.referee.overrule(result))).await;
    }

    /// Tells the players and spectators of the result, which must have been stored.
    pub async fn announce(&self) {
        self.call(Table::announce).await;
    }

    pub async fn readiness(&self, key: &str) -> Readiness {
        self.until(key, |_| true).await
    }

    /// Waits until an occupant's readiness is as wanted, and returns it.
    pub async fn until(
        &self,
        key: &str,
        is_wanted: impl Fn(Readiness) -> bool + Send + 'static,
    ) -> Readiness {
        let key = key.to_owned();
        self.when(move |table| Some(table.readiness(&key)).filter(|&readiness| is_wanted(readiness))).await
    }

    /// Between games, takes an occupant from the table with its connection open.
    pub async fn unseat(&self, key: &str) -> Option<Occupant> {
        let key = key.to_owned();
        self.call(move |table| {
            table.spectators.notify();
            Some(table.occupants.remove(table.index_of(&key)?))
        })
        .await
    }

    /// Between games, frees the seats of all but these occupants, and closes their connections.
    pub async fn dismiss_all_but(&self, keys: Vec<String>, reason: &'static str) {
        self.call(move |table| {
            while let Some(index) =
                table.occupants.iter().position(|occupant| !keys.contains(&occupant.profile.key))
            {
                table.free_seat(index, CloseCode::Normal, reason);
            }
        })
        .await;
    }

    async fn call<T: Send + 'static>(&self, work: impl FnOnce(&mut Table) -> T + Send + 'static) -> T {
        let mut work = Some(work);
        self.when(move |table| work.take().map(|work| work(table))).await
    }

    /// Has the table try `attempt` after each event, until that gives a value or this future is dropped.
    async fn when<T: Send + 'static>(
        &self,
        mut attempt: impl FnMut(&mut Table) -> Option<T> + Send + 'static,
    ) -> T {
        let (reply, outcome) = oneshot::channel();
        let mut reply = Some(reply);
        let call = move |table: &mut Table| {
            if reply.as_ref().is_none_or(oneshot::Sender::is_closed) {
                return true;
            }
            attempt(table).map(|value| reply.take().map(|reply| reply.send(value))).is_some()
        };
        self.handle.post(Command::Call(Box::new(Box::new(call)))).await;
        outcome.await.expect("the table's task ends early only by a panic")
    }
}

impl Table {
    pub(super) fn answer_calls(&mut self) {
        let mut calls = std::mem::take(&mut self.calls);
        // One call may bring about what an earlier one waits for.
        while calls.extract_if(.., |call| call(self)).count() > 0 {}
        self.calls = calls;
    }

    fn referee(&self) -> Option<&Referee> {
        self.current.as_ref().map(|current| &current.referee)
    }

    fn readiness(&self, key: &str) -> Readiness {
        match self.index_of(key).map(|index| &self.occupants[index]) {
            Some(occupant) if occupant.games_left == Some(0) => Readiness::Done,
            Some(occupant) if occupant.can_start() => Readiness::Ready,
            Some(_) => Readiness::Busy,
            None => Readiness::Gone,
        }
    }
}
