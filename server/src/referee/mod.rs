//! The state machine that runs one game. It does no I/O and reads no clock: events and the time go in, and
//! rulings and finally a record come out. Clocks, pace, strikes and forfeits live only here.

mod fields;
mod forfeit;
mod messages;
pub mod request;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use arena_agents::Choice;
use arena_games::{AnyGame, BySeat, Illegal, Move, Seat};
use arena_protocol::{ErrorCode, Fault, Reason, TimeLeft, Verdict};
use arena_results::record::{Cause, Info, Record};
use arena_results::time_control::TimeControl;

use jiff::Timestamp;

pub use self::forfeit::{Forfeit, GameResult, Mistake};
pub use self::messages::{View, idle_state};
use self::request::Answer;

/// With no limit set, a silence this long is reported once.
pub const LONG_SILENCE: Duration = Duration::from_secs(30);

/// Server-wide, so that an answer meant for one game never fits another.
static NEXT_TURN_ID: AtomicU64 = AtomicU64::new(1);

/// What the record says of a game before it is played.
#[derive(Clone, Debug)]
pub struct Heading {
    pub id: String,
    pub event: Option<String>,
    pub players: BySeat<String>,
    pub started_at: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: BySeat<TimeControl>,
    /// The least time between the last move and each seat's next.
    pub pace: BySeat<Duration>,
    /// This many bad answers in one turn forfeit.
    pub strikes: u8,
}

pub enum Event<'a> {
    /// `sent` is the message that the answer was read from.
    Answer {
        seat: Seat,
        answer: Answer,
        sent: &'a [u8],
    },
    Forfeit(Seat, Forfeit),
    /// Undo the last move of this seat, or of either, and all since.
    TakeBack(Option<Seat>),
    Abort(&'a str),
    /// Time has passed.
    Tick,
}

impl Event<'_> {
    /// What a built-in agent chose; `None` where its search panicked.
    pub fn of_choice(seat: Seat, choice: Option<Choice>) -> Self {
        match choice {
            Some(Choice::Play(mv, info)) => {
                Self::Answer { seat, answer: Answer::chosen(mv, &info), sent: b"a move" }
            }
            Some(_) => Self::Forfeit(seat, Forfeit::Resigned),
            None => Self::Forfeit(seat, Forfeit::SearchFailed),
        }
    }
}

/// What is to be told after an event.
#[derive(Debug, PartialEq, Eq)]
pub enum Ruling {
    Nothing,
    /// Both players get the new state.
    NewTurn,
    /// The sender gets this error, and the state again.
    Strike(Fault),
    /// The sender gets this error, and no more.
    Refusal(Fault),
    /// The mover has been silent for [`LONG_SILENCE`].
    Silence,
    /// The game has just ended. The sender gets the error, if one ended it.
    Over(Option<Fault>),
}

enum Phase {
    Thinking {
        since: Instant,
        strikes: u8,
        silence_reported: bool,
    },
    /// A legal answer waits for the pace, on no clock.
    Holding {
        played: Played,
        until: Instant,
    },
    /// `unanswered` is the seat that was still thinking.
    Over {
        result: GameResult,
        unanswered: Option<Seat>,
    },
}

struct Played {
    mv: Move,
    info: Option<Info>,
    spent: Duration,
}

/// What a game clock showed when a move was made, before its increment.
struct ClockReading {
    ply: usize,
    seat: Seat,
    remaining: Duration,
}

pub struct Referee {
    heading: Heading,
    limits: Limits,
    game: AnyGame,
    opening_plies: usize,
    times_ms: Vec<u32>,
    info: Vec<Option<Info>>,
    clock_readings: Vec<ClockReading>,
    first_turn_id: u64,
    turn_id: u64,
    phase: Phase,
}

impl Referee {
    /// Begins the first turn after the opening, which must leave a game to play.
    pub fn start(heading: Heading, limits: Limits, opening: AnyGame, now: Instant) -> Self {
        let opening_plies = opening.moves().len();
        let (turn_id, phase) = new_turn(now);
        let (times_ms, info) = (vec![0; opening_plies], vec![None; opening_plies]);
        Self {
            heading,
            limits,
            game: opening,
            opening_plies,
            times_ms,
            info,
            clock_readings: Vec::new(),
            first_turn_id: turn_id,
            turn_id,
            phase,
        }
    }

    pub fn handle(&mut self, event: Event, now: Instant) -> Ruling {
        // The deadline comes before whatever arrives after it, however late the timer is.
        if let Some(allowance) = self.overrun(now) {
            let mover = self.game.turn();
            let is_done =
                matches!(event, Event::Answer { seat, .. } | Event::Forfeit(seat, _) if seat == mover);
            self.limits.time[mover].spend(allowance);
            self.forfeit(mover, &Forfeit::Timeout(allowance), is_done);
            return Ruling::Over(None);
        }
        match event {
            Event::Answer { seat, answer, sent } => self.judge(seat, answer, sent, now),
            _ if self.verdict().is_some() => Ruling::Nothing,
            Event::Tick => self.tick(now),
            Event::TakeBack(seat) => self.take_back(seat, now),
            Event::Forfeit(seat, forfeit) => {
                self.charge_thinking(now);
                if !self.finishes_by_held_move() {
                    self.forfeit(seat, &forfeit, seat == self.game.turn());
                }
                Ruling::Over(None)
            }
            Event::Abort(cause) => {
                self.charge_thinking(now);
                if !self.finishes_by_held_move() {
                    self.end(GameResult::aborted(cause), false);
                }
                Ruling::Over(None)
            }
        }
    }

