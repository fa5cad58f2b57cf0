//! What goes into the referee, and what comes out.

use arena_games::Seat;
use arena_protocol::Fault;

use super::Forfeit;
use super::request::Answer;
use crate::rules::{Decision, Reply};

pub enum Event<'a> {
    /// `sent` is the message that the answer was read from.
    Answer {
        seat: Seat,
        answer: Answer<'a>,
        sent: &'a [u8],
    },
    /// What [`Referee::poll_rules`](super::Referee::poll_rules) has given.
    Rules(Reply),
    Forfeit(Seat, Forfeit),
    /// Undo the last move of this seat, or of either, and all later moves.
    TakeBack(Option<Seat>),
    Abort(&'a str),
    /// In a built-in agent's search.
    RulesFailed(String),
    /// Time has passed.
    Tick,
}

impl Event<'_> {
    /// What a built-in agent chose; `None` if its search panicked.
    pub fn of_choice(seat: Seat, choice: Option<Decision>) -> Self {
        match choice {
            Some(Decision::Play(action, info)) => {
                Self::Answer { seat, answer: Answer::chosen(action, &info), sent: b"a move" }
            }
            Some(Decision::Resign) => Self::Forfeit(seat, Forfeit::Resigned),
            Some(Decision::RulesFailed(why)) => Self::RulesFailed(why),
            None => Self::Forfeit(seat, Forfeit::SearchFailed),
        }
    }
}

/// What the players must be told after an event.
#[derive(Debug, PartialEq, Eq)]
pub enum Ruling {
    Nothing,
    /// Each player gets the new state.
    NewTurn,
    /// The mover gets this error, and the state again.
    Strike(Fault),
    /// The sender gets this error, and no more.
    Refusal(Fault),
    /// The mover has been silent for [`LONG_SILENCE`](super::LONG_SILENCE).
    Silence,
    /// The game has just ended. The mover gets the error, if one ended it.
    Over(Option<Fault>),
}
