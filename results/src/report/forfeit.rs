//! A forfeit with all that an author needs in order to fix it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use arena_games::{MARKS, Seat};
use arena_protocol::Reason;

use super::clipped;
use super::markdown::{code_block, escape};
use crate::platform::quote;
use crate::record::{NOT_JSON, Record, SWAPPED_HINT};

const OUTPUT_LINES: usize = 12;
const OUTPUT_WIDTH: usize = 200;

/// Of each agent's forfeits for one reason, this many are kept to be shown whole.
const EXAMPLES: usize = 2;

/// What a piece of an agent's output suggests.
const SYMPTOMS: [(&str, &str); 6] = [
    ("No module named 'websockets'", "Install its library: pip install websockets"),
    (
        "No module named 'board_arena'",
        "Install its library, from the arena's folder: pip install ./agents/python",
    ),
    (
        "No module named 'agents'",
        "Run it from the folder that holds agents/, or name that folder with --dir, --dir-a, --dir-b or a tournament's `dir`.",
    ),
    ("'int' object is not subscriptable", "It may be written for another game; see --game."),
    ("MemoryError", "It ran out of memory."),
    (
        "insufficient memory for the Java",
        "Java ran out of memory. Raise `memory`, or lower the -Xmx in its command.",
    ),
];

/// The flags that advice names, and the keys that stand for them.
const IN_A_TOURNAMENT_FILE: [(&str, &str); 5] = [
    ("--move-time", "`move_time`"),
    ("--clock", "`clock`"),
    ("--restart", "`restart = true`"),
    ("--game", "`game`"),
    ("--option", "`options`"),
];

/// The end of an agent's output, indented, with any advice that it suggests. Each line begins with a newline.
pub fn output_and_advice(output: &str) -> String {
    let lines: Vec<_> = output.trim_end().lines().collect();
    let mut text =
        String::from(if lines.is_empty() { "\n  It printed nothing." } else { "\n  The end of its output:" });
    for line in &lines[lines.len().saturating_sub(OUTPUT_LINES)..] {
        let _ = write!(text, "\n    | {}", clipped(line, OUTPUT_WIDTH));
    }
    SYMPTOMS
        .iter()
        .filter(|(symptom, _)| output.contains(symptom))
        .for_each(|(_, advice)| _ = write!(text, "\n  {advice}"));
    text
}

/// The same of what one player printed in a game, with no newline first.
pub fn output_of(record: &Record, seat: Seat) -> String {
    output_and_advice(record.output.as_ref().map_or("", |output| &output[seat])).split_off(1)
}

/// A phrase with the last line of an output, which after an exception names it; nothing where there is none.
pub fn last_words(output: &str) -> String {
    output
        .trim_end()
        .lines()
        .last()
        .map(|line| format!(", after printing \"{}\"", clipped(line.trim(), OUTPUT_WIDTH)))
        .unwrap_or_default()
}

/// The cause, the position, the end of the output and what to do, indented. `agent` is the loser as `arena check`
/// would take it, with any flags.
pub fn describe_forfeit(record: &Record, loser: Seat, agent: Option<&str>) -> String {
    let side = record.game.sides()[loser];
    let after =
        if record.moves.is_empty() { "at the start".to_owned() } else { format!("after {}", record.moves) };
    let cause = record.detail.as_deref().unwrap_or("no cause is recorded");
    let mut text = format!("  Cause: {cause}\n  Position: it played {side} ({}), {after}", MARKS[loser]);
    if let Ok(game) = record.replay(|_| {}) {
        game.diagram(true).lines().for_each(|line| _ = write!(text, "\n  {line}"));
    }
    let mut advice = advice(record, loser, cause);
    if record.digests.is_some() {
        advice = IN_A_TOURNAMENT_FILE.iter().fold(advice, |advice, (flag, key)| advice.replace(flag, key));
    }
    let _ = write!(text, "\n{}\n  {advice}", output_of(record, loser));
    if let Some(agent) = agent {
        let _ = write!(text, "\n  Try it again: {}", check_command(agent, record, &record.moves));
    }
    text
}

