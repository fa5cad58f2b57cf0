//! The komi and the ko rule, as Go servers write them.

use arena_games::Score;
use arena_games::go::Ko;

use super::properties::Properties;
use super::{KO, STAMP};

/// Perfect play wins a 5×5 board by this much, and larger ones by less.
const MOST_LIKELY_KOMI: f64 = 25.0;

pub fn komi(game: &Properties, warnings: &mut Vec<String>) -> Score {
    let written = game.text("KM");
    let is_from_fox = game.values("AP").any(|program| program == "foxwq");
    let number = written.replace(',', ".").parse().ok().filter(|komi: &f64| komi.is_finite());
    let (komi, doubt) = match number {
        None if written.is_empty() => return Score(0.0),
        None => (0.0, "it is not a number"),
        Some(komi) if !game.text(STAMP).is_empty() => return Score(komi),
        Some(stones @ (2.75 | 3.25 | 3.75)) => (2.0 * stones, "Chinese rules count in stones of two points"),
        Some(komi @ (275.0 | 325.0 | 375.0)) => {
            (komi / 50.0, "Fox writes hundredths of a stone, which is two points")
        }
        Some(komi)
            if komi % 50.0 == 0.0 && ((400.0..=800.0).contains(&komi) || is_from_fox && komi == 50.0) =>
        {
            (komi / 100.0, "Fox writes hundredths of a point")
        }
        Some(0.0) if is_from_fox && ["", "0"].contains(&game.text("HA")) => {
            (0.0, "check it, since Fox also writes that for games that had komi")
        }
        Some(komi) if komi.abs() > MOST_LIKELY_KOMI || komi % 0.5 != 0.0 => {
            (komi, "check it, since it is unusual")
        }
        Some(komi) => return Score(komi),
    };
    warnings.push(format!("KM[{written:.16}] is read as a komi of {komi}: {doubt}"));
    Score(komi)
}

/// Superko only under rules that every server takes to have it, so that no game is refused for a
/// repetition that its own referee allowed.
pub fn ko(game: &Properties, warnings: &mut Vec<String>) -> Ko {
    let (ours, rules) = (game.text(KO), game.text("RU"));
    match serde_json::from_value(ours.into()) {
        Ok(ko) => return ko,
        Err(_) if ours.is_empty() => {}
        Err(_) => warnings.push(format!("{KO}[{ours:.16}] is not a ko rule, and is left out")),
    }
    match rules.to_lowercase().as_str() {
        name if name.starts_with("tromp") => Ko::Positional,
        "aga" | "nz" | "new zealand" => Ko::Situational,
        "" | "japanese" | "jp" | "chinese" | "cn" | "korean" | "ing" | "goe" => Ko::Simple,
        _ => {
            warnings.push(format!(
                "RU[{rules:.32}] names no rules that we know, so the ko rule is the simple one"
            ));
            Ko::Simple
        }
    }
}
