use arena_results::event::{Bracket, Tie};
use arena_results::record::Record;

use crate::runner::StartFailure;

/// What a tournament tells as it goes.
pub enum News<'a> {
    /// The remote entries can now connect, with these tokens. They are in the order of the file.
    Remotes(Vec<(&'a str, &'a str)>),
    Starting {
        to_play: u64,
    },
    /// With how many games this run's share has, and how many of them are played.
    Game {
        record: &'a Record,
        done: u64,
        total: u64,
    },
    LeftOut(&'a StartFailure),
    /// All that is left needs these remote entries.
    Waiting(Vec<&'a str>),
    /// This round of a knockout is next.
    Round {
        bracket: &'a Bracket,
        round: usize,
        awaits_key: bool,
    },
    Decided(&'a Tie),
}