    /// When a [`Event::Tick`] is next due.
    pub fn wake_at(&self) -> Option<Instant> {
        match self.phase {
            Phase::Thinking { since, silence_reported, .. } => {
                Some(since + self.allowance().or((!silence_reported).then_some(LONG_SILENCE))?)
            }
            Phase::Holding { until, .. } => Some(until),
            Phase::Over { .. } => None,
        }
    }

    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    pub fn opening_plies(&self) -> usize {
        self.opening_plies
    }

    /// Whether this turn was one of an earlier game.
    pub fn predates(&self, turn_id: u64) -> bool {
        turn_id < self.first_turn_id
    }

    /// How long the mover has been thinking; `None` while no answer is awaited.
    pub fn thinking_for(&self, now: Instant) -> Option<Duration> {
        match self.phase {
            Phase::Thinking { since, .. } => Some(now.saturating_duration_since(since)),
            _ => None,
        }
    }

    pub fn time_left(&self, seat: Seat, now: Instant) -> TimeLeft {
        let spent = self.thinking_for(now).filter(|_| seat == self.game.turn());
        let left = self.limits.time[seat].after(spent.unwrap_or_default());
        let has_run_out =
            self.verdict().is_some_and(|end| end.reason == Reason::Timeout && end.winner == Some(!seat));
        TimeLeft { time_left_ms: left.time_left_ms.map(|time| if has_run_out { 0 } else { time }), ..left }
    }

    /// The time and `info` of the last move since the opening.
    pub fn last_move(&self) -> Option<(u32, Option<&Info>)> {
        Some((*self.times_ms[self.opening_plies..].last()?, self.info.last()?.as_ref()))
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.result().map(|result| &result.verdict)
    }

    fn result(&self) -> Option<&GameResult> {
        match &self.phase {
            Phase::Over { result, .. } => Some(result),
            _ => None,
        }
    }

    /// The seat that was still thinking when the game ended, whose answer may yet come.
    pub fn unanswered(&self) -> Option<Seat> {
        match self.phase {
            Phase::Over { unanswered, .. } => unanswered,
            _ => None,
        }
    }

    /// Replaces the result of a game that is over: more is known now, or it could not be stored.
    pub fn overrule(&mut self, better: GameResult) {
        if let Phase::Over { result, .. } = &mut self.phase {
            *result = better;
        }
    }

    /// The game so far, with no result.
    pub fn unfinished_record(&self) -> Record {
        let Heading { id, event, players, started_at } = self.heading.clone();
        Record {
            event,
            opening_plies: self.opening_plies,
            // To the millisecond, as the store keeps it.
            started_at: Timestamp::from_millisecond(started_at.as_millisecond()).ok(),
            times_ms: self.times_ms.clone(),
            info: self.info.clone(),
            ..Record::new(id, players, &self.game)
        }
    }

    /// `None` while the game goes on.
    pub fn record(&self) -> Option<Record> {
        let GameResult { verdict, cause } = self.result()?.clone();
        Some(Record { cause, ..self.unfinished_record().with_verdict(verdict) })
    }

    fn allowance(&self) -> Option<Duration> {
        self.limits.time[self.game.turn()].allowance()
    }

    /// The mover's allowance, where it has run out.
    fn overrun(&self, now: Instant) -> Option<Duration> {
        let spent = self.thinking_for(now)?;
        self.allowance().filter(|&allowance| spent >= allowance)
    }

    /// Charges the mover for a turn that ends with no move.
    fn charge_thinking(&mut self, now: Instant) {
        let spent = self.thinking_for(now).unwrap_or_default();
        self.limits.time[self.game.turn()].spend(spent);
    }

    fn charge_move(&mut self, seat: Seat, spent: Duration) {
        let (time, ply) = (&mut self.limits.time[seat], self.game.moves().len());
        time.spend(spent);
        self.clock_readings.extend(time.clock.map(|clock| ClockReading {
            ply,
            seat,
            remaining: clock.remaining,
        }));
        time.add_increment();
    }

