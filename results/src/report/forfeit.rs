//! A forfeit with all that an author needs in order to fix it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use arena_games::{MARKS, Seat};
use arena_protocol::Reason;

use super::advice::Advice;
use super::agent_output::{LINES_SHOWN, last_words, output_and_advice};
use super::markdown::{code_block, escape};
use super::repeating::game_flags;
use crate::platform::quote;
use crate::record::Record;

/// Of each agent's forfeits for one reason, this many are kept to be shown whole.
const EXAMPLES: usize = 2;

/// More than any cause that the referee writes.
const BRIEF_CHARS: usize = 500;

/// The last lines of what one player printed in a game, with any advice that it suggests.
pub fn output_of(record: &Record, seat: Seat, lines: usize) -> String {
    output_and_advice(record.output_of(seat), lines).split_off(1)
}

/// The cause of a forfeit in one line, of at most this many characters. After a crash, the loser's last words follow.
pub fn forfeit_in_brief(record: &Record, loser: Seat, most: usize) -> String {
    let output = if record.reason == Reason::Crash { record.output_of(loser) } else { "" };
    super::clipped(record.detail.as_deref().unwrap_or_default(), most) + &last_words(output)
}

/// The cause, the position, the last `lines` of the output and what to do, indented. `agent` is the loser as `arena check`
/// would take it, with any flags.
pub fn describe_forfeit(record: &Record, loser: Seat, agent: Option<&str>, lines: usize) -> String {
    let side = record.game.sides()[loser];
    let after =
        if record.moves.is_empty() { "at the start".to_owned() } else { format!("after {}", record.moves) };
    let cause = record.detail.as_deref().unwrap_or("no cause is recorded");
    let mark = if record.game.is_solo() { String::new() } else { format!(" ({})", MARKS[loser]) };
    let mut text = format!("  Cause: {cause}\n  Position: it played {side}{mark}, {after}");
    record
        .diagram(true, Some(loser))
        .unwrap_or_default()
        .lines()
        .for_each(|line| _ = write!(text, "\n  {line}"));
    let advice = Advice::on(record, loser).text(record);
    let _ = write!(text, "\n{}\n  {advice}", output_of(record, loser, lines));
    if let Some(agent) = agent {
        let _ = write!(text, "\n  Try it again: {}", check_command(agent, record, &record.moves));
    }
    text
}

/// The command that puts an agent in the position after these moves of a game. In a loaded game, `agent` must
/// name the game too.
pub fn check_command(agent: &str, record: &Record, moves: &str) -> String {
    let game = record.game.native().map(|kind| game_flags(kind.name(), &record.options)).unwrap_or_default();
    let position = if record.game.why_no_openings().is_some() {
        String::new()
    } else {
        format!(" --position {}", quote(moves))
    };
    format!("arena check {agent}{game}{position}")
}

/// The forfeits of an event: all are counted, and the first few of each kind are kept.
#[derive(Default)]
pub struct Forfeits {
    /// By the loser's name and the reason.
    kinds: BTreeMap<(String, String), Kind>,
    /// What a command needs in order to use the same store, where the reader has that store.
    store_flag: Option<String>,
}

#[derive(Default)]
struct Kind {
    count: u64,
    /// Each with the loser, and its arguments for `arena check` where those differ from game to game.
    examples: Vec<(Record, Seat, Option<String>)>,
}

impl Forfeits {
    pub fn new(store_flag: String) -> Self {
        Self { store_flag: Some(store_flag), ..Self::default() }
    }

    /// Returns those who forfeited this game for a reason that is new for them.
    pub fn add(&mut self, record: &Record) -> Vec<Seat> {
        self.add_as(record, |_| None)
    }

    /// For agents whose arguments for `arena check` depend on the game.
    pub(super) fn add_as(&mut self, record: &Record, agent: impl Fn(Seat) -> Option<String>) -> Vec<Seat> {
        let is_first = |&loser: &Seat| {
            let kind =
                self.kinds.entry((record.players[loser].clone(), record.reason.to_string())).or_default();
            kind.count += 1;
            if kind.examples.len() < EXAMPLES {
                kind.examples.push((record.clone(), loser, agent(loser)));
            }
            kind.count == 1
        };
        record.forfeiters().filter(is_first).collect()
    }

    /// How many games this agent forfeited for each reason.
    pub(super) fn by_reason(&self, name: &str) -> BTreeMap<String, u64> {
        let own = self.kinds.iter().filter(|((loser, _), _)| loser == name);
        own.map(|((_, reason), kind)| (reason.clone(), kind.count)).collect()
    }

    /// The ids of the games that [`Self::describe_those_of`] describes.
    pub(super) fn examples_of(&self, name: &str) -> impl Iterator<Item = &str> {
        let own = self.kinds.iter().filter(move |((loser, _), _)| loser == name);
        own.flat_map(|(_, kind)| &kind.examples).map(|(record, ..)| record.id.as_str())
    }

    /// A phrase for each reason by which this agent forfeited, with the cause of the first time.
    pub fn of(&self, name: &str) -> impl Iterator<Item = String> {
        self.kinds.iter().filter(move |((loser, _), _)| loser == name).map(|((_, reason), kind)| {
            let (record, loser, _) = &kind.examples[0];
            let cause = forfeit_in_brief(record, *loser, BRIEF_CHARS);
            format!("forfeited {} by {reason} ({cause})", super::count(kind.count, "game"))
        })
    }

    /// All the examples, for a terminal.
    pub fn text(&self, agent: impl Fn(&str) -> Option<String>) -> String {
        self.describe(agent).iter().map(|(heading, text)| format!("\n{heading}\n{text}\n")).collect()
    }

    /// All the examples as a section of a Markdown page; nothing where there are none.
    pub(super) fn section(&self, agent: impl Fn(&str) -> Option<String>) -> String {
        let examples = self.describe(agent);
        let heading = if examples.is_empty() { "" } else { "## Forfeits\n\n" };
        examples.iter().fold(heading.to_owned(), |section, (heading, text)| {
            section + &format!("### {}\n\n{}\n", escape(heading), code_block(text))
        })
    }

    /// A heading and a description for each example. `agent` gives an agent's arguments for `arena check`, by its name.
    fn describe(&self, agent: impl Fn(&str) -> Option<String>) -> Vec<(String, String)> {
        let losers: BTreeSet<_> = self.kinds.keys().map(|(name, _)| name).collect();
        losers.into_iter().flat_map(|name| self.describe_those_of(name, agent(name).as_deref())).collect()
    }

    pub(super) fn describe_those_of(&self, name: &str, agent: Option<&str>) -> Vec<(String, String)> {
        let mut sections = Vec::new();
        for ((_, reason), kind) in self.kinds.iter().filter(|((loser, _), _)| loser == name) {
            for (nth, (record, loser, own)) in kind.examples.iter().enumerate() {
                let mut text = describe_forfeit(record, *loser, own.as_deref().or(agent), LINES_SHOWN);
                let more = kind.count - kind.examples.len() as u64;
                if more > 0 && nth + 1 == kind.examples.len() {
                    let _ = write!(text, "\n  It forfeited {more} more by {reason}");
                    let _ = match self.store_flag.as_ref().zip(record.event.as_ref()) {
                        Some((store, event)) => {
                            let flag = if record.game.is_solo() { "--player" } else { "--lost-by" };
                            write!(text, ": arena games --event {event} {flag} {}{store}", quote(name))
                        }
                        None => write!(text, "."),
                    };
                }
                sections.push((format!("{name} forfeited game {} ({reason})", record.id), text));
            }
        }
        sections
    }
}
