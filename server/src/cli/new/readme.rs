//! The README of a new agent. Its commands run in the agent's folder.

use std::path::absolute;

use arena_games::{GameKind, Options};
use arena_host::platform::{join, quote};
use arena_host::rules::BuiltInAgent;
use arena_host::rules::loaded::Source;
use arena_results::report::game_flags;

use super::kit::{Kit, KitFile, Language, Method, is_path};
use crate::runner::python;

const TEMPLATE: &str = include_str!("../../../templates/README.md");
const COMMANDS: usize = 5;

pub fn readme(kit: &Kit, name: &str, files: &[KitFile]) -> String {
    let (game, flags) = (kit.start.game(), flags(kit));
    let rules = kit.rules_file().map(|(name, _)| (name, "the rules of the game"));
    let files = files.iter().map(|file| (file.name.clone(), file.about)).chain(rules);
    let rows: Vec<_> = files
        .filter(|(_, about)| !about.is_empty())
        .map(|(name, about)| format!("| `{name}` | {about} |"))
        .collect();
    let (language, needs) = needs(kit);
    let (watch, play) = match game.is_solo() {
        true => ("arena rate .".to_owned(), "It plays alone, so you can watch it"),
        false => (format!("arena match . {}", opponent(kit)), "To play against it, take the free seat"),
    };
    let sections = [
        ("<LANGUAGE>", language.to_owned()),
        ("<NEEDS>", needs.to_owned()),
        ("<ABOUT>", advice(kit)),
        ("<PLAY>", play.to_owned()),
        ("<FILES>", rows.join("\n")),
        ("<COMMANDS>", commands(kit).join("\n")),
        ("<WATCH>", format!("{watch}{flags} -n 2 --watch --pace 500ms")),
        ("<SERVE>", format!("arena serve{flags}")),
        ("<TITLE>", game.title().to_owned()),
        ("<NAME>", name.to_owned()),
    ];
    sections.iter().fold(TEMPLATE.to_owned(), |text, (mark, section)| text.replace(mark, section))
}

/// The most useful ones that the game and the language allow, each with a comment.
pub fn commands(kit: &Kit) -> Vec<String> {
    let (game, flags, python) = (kit.start.game(), flags(kit), python());
    let is_python = kit.language == Language::Python;
    // The agent knows its game, but not the options.
    let own_flags = if kit.options.is_empty() { "" } else { &flags };
    let position = kit.example_moves().map(|moves| match is_python && kit.method() != Method::Learning {
        true => format!("{python} agent.py{own_flags} --position {}", quote(&moves)),
        false => format!("arena check .{flags} --position {}", quote(&moves)),
    });
    let has_levels = BuiltInAgent::new(&*kit.start, "level1", 0).is_ok();
    let rate = (has_levels || game.is_ranked_by_score()).then(|| format!("arena rate .{flags} -n 20"));
    let analyze = (has_levels && game.why_no_analysis().is_none())
        .then(|| "arena analyze --event last --effort 0.1".to_owned());
    let all = [
        (Some(format!("arena check .{flags}")), "does it start, and play valid moves?"),
        (is_python.then(|| format!("{python} -m unittest")), "do its tests pass?"),
        (position, "what does it play after these moves?"),
        (
            Some(format!("arena match . {}{flags} -n 20", opponent(kit))),
            "is it better than a built-in agent?",
        ),
        (rate, "how strong is it?"),
        (analyze, "which moves lost its games?"),
        (Some("arena games".to_owned()), "how did each game end?"),
        (Some("arena report last --out report".to_owned()), "write tables and plots"),
        (Some(format!("arena match . .{flags} -n 20")), "does it play well against itself?"),
    ];
    let chosen: Vec<_> =
        all.into_iter().filter_map(|(command, why)| Some((command?, why))).take(COMMANDS).collect();
    let width = chosen.iter().map(|(command, _)| command.chars().count()).max().unwrap_or_default();
    chosen.iter().map(|(command, why)| format!("{command:width$}  # {why}")).collect()
}

fn opponent(kit: &Kit) -> &'static str {
    if BuiltInAgent::new(&*kit.start, "easy", 0).is_ok() { "easy" } else { "random" }
}

/// `--game` and `--option`, unless they are the default ones.
fn flags(kit: &Kit) -> String {
    let named = match (kit.rules_file(), kit.start.loaded().map(|start| &start.rules)) {
        (Some((name, _)), _) => name,
        (_, Some(rules)) => match &rules.source {
            Source::Command(words) => {
                format!("stdio:{}", join(words.iter().map(|word| from_anywhere(word))))
            }
            _ => rules.plan.named.clone(),
        },
        _ if kit.start.game() == GameKind::default() => return String::new(),
        _ => kit.start.game().to_string(),
    };
    game_flags(&named, &given_options(kit))
}

fn given_options(kit: &Kit) -> Options {
    let mut options = kit.options.clone();
    for value in options.values_mut() {
        if let Some(text) = value.as_str() {
            *value = from_anywhere(text).into();
        }
    }
    options
}

fn from_anywhere(word: &str) -> String {
    absolute(word).ok().filter(|_| is_path(word)).map_or(word.to_owned(), |path| path.display().to_string())
}

/// The language's name, and what must be installed.
fn needs(kit: &Kit) -> (&'static str, &'static str) {
    match kit.language {
        Language::Python if kit.start.native().is_some() => (
            "Python",
            "It needs the Python packages `board-arena` and `board-arena-gym`,\nwhich come with the arena's wheel. The second has the rules.",
        ),
        Language::Python => {
            ("Python", "It needs the Python package `board-arena`, which comes with the arena's wheel.")
        }
        Language::Javascript => ("JavaScript", "It needs Node 20 or later, and no packages."),
        Language::Java => ("Java", "It needs a JDK, version 17 or later, and no libraries."),
        Language::C => ("C", "It needs a C compiler, and no libraries."),
        Language::Rust => ("Rust", "It needs Rust 1.78 or later, and no crates."),
    }
}

/// What to change, and how to see whether that has helped.
fn advice(kit: &Kit) -> String {
    let (function, flag, values) = match (kit.language, kit.method()) {
        (Language::Python, Method::Minimax) => ("evaluate", "depth", ["2", "1"]),
        (Language::Python, Method::Sampling) => ("evaluate", "samples", ["10", "1"]),
        (Language::Python, Method::Learning) => ("deliberate", "explore", ["0.1", "1"]),
        _ => ("value", "centre", ["1", "0"]),
    };
    let compiling = match kit.language {
        Language::Java | Language::C | Language::Rust => " The arena compiles it for you.",
        _ => "",
    };
    let rules = match kit.start.loaded().map(|start| &start.rules.source) {
        Some(Source::Shipped(name)) => {
            format!(
                "\nTo read the rules, run `{} -m inspect board_arena.games.{}`.",
                python(),
                name.replace('-', "_")
            )
        }
        _ => String::new(),
    };
    let [a, b] = values.map(|value| format!("\". --{flag} {value}\""));
    format!(
        "Change the agent's function `{function}`, and run them again.{compiling}{rules}

Flags after the folder go to the agent, so you can compare two versions of it:

```sh
arena match {a} {b}{} -n 20
```",
        flags(kit)
    )
}
