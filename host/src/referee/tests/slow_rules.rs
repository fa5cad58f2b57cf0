//! Rules that answer later, or fail.

use std::task::Waker;

use super::*;
use crate::rules::BuiltInAgent;
use crate::rules::test_game::{FAILURE, Nim};

impl Trial {
    /// A game whose rules have given its first step at time 0.
    fn nim(stones: usize, seats: &'static [Seat], limits: Limits) -> Self {
        let mut trial = Self::new(Nim::start(stones, seats, Duration::ZERO), limits);
        assert_eq!(trial.rules_reply(0), Ruling::NewTurn);
        trial
    }

    fn take(&mut self, time: u64, seat: Seat, stones: &str) {
        let ruling = self.send(time, seat, &json!({"action": "move", "move": stones}).to_string());
        assert_eq!(ruling, Ruling::Nothing);
    }

    fn rules_reply(&mut self, time: u64) -> Ruling {
        let Poll::Ready(reply) = self.referee.poll_rules(&mut Context::from_waker(Waker::noop())) else {
            panic!("the rules were not asked")
        };
        self.at(time, Event::Rules(reply))
    }
}

#[test]
fn waiting_for_the_rules_is_on_no_clock() {
    let start = Nim::start(9, &Seat::BOTH, Duration::ZERO);
    let mut trial = Trial::new(start, limits(Some(100), Some((1000, 0)), 0));
    assert_eq!((trial.wakes_at(), trial.at(4000, Event::Tick)), (None, Ruling::Nothing));
    assert_eq!((trial.rules_reply(5000), trial.wakes_at()), (Ruling::NewTurn, Some(5100)));

    trial.take(5030, BLACK, "1");
    assert_eq!((trial.wakes_at(), trial.time_left(8000, BLACK)), (None, (Some(70), Some(970))));
    assert_eq!(
        (trial.rules_reply(9000), trial.wakes_at(), trial.times()),
        (Ruling::NewTurn, Some(9100), vec![30])
    );
    assert_eq!([BLACK, WHITE].map(|seat| trial.time_left(9000, seat).1), [Some(970), Some(1000)]);
}

#[test]
fn after_a_late_refusal_the_mover_has_the_time_that_it_had() {
    let mut trial = Trial::nim(9, &Seat::BOTH, Limits { strikes: 2, ..limits(Some(100), None, 0) });
    trial.take(30, BLACK, "7");
    assert!(matches!(trial.rules_reply(5000), Ruling::Strike(_)));
    assert_eq!(trial.wakes_at(), Some(5070));
    trial.take(5010, BLACK, "7");
    assert!(matches!(trial.rules_reply(6000), Ruling::Over(Some(_))));
    assert_eq!(trial.result(), Some((Some(WHITE), Reason::IllegalMove)));
}

#[test]
fn the_rules_time_counts_towards_the_pace() {
    let mut trial = Trial::nim(9, &Seat::BOTH, limits(None, None, 300));
    trial.take(10, BLACK, "1");
    assert_eq!((trial.rules_reply(100), trial.wakes_at()), (Ruling::Nothing, Some(300)));
}

#[test]
fn nobody_may_act_while_the_rules_are_asked() {
    let mut trial = Trial::nim(9, &Seat::BOTH, unlimited());
    trial.take(0, BLACK, "1");
    for seat in Seat::BOTH {
        assert_eq!(
            refusal(trial.send(1, seat, r#"{"action":"move","move":"2"}"#)),
            Some(ErrorCode::NotYourTurn)
        );
    }
    assert_eq!(refusal(trial.at(1, Event::TakeBack(None))), Some(ErrorCode::NotAllowed));
    assert_eq!(
        (trial.rules_reply(2), trial.referee.unfinished_record().moves),
        (Ruling::NewTurn, "1".to_owned())
    );
}

#[test]
fn a_forfeit_waits_for_the_rules_and_stands_only_if_the_game_goes_on() {
    let cases = [
        ("1", (Some(WHITE), Reason::Disconnect)),
        ("7", (Some(WHITE), Reason::Disconnect)),
        ("2", (Some(BLACK), Reason::Finished)),
        ("break", (None, Reason::Aborted)),
    ];
    for (stones, result) in cases {
        let mut trial = Trial::nim(2, &Seat::BOTH, unlimited());
        trial.take(0, BLACK, stones);
        assert_eq!(trial.at(1, Event::Forfeit(BLACK, Forfeit::Left)), Ruling::Nothing);
        assert_eq!(trial.resign(2, WHITE), Ruling::Nothing);
        assert_eq!(trial.rules_reply(3), Ruling::Over(None));
        assert_eq!((trial.result(), trial.referee.unanswered()), (Some(result), None), "{stones}");
    }
}

#[test]
fn rules_that_fail_abort_the_game_and_an_abort_does_not_wait_for_them() {
    let mut trial = Trial::nim(9, &Seat::BOTH, Limits { strikes: 1, ..unlimited() });
    trial.take(0, BLACK, "break");
    trial.rules_reply(1);
    let record = trial.referee.record().unwrap();
    assert_eq!((record.reason, record.detail.as_deref()), (Reason::Aborted, Some(FAILURE)));
    assert_eq!(record.forfeiters().count(), 0);

    let mut trial = Trial::nim(9, &Seat::BOTH, unlimited());
    trial.take(0, BLACK, "1");
    assert_eq!(trial.at(1, Event::Abort("stop")), Ruling::Over(None));
    assert!(trial.referee.poll_rules(&mut Context::from_waker(Waker::noop())).is_pending());
}

#[test]
fn a_solo_game_has_no_winner_however_it_ends() {
    let solo = || Trial::nim(2, &[Seat::One], limits(Some(100), None, 0));
    let (mut finished, mut late) = (solo(), solo());
    for time in [10, 20] {
        finished.take(time, BLACK, "1");
        finished.rules_reply(time);
    }
    late.at(100, Event::Tick);
    assert_eq!(
        [finished.result(), late.result()],
        [Some((None, Reason::Finished)), Some((None, Reason::Timeout))]
    );
}

#[test]
fn what_a_game_does_not_offer_is_refused() {
    let mut trial = Trial::nim(9, &Seat::BOTH, unlimited());
    trial.take(0, BLACK, "1");
    trial.rules_reply(0);
    assert_eq!(refusal(trial.at(1, Event::TakeBack(None))), Some(ErrorCode::NotAllowed));
    let step = trial.referee.step();
    assert!(BuiltInAgent::new(&**step, "random", 0).is_err() && step.after_opening("1").is_err());
}
