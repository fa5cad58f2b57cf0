//! Tries an agent on a few ordinary and awkward positions, against `random` or alone. Nothing is stored.

mod probes;
mod words;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use arena_games::Seat;
use arena_host::referee::{Event, Forfeit, Referee};
use arena_host::rules::Step;
use arena_protocol::{Reason, Seated};
use arena_results::record::{Cause, Info, Record};
use tokio::time::timeout;

use self::probes::Probe;
pub use self::words::{problem, trial_line};
use super::game_slot::GameSlot;
use super::player::RunError;
use super::{Entrant, Runner, ScheduledGame, StartFailure};

/// The longest that an answer is waited for after its deadline, to tell a slow agent from a silent one.
const LATE_WAIT: Duration = Duration::from_secs(5);

/// One position that was tried.
pub struct Trial {
    pub title: &'static str,
    pub seat: Seat,
    pub record: Record,
    /// After a timeout: how much later the answer came, if it did.
    pub late_by: Option<Duration>,
}

/// One of the agent's own moves.
pub struct Answer<'a> {
    pub played: &'a str,
    pub time_ms: u32,
    pub report: Option<&'a Info>,
}

impl Trial {
    pub fn has_passed(&self) -> bool {
        self.record.forfeiters().all(|seat| seat != self.seat)
    }

    /// The moves before the agent's first.
    pub fn position(&self) -> String {
        self.record.moves.split_whitespace().take(self.record.opening_plies).collect::<Vec<_>>().join(" ")
    }

    pub fn answers(&self) -> impl Iterator<Item = Answer<'_>> {
        let record = &self.record;
        record.chosen_moves().filter(|&(_, mover)| mover == self.seat).filter_map(|(ply, _)| {
            Some(Answer {
                played: record.moves.split_whitespace().nth(ply)?,
                time_ms: *record.times_ms.get(ply)?,
                report: record.info.get(ply)?.as_ref(),
            })
        })
    }
}

/// What a check found.
#[derive(Default)]
pub struct Findings {
    pub trials: Vec<Trial>,
    pub start_failure: Option<StartFailure>,
}

impl Findings {
    pub fn has_passed(&self) -> bool {
        self.start_failure.is_none() && self.trials.iter().all(Trial::has_passed)
    }
}

/// The positions to try.
pub struct Positions {
    probes: Vec<Probe>,
    ends_at_fault: bool,
}

impl Positions {
    /// The check ends at the first fault, since the rest would most likely repeat it.
    pub fn usual(start: &Arc<dyn Step>) -> Result<Self> {
        Ok(Self { probes: Probe::all(start)?, ends_at_fault: true })
    }

    /// The agent makes one move in each.
    pub fn given(positions: &[Arc<dyn Step>]) -> Self {
        Self { probes: positions.iter().cloned().map(Probe::of).collect(), ends_at_fault: false }
    }
}

/// Checks one entrant, and shows `on_trial` each position as it is done.
pub async fn check(
    runner: &Runner,
    entrant: &Arc<Entrant>,
    positions: &Positions,
    mut on_trial: impl AsyncFnMut(&Trial) -> Result<()>,
) -> Result<Findings> {
    let mut slot = GameSlot::new(runner, entrant.number + 1).await?;
    let opponent = Entrant::untimed(entrant.number + 1, "random");
    let mut findings = Findings::default();
    for (probe, pair) in positions.probes.iter().zip(0..) {
        let seats = probe.position.game().seats();
        let players =
            Seated::from_fn(seats, |seat| Arc::clone(if seat == probe.seat { entrant } else { &opponent }));
        match try_probe(&mut slot, probe, &ScheduledGame { pair, players, opening: probe.position.clone() })
            .await
        {
            Ok(trial) => {
                on_trial(&trial).await?;
                findings.trials.push(trial);
            }
            Err(RunError::StartFailure(failure)) => findings.start_failure = Some(failure),
            Err(RunError::Absent) => break,
            Err(RunError::Runner(error)) => return Err(error),
        }
        if findings.start_failure.is_some() || positions.ends_at_fault && !findings.has_passed() {
            break;
        }
    }
    slot.clear(false).await;
    Ok(findings)
}

async fn try_probe(
    slot: &mut GameSlot<'_>,
    probe: &Probe,
    scheduled: &ScheduledGame,
) -> Result<Trial, RunError> {
    let Probe { seat, moves, .. } = *probe;
    let ending = move |referee: &Referee| {
        let played = referee.unfinished_record().chosen_moves().filter(|&(_, mover)| mover == seat).count();
        (played >= moves).then(|| match referee.step().game().is_solo() {
            true => Event::Abort("the check has seen enough"),
            false => Event::Forfeit(!seat, Forfeit::Resigned),
        })
    };
    slot.begin(scheduled).await?;
    slot.play(ending).await;

    let mut late_by = None;
    if slot.table.ask(|referee| referee.verdict().map(|verdict| verdict.reason)).await
        == Some(Some(Reason::Timeout))
    {
        let deadline = Instant::now();
        late_by = timeout(LATE_WAIT, slot.answers_after_all(probe.seat))
            .await
            .unwrap_or(false)
            .then(|| deadline.elapsed());
    }
    let record = slot.record(scheduled).await?;
    let record = Record { cause: late_by.map(|_| Cause::LateAnswer).or(record.cause), ..record };
    slot.announce(&record).await;
    Ok(Trial { title: probe.title, seat: probe.seat, record, late_by })
}