/// The command that puts an agent in the position after these moves of a game.
pub(super) fn check_command(agent: &str, record: &Record, moves: &str) -> String {
    let options: String = record
        .options
        .iter()
        .map(|(name, value)| format!(" --option {}", quote(&option(name, value))))
        .collect();
    format!("arena check {agent} --game {}{options} --position {}", record.game, quote(moves))
}

/// As `--option` takes it.
pub(super) fn option(name: &str, value: &serde_json::Value) -> String {
    format!("{name}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn advice(record: &Record, loser: Seat, cause: &str) -> String {
    let says = |words: &str| cause.contains(words);
    let has_traceback = record.output.as_ref().is_some_and(|output| output[loser].contains("Traceback"));
    match record.reason {
        Reason::Timeout if has_traceback => "It seems to have met an error, and then never answered.",
        Reason::Timeout => "It was too slow (--move-time and --clock set the limits), or it never answers: \
                            did its `deliberate` return None, or is its output not flushed?",
        Reason::IllegalMove if says(SWAPPED_HINT) => "Its x and y may be swapped: an action is [x, y], but the board is board[y][x].",
        Reason::IllegalMove if says("--game") => "It is written for another game; name that with --game.",
        Reason::IllegalMove if says(NOT_JSON) => "Send only JSON. A stdio: agent must print anything else to standard error.",
        Reason::IllegalMove if says("it answered `") => "Is it an engine for this game, with these rules? See --game and --option.",
        Reason::IllegalMove => "Answer with one of the state's valid_actions, as it stands.",
        _ if says("status 0") && !has_traceback && record.chosen_moves().all(|(_, mover)| mover != loser) => {
            return format!("It died before its first move. Is it written for {}? If it plays only one game and exits, use --restart.", record.game);
        }
        _ if says("status 0") => "Its output should show the exception. An SI2 agent logs one as \"Connection lost\", and exits with 0.",
        _ => "Its output should show why.",
    }
    .to_owned()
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
    examples: Vec<(Record, Seat)>,
}

impl Forfeits {
    pub fn new(store_flag: String) -> Self {
        Self { store_flag: Some(store_flag), ..Self::default() }
    }

    /// Returns those who forfeited this game for a reason that is new for them.
    pub fn add(&mut self, record: &Record) -> Vec<Seat> {
        let is_first = |&loser: &Seat| {
            let kind =
                self.kinds.entry((record.players[loser].clone(), record.reason.to_string())).or_default();
            kind.count += 1;
            if kind.examples.len() < EXAMPLES {
                kind.examples.push((record.clone(), loser));
            }
            kind.count == 1
        };
        record.forfeiters().filter(is_first).collect()
    }

    /// A phrase for each reason by which this agent forfeited, with the cause of the first time.
    pub fn of(&self, name: &str) -> impl Iterator<Item = String> {
        self.kinds.iter().filter(move |((loser, _), _)| loser == name).map(|((_, reason), kind)| {
            let (record, loser) = &kind.examples[0];
            let output = record.output.as_ref().filter(|_| record.reason == Reason::Crash);
            let last_words = last_words(output.map_or("", |output| &output[*loser]));
            format!(
                "forfeited {} by {reason} ({}{last_words})",
                super::count(kind.count, "game"),
                record.detail.as_deref().unwrap_or_default()
            )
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
            for (nth, (record, loser)) in kind.examples.iter().enumerate() {
                let mut text = describe_forfeit(record, *loser, agent);
                let more = kind.count - kind.examples.len() as u64;
                if more > 0 && nth + 1 == kind.examples.len() {
                    let _ = write!(text, "\n  It forfeited {more} more by {reason}");
                    let _ = match self.store_flag.as_ref().zip(record.event.as_ref()) {
                        Some((store, event)) => {
                            write!(text, ": arena games --event {event} --lost-by {}{store}", quote(name))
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
