//! How an event changes the game.

use std::mem::replace;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use arena_games::Seat;
use arena_protocol::ErrorCode;

use super::request::Answer;
use super::{Event, Forfeit, GameResult, Phase, Played, Question, Referee, Ruling};
use crate::rules::{Mistake, Reply, Step, excerpt};

/// Server-wide, so that an answer meant for one game never fits another.
static NEXT_TURN_ID: AtomicU64 = AtomicU64::new(1);

pub(super) struct Turn {
    pub id: u64,
    /// When it began, put off by any time that the rules took to refuse an answer.
    pub since: Instant,
    strikes: u8,
    pub is_silence_reported: bool,
}

impl Turn {
    pub fn new(now: Instant) -> Self {
        Self {
            id: NEXT_TURN_ID.fetch_add(1, Ordering::Relaxed),
            since: now,
            strikes: 0,
            is_silence_reported: false,
        }
    }
}

impl Referee {
    pub fn handle(&mut self, event: Event, now: Instant) -> Ruling {
        // The deadline comes before whatever arrives after it, however late the timer is.
        if let Some(spent) = self.thinking_for(now)
            && let Some(allowance) = self.allowance().filter(|&allowance| spent >= allowance)
        {
            let mover = self.step.mover();
            let is_done =
                matches!(event, Event::Answer { seat, .. } | Event::Forfeit(seat, _) if seat == mover);
            self.clocks.time[mover].spend(allowance);
            self.timed_out_after = Some(allowance);
            return self.end(self.result_of(mover, &Forfeit::Timeout(allowance)), is_done);
        }
        match event {
            Event::Answer { seat, answer, sent } => self.judge(seat, answer, sent, now),
            _ if self.verdict().is_some() => Ruling::Nothing,
            Event::Rules(reply) => self.hear_rules(reply, now),
            Event::Tick => self.tick(now),
            Event::TakeBack(seat) => self.take_back(seat, now),
            Event::Forfeit(seat, forfeit) => self.forfeit(seat, forfeit, now),
            Event::RulesFailed(why) => self.cut_short(GameResult::rules_failed(&why), true, now),
            Event::Abort(why) => self.cut_short(GameResult::aborted(why), false, now),
        }
    }

    fn judge(&mut self, seat: Seat, answer: Answer, sent: &[u8], now: Instant) -> Ruling {
        let is_awaited = seat == self.step.mover()
            && self.turn.since <= now
            && answer.turn_id.is_none_or(|id| id == self.turn.id);
        let spent = match self.thinking_for(now) {
            Some(spent) if is_awaited => spent,
            thinking => {
                return Ruling::Refusal(answer.out_of_turn(thinking.map(|_| self.turn.id), &*self.step));
            }
        };
        let (reply, info) = match answer.play {
            Ok((action, info)) => (self.step.play(&action), info),
            Err(mistake) => (Reply::Refused(mistake), None),
        };
        let sent = if matches!(reply, Reply::Next(_)) { String::new() } else { excerpt(sent) };
        self.follow_reply(Question::Move(Played { info, spent, sent }), reply, now)
    }

    fn hear_rules(&mut self, reply: Reply, now: Instant) -> Ruling {
        let Phase::Asking { question, forfeit, .. } = replace(&mut self.phase, Phase::Thinking) else {
            unreachable!("a reply comes only to a question")
        };
        let ruling = self.follow_reply(question, reply, now);
        let Some((seat, forfeit)) = forfeit.filter(|_| self.verdict().is_none()).map(|waiting| *waiting)
        else {
            return ruling;
        };
        let ruling = self.forfeit(seat, forfeit, now);
        // Nobody was sent the turn that the reply began.
        self.forget_unanswered();
        ruling
    }

    pub(super) fn follow_reply(&mut self, question: Question, reply: Reply, now: Instant) -> Ruling {
        match (reply, question) {
            (Reply::Later(reply), question) => {
                self.phase = Phase::Asking { question, reply, forfeit: None };
                Ruling::Nothing
            }
            (Reply::Next(next), Question::Move(played)) => {
                let mover = self.step.mover();
                self.clocks.charge_move(mover, self.step.plies(), played.spent);
                self.phase = Phase::Holding { next, played, until: self.turn.since + self.pace[mover] };
                self.tick(now)
            }
            (Reply::Refused(mistake), Question::Move(played)) => self.strike(mistake, played, now),
            (Reply::Next(next), Question::NewPosition) => {
                self.clocks.take_back_to(next.plies());
                self.go_to(next).unwrap_or_else(|| self.begin_turn(now))
            }
            (Reply::Refused(mistake), Question::NewPosition) => {
                self.end(GameResult::aborted(&mistake.fault.message), true)
            }
            (Reply::Failed(why), _) => self.end(GameResult::rules_failed(&why), true),
        }
    }

