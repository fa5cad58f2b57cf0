//! Agents that have no game now. They are kept paused, so that they need not start again for their next one.

use std::cell::RefCell;
use std::time::Duration;

use arena_games::Seat;
use arena_host::connection::CloseCode;
use arena_host::platform::{free_memory, open_file_limit};
use arena_host::table::{Occupant, Readiness, RunnerTable};
use futures_util::future::join_all;

use super::Entrant;
use super::player::{DISMISSAL, EXIT_GRACE, LateOutput, Player};

/// How long one may take to wake, as from swap, before a new process is started in its place.
const WAKE_WAIT: Duration = Duration::from_secs(5);

/// Each keeps up to eight of the arena's files open, and at least half of those are left for the games.
const FILES_PER_AGENT: u64 = 16;

/// Each is also two or more processes, of which a user may have only so many.
const MAX_AGENTS: u64 = 256;

/// The default keeps none.
#[derive(Default)]
pub struct IdleAgents {
    /// In bytes, for all of them together.
    budget: u64,
    /// With less free memory than this, the games need it more.
    reserve: u64,
    agents: RefCell<Vec<IdleAgent>>,
}

struct IdleAgent {
    player: Player,
    /// Its connection.
    occupant: Occupant,
    memory: u64,
}

impl IdleAgents {
    /// With no `budget`, they may have half of the memory that is free now.
    pub fn new(budget: Option<u64>) -> Self {
        let free = free_memory();
        Self { budget: budget.unwrap_or(free / 2), reserve: free / 4, agents: RefCell::default() }
    }

    pub fn is_memory_short(&self) -> bool {
        !self.agents.borrow().is_empty() && free_memory() < self.reserve
    }

    /// Takes a player from the table, with what it has printed since its last game. One that cannot be kept is given
    /// back, to be sent away.
    pub async fn keep(
        &self,
        mut player: Player,
        table: &RunnerTable,
        seats: &[Seat],
    ) -> Result<Option<LateOutput>, Box<Player>> {
        let key = player.profile.key.clone();
        let Some(control) = player.control().filter(|_| self.budget > 0) else {
            return Err(player.into());
        };
        // Work that it has not finished would be done on the clock of its next game.
        if !player.becomes_idle().await || table.readiness(&key).await != Readiness::Ready {
            return Err(player.into());
        }
        if player.may_outgrow_limits() {
            return Err(player.into());
        }
        let memory = control.footprint().memory + player.entrant.most_disk();
        let Some(occupant) = table.unseat(&key).await else { return Err(player.into()) };
        if !self.has_room(memory) {
            occupant.close(CloseCode::Normal, DISMISSAL);
            return Err(player.into());
        }
        control.pause_idle();
        // What it prints as it exits also belongs to its last game.
        let last_game = player.last_game.clone();
        let late_output = player.end_output(seats);
        player.last_game = last_game;
        self.agents.borrow_mut().push(IdleAgent { player, occupant, memory });
        Ok(late_output)
    }

    /// Seats an idle process of this entrant, if there is one that is fit to play. One that is not loses no game.
    pub async fn wake(&self, entrant: &Entrant, table: &RunnerTable) -> Option<Player> {
        let index = self.agents.borrow().iter().rposition(|agent| agent.player.is(entrant))?;
        let IdleAgent { mut player, occupant, .. } = self.agents.borrow_mut().remove(index);
        player.pin(entrant.cores());
        player.move_to(&table.handle);
        table.handle.join(occupant).await;
        let control = player.control()?;
        control.resume();
        let is_fit = !control.is_caught()
            && player.process.as_mut()?.becomes_idle(WAKE_WAIT).await
            && table.readiness(&player.profile.key).await == Readiness::Ready;
        if !is_fit {
            table.unseat(&player.profile.key).await;
        }
        is_fit.then_some(player)
    }

    /// Kills those of these entrants.
    pub fn forget(&self, is_retired: impl Fn(usize) -> bool) {
        self.agents.borrow_mut().retain(|agent| !is_retired(agent.player.entrant.number));
    }

    /// Sends them all away, and gives them the time to exit.
    pub async fn clear(&self, seats: &[Seat]) -> Vec<LateOutput> {
        let dismiss = async |IdleAgent { mut player, occupant, .. }| {
            occupant.close(CloseCode::Normal, DISMISSAL);
            player.process.as_mut()?.finish(EXIT_GRACE).await;
            player.end_output(seats)
        };
        join_all(self.agents.take().into_iter().map(dismiss)).await.into_iter().flatten().collect()
    }

    fn has_room(&self, memory: u64) -> bool {
        let agents = self.agents.borrow();
        (agents.len() as u64) < MAX_AGENTS.min(open_file_limit() / FILES_PER_AGENT)
            && agents.iter().map(|agent| agent.memory).sum::<u64>() + memory <= self.budget
            && free_memory() >= self.reserve
    }
}