    fn judge(&mut self, seat: Seat, answer: Answer, sent: &[u8], now: Instant) -> Ruling {
        let is_current = answer.turn_id.is_none_or(|id| id == self.turn_id);
        match &mut self.phase {
            Phase::Thinking { since, strikes, .. } if is_current && seat == self.game.turn() => {
                let since = *since;
                let legal = |(mv, info)| match self.game.check(mv) {
                    Ok(()) => Ok((mv, info)),
                    Err(reason) => Err(illegal(&self.game, mv, reason)),
                };
                match answer.play.and_then(legal) {
                    Ok((mv, info)) => {
                        let played = Played { mv, info, spent: now.saturating_duration_since(since) };
                        self.charge_move(seat, played.spent);
                        self.phase = Phase::Holding { played, until: since + self.limits.pace[seat] };
                        self.tick(now)
                    }
                    Err(mistake) if *strikes + 1 < self.limits.strikes => {
                        *strikes += 1;
                        Ruling::Strike(mistake.fault)
                    }
                    Err(mistake) => {
                        let (fault, sent) = (mistake.fault.clone(), request::excerpt(sent));
                        self.charge_thinking(now);
                        self.forfeit(seat, &Forfeit::BadAnswer { sent, mistake }, true);
                        Ruling::Over(Some(fault))
                    }
                }
            }
            Phase::Thinking { .. } => Ruling::Refusal(answer.out_of_turn(Some(self.turn_id))),
            _ => Ruling::Refusal(answer.out_of_turn(None)),
        }
    }

    fn tick(&mut self, now: Instant) -> Ruling {
        if self.wake_at().is_none_or(|due| now < due) {
            return Ruling::Nothing;
        }
        if let Phase::Thinking { silence_reported, .. } = &mut self.phase {
            *silence_reported = true;
            return Ruling::Silence;
        }
        if self.finishes_by_held_move() {
            return Ruling::Over(None);
        }
        (self.turn_id, self.phase) = new_turn(now);
        Ruling::NewTurn
    }

    /// Plays the move that waits for the pace, if one does, and says whether it ended the game. The caller
    /// must otherwise set the next phase.
    fn finishes_by_held_move(&mut self) -> bool {
        let Phase::Holding { played, .. } = &mut self.phase else { return false };
        self.game.play(played.mv).expect("it was checked when it came");
        self.times_ms.push(played.spent.as_millis().try_into().unwrap_or(u32::MAX));
        self.info.push(played.info.take());
        self.fit_notes_to_moves();
        let Some(outcome) = self.game.outcome() else { return false };
        self.end(GameResult::finished(outcome.winner()), true);
        true
    }

    /// A forced pass that is written takes no time, and has no `info`.
    fn fit_notes_to_moves(&mut self) {
        self.times_ms.resize(self.game.moves().len(), 0);
        self.info.resize(self.game.moves().len(), None);
    }

    /// No clock gains by it: time that was spent stays spent, and an undone move loses its increment.
    fn take_back(&mut self, seat: Option<Seat>, now: Instant) -> Ruling {
        let own_plies = (self.opening_plies..self.game.moves().len())
            .rev()
            .filter(|&ply| seat.is_none_or(|seat| self.game.moves()[ply].0 == seat));
        // Rewinding to just before a forced pass only plays it again.
        let mut earlier = own_plies.map(|ply| (ply, self.game.rewound(ply)));
        let Some((ply, game)) = earlier.find(|(ply, game)| game.moves().len() == *ply) else {
            return Ruling::Refusal(ErrorCode::NotAllowed.because("you have no move to take back"));
        };
        self.charge_thinking(now);
        while let Some(undone) = self.clock_readings.pop_if(|reading| reading.ply >= ply) {
            self.limits.time[undone.seat].keep_at_most(undone.remaining);
        }
        self.game = game;
        self.fit_notes_to_moves();
        (self.turn_id, self.phase) = new_turn(now);
        Ruling::NewTurn
    }

    fn forfeit(&mut self, loser: Seat, forfeit: &Forfeit, mover_is_done: bool) {
        self.end(forfeit.result(Some(!loser)), mover_is_done);
    }

    fn end(&mut self, result: GameResult, mover_is_done: bool) {
        let is_thinking = !mover_is_done && matches!(self.phase, Phase::Thinking { .. });
        self.phase = Phase::Over { result, unanswered: is_thinking.then(|| self.game.turn()) };
    }
}

fn new_turn(now: Instant) -> (u64, Phase) {
    (
        NEXT_TURN_ID.fetch_add(1, Ordering::Relaxed),
        Phase::Thinking { since: now, strikes: 0, silence_reported: false },
    )
}

fn illegal(game: &AnyGame, mv: Move, reason: Illegal) -> Mistake {
    let name = match mv.fields() {
        [] => "passing".to_owned(),
        [column] => format!("column {column}"),
        _ if reason == Illegal::OFF_BOARD => format!("{mv:?}"),
        _ => format!("{} {mv:?}", game.notation(mv)),
    };
    let mirrored = Move::at(mv.y(), mv.x());
    let is_swapped = mv.fields().len() == 2 && game.check(mirrored).is_ok();
    let hint =
        if is_swapped { format!(" ({mirrored:?} is legal: are x and y swapped?)") } else { String::new() };
    let fault = ErrorCode::IllegalMove.because(format!("{name} is illegal: {reason}{hint}"));
    Mistake { fault, cause: is_swapped.then_some(Cause::SwappedCoordinates) }
}
