//! The state machine that runs one game. It does no I/O and reads no clock: events and the time go in, and
//! rulings and finally a record come out. Clocks, pace, strikes and forfeits live only here.
//!
//! - `events`: what goes in and comes out
//! - `turns`: how an event changes the game
//! - `cpu`: what the table has measured of a launched agent
//! - `messages`: the game as clients are shown it

mod clocks;
mod cpu;
mod events;
mod forfeit;
mod messages;
pub mod request;
#[cfg(test)]
mod tests;
mod turns;

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use arena_games::{BySeat, Score, Seat};
use arena_protocol::{Reason, Seated, TimeLeft, Verdict};
use arena_results::record::{Cause, Info, Record};
use arena_results::time_control::TimeControl;
use futures_util::future::BoxFuture;
use jiff::Timestamp;

use self::clocks::Clocks;
pub use self::events::{Event, Ruling};
pub use self::forfeit::{Forfeit, GameResult};
pub use self::messages::{Message, State, idle_state};
use self::turns::Turn;
use crate::rules::{Reply, Seed, Step};

/// With no limit set, a silence this long is reported once.
pub const LONG_SILENCE: Duration = Duration::from_secs(30);

/// What the record says of a game before it is played.
#[derive(Clone, Debug)]
pub struct Heading {
    pub id: String,
    pub event: Option<String>,
    pub players: Seated<String>,
    pub started_at: Timestamp,
    pub seed: Seed,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: BySeat<TimeControl>,
    /// The least time between the last move and each seat's next.
    pub pace: BySeat<Duration>,
    /// This many bad answers in one turn forfeit.
    pub strikes: u8,
}

/// A clock runs only in the first of these.
enum Phase {
    /// The mover's answer is awaited.
    Thinking,
    /// The rules' reply is awaited. A forfeit waits for it too, since the move may have ended the game.
    Asking { question: Question, reply: BoxFuture<'static, Reply>, forfeit: Option<Box<(Seat, Forfeit)>> },
    /// A legal move waits for the pace.
    Holding { next: Arc<dyn Step>, played: Played, until: Instant },
    /// `unanswered` is the seat that was still thinking.
    Over { result: GameResult, unanswered: Option<Seat> },
}

enum Question {
    /// For the start of the game, or a take-back.
    NewPosition,
    Move(Played),
}

/// What is known of an answer beside its action.
struct Played {
    info: Option<Info>,
    spent: Duration,
    /// The start of its message. It is copied only if the rules do not accept the action at once.
    sent: String,
}

pub struct Referee {
    heading: Heading,
    pace: BySeat<Duration>,
    most_strikes: u8,
    clocks: Clocks,
    step: Arc<dyn Step>,
    opening_plies: usize,
    times_ms: Vec<u32>,
    /// By move, as far as the last that was measured.
    cpu_ms: Vec<Option<u32>>,
    /// The time that the mover had, if it ran out.
    timed_out_after: Option<Duration>,
    info: Vec<Option<Info>>,
    first_turn_id: u64,
    turn: Turn,
    phase: Phase,
}

impl Referee {
    /// Begins a game from the opening, which must leave something to play.
    pub fn start(heading: Heading, limits: Limits, opening: Arc<dyn Step>, now: Instant) -> Self {
        let (turn, seed) = (Turn::new(now), heading.seed);
        let mut referee = Self {
            heading,
            pace: limits.pace,
            most_strikes: limits.strikes,
            clocks: Clocks::new(limits.time),
            step: Arc::clone(&opening),
            opening_plies: opening.plies(),
            times_ms: vec![0; opening.plies()],
            cpu_ms: Vec::new(),
            timed_out_after: None,
            info: vec![None; opening.plies()],
            first_turn_id: turn.id,
            turn,
            phase: Phase::Thinking,
        };
        referee.follow_reply(Question::NewPosition, opening.begin(seed), now);
        referee
    }

    /// When an [`Event::Tick`] is next due.
    pub fn wake_at(&self) -> Option<Instant> {
        match self.phase {
            Phase::Thinking => {
                let silence = (!self.turn.is_silence_reported).then_some(LONG_SILENCE);
                Some(self.turn.since + self.allowance().or(silence)?)
            }
            Phase::Holding { until, .. } => Some(until),
            Phase::Asking { .. } | Phase::Over { .. } => None,
        }
    }

