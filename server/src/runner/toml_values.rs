//! The keys and values that a tournament file and an `arena.toml` share. An error is worded to follow its place.

use arena_host::platform::split;
use toml::Value;

use super::launch::Wire;

pub fn unknown_key(key: &str, known: &[&str]) -> String {
    let hint = likely_meant(key, known)
        .map_or(format!("the keys are {}", known.join(", ")), |meant| format!("did you mean {meant}?"));
    format!("there is no key {key:?}; {hint}")
}

/// The known word that this one is a slip for, if any.
pub fn likely_meant<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let distances =
        known.iter().map(|&known| (strsim::damerau_levenshtein(&word.to_lowercase(), known), known));
    distances.filter(|&(distance, known)| distance <= (known.len() / 4).max(1)).min().map(|(_, known)| known)
}

pub fn text(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) if !text.contains('\0') => Ok(text.trim().to_owned()),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Ok(value.to_string()),
        _ => Err(format!("it must be text, not {value}")),
    }
}

pub fn words(value: &Value) -> Result<Vec<String>, String> {
    let Value::Array(words) = value else {
        let words = split(&text(value)?)?;
        return match words.iter().find(|word| ["&&", "||", "|", ";", ">", "<"].contains(&word.as_str())) {
            Some(operator) => {
                Err(format!("it is run without a shell, so {operator} does nothing; write sh -c '…'"))
            }
            None => Ok(words),
        };
    };
    words.iter().map(|word| word.as_str().map_or_else(|| text(word), |word| Ok(word.to_owned()))).collect()
}

/// Empty for `none`, which a roster needs because an empty cell means the default.
pub fn setup(value: &Value) -> Result<Vec<String>, String> {
    words(value).map(|words| if words.concat().eq_ignore_ascii_case("none") { Vec::new() } else { words })
}

pub fn command(value: &Value) -> Result<(Wire, Vec<String>), String> {
    let mut argv = words(value)?;
    let (wire, program) = argv.first().map(|first| Wire::split(first)).ok_or("it is empty")?;
    // `stdio: ./bot` has a space where `stdio:./bot` has none.
    let program = Some(program.to_owned()).filter(|program| !program.is_empty());
    argv.splice(..1, program);
    if argv.is_empty() { Err("it is empty".to_owned()) } else { Ok((wire, argv)) }
}
