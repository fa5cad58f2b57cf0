//! Divides the machine's cores among the games that run at once, for agents that have `cpus`.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use arena_host::platform::limits::{physical_core, usable_cores};
use arena_protocol::Seated;
use arena_results::limits::AgentLimits;
use tokio::sync::Notify;

use super::{Agent, Entrant};

type Blocks = Arc<Mutex<Vec<Vec<usize>>>>;

/// A block of cores for each game slot. The default has none, and pins no agent.
#[derive(Clone, Debug, Default)]
pub struct Cores {
    /// How many games to play at once; `None` where no agent has `cpus`.
    pub jobs: Option<usize>,
    /// It is more than `jobs` where some are spare.
    pub blocks: usize,
    /// Whether opponents use the same cores, which they may where none of them ponders.
    is_shared: bool,
    free: Blocks,
    freed: Arc<Notify>,
}

impl Cores {
    /// `jobs` is what the user asked for. It fails if the machine has too few cores.
    pub fn divide(entrants: &[Arc<Entrant>], seats: usize, jobs: Option<usize>) -> Result<Self> {
        let limits: Vec<_> = entrants.iter().map(|entrant| entrant.limits()).collect();
        Self::new(&limits, seats, jobs, 0)
    }

    /// The same, with a block for work beside the games if the machine has one left.
    pub fn with_spare(limits: &[AgentLimits], seats: usize, jobs: Option<usize>) -> Result<Self> {
        Self::new(limits, seats, jobs, 1)
    }

    /// How many cores a game needs, and whether its players share them.
    pub fn need(limits: &[AgentLimits], seats: usize) -> (usize, bool) {
        let is_shared = limits.iter().all(|own| own.cpus.is_none() || own.no_ponder);
        let mut wanted: Vec<_> = limits.iter().filter_map(|own| own.cpus).collect();
        wanted.sort_unstable();
        (wanted.iter().rev().take(if is_shared { 1 } else { seats }).sum(), is_shared)
    }

    fn new(limits: &[AgentLimits], seats: usize, jobs: Option<usize>, spare: usize) -> Result<Self> {
        let (width, is_shared) = Self::need(limits, seats);
        if width == 0 {
            return Ok(Self::default());
        }
        // Two hardware threads of one core slow each other down, so second threads come last.
        let mut seen = HashSet::new();
        let (mut cores, second_threads): (Vec<_>, Vec<_>) =
            usable_cores().into_iter().partition(|&core| seen.insert(physical_core(core)));
        cores.extend(second_threads);
        // A container may see many cores, and have the time of only a few.
        cores.truncate(std::thread::available_parallelism()?.get());
        let (has, fitting) = (cores.len(), cores.len() / width);
        let jobs = jobs.unwrap_or((seen.len().min(has) / width).saturating_sub(spare).max(1));
        let remedy = match fitting {
            0 if is_shared => "Lower cpus".to_owned(),
            0 => "Lower cpus, or set ponder to false, so that opponents can share their cores".to_owned(),
            _ => format!("Use -j {fitting}"),
        };
        ensure!(
            jobs <= fitting,
            "cpus cannot be enforced: -j {jobs} needs {} cores, and the arena has {has}. {remedy}",
            jobs * width
        );
        let blocks = fitting.min(jobs + spare);
        let free = cores.chunks_exact(width).take(blocks).rev().map(<[_]>::to_vec).collect();
        Ok(Self {
            jobs: Some(jobs),
            blocks,
            is_shared,
            free: Arc::new(Mutex::new(free)),
            freed: Arc::default(),
        })
    }

    /// Waits for a block, which is free again when the result is dropped.
    pub async fn take(&self) -> SlotCores {
        loop {
            let freed = self.freed.notified();
            let block = self.free.lock().unwrap_or_else(PoisonError::into_inner).pop();
            if block.is_some() || self.jobs.is_none() {
                return SlotCores { cores: block.unwrap_or_default(), all: self.clone() };
            }
            freed.await;
        }
    }
}

pub struct SlotCores {
    pub cores: Vec<usize>,
    all: Cores,
}

impl SlotCores {
    /// Then one agent's start would take time from the other's.
    pub fn is_shared(&self) -> bool {
        self.all.is_shared
    }

    /// The cores of one of a game's `players`, whichever seat it has; `None` if it may use any.
    pub fn of(&self, entrant: &Entrant, players: &Seated<Arc<Entrant>>) -> Option<&[usize]> {
        let count = entrant.limits().cpus?;
        let is_at_front = self.is_shared() || players.iter().all(|other| entrant.number <= other.number);
        let first = if is_at_front { 0 } else { self.cores.len().checked_sub(count)? };
        self.cores.get(first..first + count)
    }

    /// The same entrant, whose program starts on its cores.
    pub fn place(&self, entrant: &Arc<Entrant>, players: &Seated<Arc<Entrant>>) -> Arc<Entrant> {
        let mut placed = Arc::clone(entrant);
        if let Some(cores) = self.of(entrant, players)
            && let Agent::Program(program) = &mut Arc::make_mut(&mut placed).agent
            && let Some(confinement) = &mut program.confinement
        {
            confinement.cores = Some(cores.to_vec());
        }
        placed
    }
}

impl Drop for SlotCores {
    fn drop(&mut self) {
        if !self.cores.is_empty() {
            let mut free = self.all.free.lock().unwrap_or_else(PoisonError::into_inner);
            free.push(std::mem::take(&mut self.cores));
            self.all.freed.notify_waiters();
        }
    }
}
