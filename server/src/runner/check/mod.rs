//! Tries an agent on a few ordinary and awkward positions, against `random`. Nothing is stored.

mod probes;

use std::time::{Duration, Instant};

use anyhow::Result;
use arena_games::{AnyGame, BySeat, Seat};
use arena_protocol::Reason;
use tokio::time::timeout;

use self::probes::Probe;
use super::board::Board;
use super::player::Setback;
use super::{Entrant, Fixture, NoStart, Stage, openings};
use crate::record::Record;
use crate::table::Table;

/// The longest that an answer is waited for after its deadline, to tell a slow agent from a silent one.
const LATE_WAIT: Duration = Duration::from_secs(5);

/// The entrant that plays the other side, which must be the contest's last.
pub fn sparring_partner() -> Entrant {
    Entrant::untimed("random")
}

/// One position that was tried.
pub struct Trial {
    pub title: &'static str,
    pub seat: Seat,
    pub record: Record,
    /// After a timeout: how much later the answer came, if it did.
    pub late_by: Option<Duration>,
}

impl Trial {
    pub fn has_passed(&self) -> bool {
        self.record.forfeiters().all(|seat| seat != self.seat)
    }

    /// The agent's own moves, each with its time.
    pub fn moves(&self) -> impl Iterator<Item = (&str, u32)> {
        let own = self.record.chosen_moves().filter(|&(_, mover)| mover == self.seat);
        own.filter_map(|(ply, _)| {
            self.record.moves.split_whitespace().nth(ply).zip(self.record.times_ms.get(ply).copied())
        })
    }
}

/// What a check found. It ends at the first fault, since the rest would most likely repeat it.
#[derive(Default)]
pub struct Findings {
    pub trials: Vec<Trial>,
    pub no_start: Option<NoStart>,
}

impl Findings {
    pub fn has_passed(&self) -> bool {
        self.no_start.is_none() && self.trials.iter().all(Trial::has_passed)
    }
}

/// The positions to try: those after the given moves, or else the usual ones.
pub struct Positions(Vec<Probe>);

impl Positions {
    pub fn new(start: &AnyGame, moves: Option<&str>) -> Result<Self> {
        Ok(Self(match moves {
            Some(moves) => vec![Probe::of(openings::opening(start, moves)?)],
            None => Probe::all(start),
        }))
    }
}

/// Checks one entrant, and shows `on_trial` each position as it is done.
pub async fn check(
    stage: &Stage,
    entrant: usize,
    positions: &Positions,
    mut on_trial: impl FnMut(&Trial),
) -> Result<Findings> {
    let mut board = Board::new(stage, entrant + 1).await?;
    let mut findings = Findings::default();
    for (probe, pair) in positions.0.iter().zip(0..) {
        let partner = stage.contest.entrants.len() - 1;
        let seats = BySeat::from_fn(|seat| if seat == probe.seat { entrant } else { partner });
        match try_probe(&mut board, probe, &Fixture { pair, seats, opening: probe.position.clone() }).await {
            Ok(trial) => {
                on_trial(&trial);
                findings.trials.push(trial);
            }
            Err(Setback::NoStart(failure)) => findings.no_start = Some(failure),
            Err(Setback::Absent) => break,
            Err(Setback::Runner(error)) => return Err(error),
        }
        if !findings.has_passed() {
            break;
        }
    }
    board.clear(false).await;
    Ok(findings)
}

async fn try_probe(board: &mut Board<'_>, probe: &Probe, fixture: &Fixture) -> Result<Trial, Setback> {
    let has_played_enough = |table: &Table| {
        let since =
            table.referee().map_or(&[][..], |referee| &referee.game().moves()[referee.opening_plies()..]);
        since.iter().filter(|&&(mover, _)| mover == probe.seat).count() >= probe.moves
    };
    board.begin(fixture).await?;
    board.play_until(has_played_enough).await;
    board.table.expel(!probe.seat, Reason::Resign, "the check has seen enough".to_owned());

    let mut late_by = None;
    if board
        .table
        .referee()
        .and_then(|referee| referee.verdict())
        .is_some_and(|verdict| verdict.reason == Reason::Timeout)
    {
        let deadline = Instant::now();
        late_by = timeout(LATE_WAIT, board.answers_after_all(probe.seat))
            .await
            .unwrap_or(false)
            .then(|| deadline.elapsed());
    }
    let record = board.record(fixture).await?;
    board.announce(&record).await;
    Ok(Trial { title: probe.title, seat: probe.seat, record, late_by })
}