    /// Ready once a reply that the rules owe has come. The very next event must be [`Event::Rules`] with it.
    pub fn poll_rules(&mut self, cx: &mut Context) -> Poll<Reply> {
        if let Phase::Asking { reply, .. } = &mut self.phase {
            reply.as_mut().poll(cx)
        } else {
            Poll::Pending
        }
    }

    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    pub fn step(&self) -> &Arc<dyn Step> {
        &self.step
    }

    pub fn opening_plies(&self) -> usize {
        self.opening_plies
    }

    /// Whether this turn was one of an earlier game.
    pub fn predates(&self, turn_id: u64) -> bool {
        turn_id < self.first_turn_id
    }

    /// When the present or last turn began.
    pub fn turn_began(&self) -> Instant {
        self.turn.since
    }

    /// How long the mover has been thinking; `None` while no answer is awaited.
    pub fn thinking_for(&self, now: Instant) -> Option<Duration> {
        matches!(self.phase, Phase::Thinking).then(|| now.saturating_duration_since(self.turn.since))
    }

    pub fn time_left(&self, seat: Seat, now: Instant) -> TimeLeft {
        let spent = if seat == self.step.mover() { self.uncharged_time(now) } else { Duration::ZERO };
        let left = self.clocks.time[seat].after(spent);
        let has_run_out =
            self.verdict().is_some_and(|end| end.reason == Reason::Timeout) && seat == self.step.mover();
        TimeLeft { time_left_ms: left.time_left_ms.map(|time| if has_run_out { 0 } else { time }), ..left }
    }

    /// The time and `info` of the last move since the opening.
    pub fn last_move(&self) -> Option<(u32, Option<&Info>)> {
        Some((*self.times_ms[self.opening_plies..].last()?, self.info.last()?.as_ref()))
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.result().map(|result| &result.verdict)
    }

    pub fn have_rules_failed(&self) -> bool {
        self.result().is_some_and(|result| result.cause == Some(Cause::RulesFailed))
    }

    /// The seat that was still thinking when the game ended, whose answer may yet come.
    pub fn unanswered(&self) -> Option<Seat> {
        if let Phase::Over { unanswered, .. } = self.phase { unanswered } else { None }
    }

    /// Replaces the result of a game that is over: more is known now, or it could not be stored.
    pub fn overrule(&mut self, better: GameResult) {
        if let Phase::Over { result, .. } = &mut self.phase {
            *result = better;
        }
    }

    /// The game so far, with no result. It has no seed, which would give away the chance to come.
    pub fn unfinished_record(&self) -> Record {
        let Heading { id, event, players, started_at, .. } = self.heading.clone();
        Record {
            event,
            opening_plies: self.opening_plies,
            // To the millisecond, as the store keeps it.
            started_at: Timestamp::from_millisecond(started_at.as_millisecond()).ok(),
            times_ms: self.times_ms.clone(),
            cpu_ms: self.cpu_times(),
            info: self.info.clone(),
            ..self.step.record(id, players)
        }
    }

    /// `None` while the game goes on.
    pub fn record(&self) -> Option<Record> {
        let GameResult { verdict, cause } = self.result()?.clone();
        let record = Record { cause, ..self.unfinished_record().with_verdict(verdict) };
        Some(self.step.finish_record(record, self.heading.seed, self.payoffs()))
    }

    /// Of a game that was played to its end, or that is ranked by score and has any result.
    fn payoffs(&self) -> Option<Vec<Score>> {
        let Verdict { winner, reason, .. } = *self.verdict()?;
        let after_forfeit = |&seat: &Seat| match winner {
            Some(winner) if winner == seat => self.step.forfeit_score(!seat).map(|lost| Score(0.0 - lost.0)),
            _ => self.step.forfeit_score(seat),
        };
        match reason {
            Reason::Finished => self.step.payoffs(),
            Reason::Aborted => None,
            _ => self.heading.players.seats().iter().map(after_forfeit).collect(),
        }
    }

    fn result(&self) -> Option<&GameResult> {
        if let Phase::Over { result, .. } = &self.phase { Some(result) } else { None }
    }

    fn allowance(&self) -> Option<Duration> {
        self.clocks.time[self.step.mover()].allowance()
    }

    /// What the mover has used in this turn, and is not yet off its clock.
    fn uncharged_time(&self, now: Instant) -> Duration {
        match &self.phase {
            Phase::Asking { question: Question::Move(played), .. } => played.spent,
            _ => self.thinking_for(now).unwrap_or_default(),
        }
    }
}
