//! Names for agents that would all be called after the same script: `bot:depth=2` and `bot:depth=3`.

use std::collections::HashSet;

use arena_host::platform::split;
use arena_results::event::AgentPlan;
use arena_results::record::MAX_NAME_CHARS;

/// What is left of a name's length for a last ending such as `-ab`.
const MOST_CHARS: usize = MAX_NAME_CHARS - 4;

/// Gives the agents different names. Each comes with whether the user chose its name, which is then kept.
pub fn tell_apart(mut agents: Vec<(&mut AgentPlan, bool)>) {
    let described: Vec<_> = agents.iter().map(|(who, _)| (who.name.clone(), parts(who))).collect();
    for ((who, _), (name, own)) in agents.iter_mut().zip(&described).filter(|((_, is_chosen), _)| !is_chosen)
    {
        let namesakes = || described.iter().filter(|(other, _)| other == name);
        let differences = own.iter().filter(|&part| namesakes().any(|(_, parts)| !parts.contains(part)));
        let differences: Vec<_> = differences.map(String::as_str).collect();
        if !differences.is_empty() {
            let longer = format!("{name}:{}", differences.join(","));
            who.name = longer.chars().filter(|c| !c.is_control()).take(MOST_CHARS).collect();
        }
    }
    let names: Vec<_> = agents.iter().map(|(who, _)| who.name.clone()).collect();
    let mut taken: HashSet<_> = names.iter().cloned().collect();
    for (place, (who, _)) in agents.iter_mut().enumerate().filter(|(_, (_, is_chosen))| !is_chosen) {
        if names.iter().filter(|&name| *name == who.name).count() > 1 {
            let mut endings =
                (place..).map(|number| format!("{:.MOST_CHARS$}-{}", who.name, letters(number)));
            who.name = endings.find(|name| taken.insert(name.clone())).unwrap_or_default();
        }
    }
}

/// The pieces of its folder and of its command. A flag and its value are one piece, such as `depth=2`.
fn parts(who: &AgentPlan) -> Vec<String> {
    let mut words = split(&who.agent).unwrap_or_default().into_iter().peekable();
    let is_flag = |word: &String| word.starts_with('-') && word.parse::<f64>().is_err();
    let pieces_of = |path: &str| {
        path.split(['/', '\\']).filter(|piece| !piece.is_empty()).map(str::to_owned).collect::<Vec<_>>()
    };
    let mut parts =
        who.dir_as_given.as_ref().map(|dir| pieces_of(&dir.to_string_lossy())).unwrap_or_default();
    while let Some(word) = words.next() {
        let flag = word.trim_start_matches('-');
        match is_flag(&word).then(|| words.next_if(|next| !is_flag(next) && !flag.contains('='))) {
            Some(Some(value)) => parts.push(format!("{flag}={value}")),
            Some(None) => parts.push(flag.to_owned()),
            None => parts.extend(pieces_of(&word)),
        }
    }
    parts
}

/// `a` to `z`, and then `aa` and so on.
fn letters(number: usize) -> String {
    let last = char::from(b'a' + (number % 26) as u8);
    if number < 26 { last.into() } else { format!("{}{last}", letters(number / 26 - 1)) }
}