    fn strike(&mut self, mistake: Mistake, Played { spent, sent, .. }: Played, now: Instant) -> Ruling {
        self.turn.since = now - spent;
        self.turn.strikes += 1;
        let fault = mistake.fault.clone();
        if self.turn.strikes < self.most_strikes {
            return Ruling::Strike(fault);
        }
        self.cut_short(self.result_of(self.step.mover(), &Forfeit::BadAnswer { sent, mistake }), true, now);
        Ruling::Over(Some(fault))
    }

    fn tick(&mut self, now: Instant) -> Ruling {
        if self.wake_at().is_none_or(|due| now < due) {
            Ruling::Nothing
        } else if matches!(self.phase, Phase::Thinking) {
            self.turn.is_silence_reported = true;
            Ruling::Silence
        } else {
            self.play_held_move().unwrap_or_else(|| self.begin_turn(now))
        }
    }

    fn take_back(&mut self, seat: Option<Seat>, now: Instant) -> Ruling {
        let refusal = |why| Ruling::Refusal(ErrorCode::NotAllowed.because(why));
        if matches!(self.phase, Phase::Asking { .. }) {
            return refusal("the last move is still being checked");
        }
        let reply = match self.step.take_back(seat, self.opening_plies) {
            Ok(reply) => reply,
            Err(why) => return refusal(why),
        };
        self.charge_thinking(now);
        self.follow_reply(Question::NewPosition, reply, now)
    }

    fn forfeit(&mut self, seat: Seat, forfeit: Forfeit, now: Instant) -> Ruling {
        if let Phase::Asking { forfeit: waiting, .. } = &mut self.phase {
            waiting.get_or_insert(Box::new((seat, forfeit)));
            return Ruling::Nothing;
        }
        self.cut_short(self.result_of(seat, &forfeit), seat == self.step.mover(), now)
    }

    /// Ends the game with this result, unless a move that waits for the pace ends it first.
    fn cut_short(&mut self, result: GameResult, mover_is_done: bool, now: Instant) -> Ruling {
        self.charge_thinking(now);
        self.play_held_move().unwrap_or_else(|| self.end(result, mover_is_done))
    }

    /// Plays the move that waits for the pace, if one does. Unless that ends the game, the caller sets the next phase.
    fn play_held_move(&mut self) -> Option<Ruling> {
        let Phase::Holding { next, played, .. } = &mut self.phase else { return None };
        self.times_ms.push(played.spent.as_millis().try_into().unwrap_or(u32::MAX));
        self.info.push(played.info.take());
        let next = Arc::clone(next);
        self.go_to(next)
    }

    /// Returns a ruling if the game is over at that step.
    fn go_to(&mut self, step: Arc<dyn Step>) -> Option<Ruling> {
        // A forced pass that is written takes no time, and has no `info`.
        self.times_ms.resize(step.plies(), 0);
        self.info.resize(step.plies(), None);
        self.step = step;
        Some(self.end(GameResult::finished(&self.step.payoffs()?), true))
    }

    fn begin_turn(&mut self, now: Instant) -> Ruling {
        (self.turn, self.phase) = (Turn::new(now), Phase::Thinking);
        Ruling::NewTurn
    }

    /// Charges the mover for a turn that ends with no move.
    fn charge_thinking(&mut self, now: Instant) {
        let spent = self.uncharged_time(now);
        self.clocks.time[self.step.mover()].spend(spent);
    }

    fn result_of(&self, loser: Seat, forfeit: &Forfeit) -> GameResult {
        forfeit.result(self.heading.players.seats().iter().copied().find(|&seat| seat != loser))
    }

    fn end(&mut self, result: GameResult, mover_is_done: bool) -> Ruling {
        let is_thinking = !mover_is_done && matches!(self.phase, Phase::Thinking);
        self.phase = Phase::Over { result, unanswered: is_thinking.then(|| self.step.mover()) };
        Ruling::Over(None)
    }
}
