//! A game's result, which is its `RE` property.

use arena_games::go::GoOptions;
use arena_games::{AnyGame, Outcome, Seat};
use arena_protocol::{Reason, Verdict};

use super::properties::Properties;
use super::{STAMP, colour, seat_named};
use crate::formats::foreign;
use crate::record::{RECORDED_AS, Record};

pub fn read(said: &Properties, game: &AnyGame, options: &GoOptions, warnings: &mut Vec<String>) -> Verdict {
    let written = said.text("RE");
    // Version 0.1.0 exported the board's count, and put the recorded result in the comment.
    let in_comment = said.text("GC").strip_prefix(RECORDED_AS).filter(|_| !said.text(STAMP).is_empty());
    let written = in_comment.filter(|recorded| winner(recorded) == winner(written)).unwrap_or(written);

    let lower = written.to_lowercase();
    let how = lower.split_once('+').map_or("", |(_, how)| how.trim());
    let winner = winner(written);
    let ended = |reason| Verdict { winner, reason, detail: None };
    let by_count = || foreign::by_count(game, winner, written, &final_count(game));
    match (winner, how) {
        (Some(_), "r" | "res" | "resign" | "resignation") => ended(Reason::Resign),
        (Some(_), "t" | "time" | "timeout") => ended(Reason::Timeout),
        (Some(_), "illegal") => ended(Reason::IllegalMove),
        (Some(_), "f" | "forfeit") => foreign::unknown(winner, Some(written)),
        (Some(_), margin) => {
            warnings.extend(
                doubt(margin, options).map(|doubt| format!("RE[{written:.32}] is kept, though {doubt}")),
            );
            by_count()
        }
        (None, _) => match lower.as_str() {
            "0" | "draw" | "jigo" => by_count(),
            "void" => ended(Reason::Aborted),
            // Two passes do not say which stones are dead.
            "" | "?" => foreign::unknown(None, None),
            _ => {
                warnings.push(format!(
                    "RE[{written:.32}] cannot be read, so the game has no winner; write it as B+3.5, W+R or 0"
                ));
                foreign::unknown(None, Some(written))
            }
        },
    }
}

fn winner(result: &str) -> Option<Seat> {
    seat_named(result.split_once('+')?.0.trim())
}

/// What is wrong with the margin of a win, which may be left out.
fn doubt(margin: &str, options: &GoOptions) -> Option<&'static str> {
    let (points, komi) = (f64::from(options.size).powi(2), options.komi.0);
    match margin.replace(',', ".").parse::<f64>() {
        _ if margin.is_empty() => None,
        Err(_) => Some("only its winner can be read"),
        Ok(margin) if !(margin > 0.0 && margin <= points + komi.abs()) => {
            Some("its margin is unlikely on this board")
        }
        Ok(margin) if margin % 0.5 != 0.0 && komi % 0.5 == 0.0 => {
            Some("its margin is not in whole or half points")
        }
        Ok(_) => None,
    }
}

pub fn write(record: &Record, game: &AnyGame) -> String {
    // A jsonl record can bring any `detail`, which must not change the winner.
    if let Some(recorded) = record.recorded_result().filter(|recorded| winner(recorded) == record.winner) {
        return recorded.to_owned();
    }
    let how = match record.reason {
        Reason::Finished => return final_count(game),
        Reason::Aborted => return "Void".to_owned(),
        Reason::Resign => "R",
        Reason::Timeout => "T",
        Reason::Unknown => "",
        _ => "F",
    };
    record.winner.map_or("?".to_owned(), |winner| format!("{}+{how}", colour(winner)))
}

/// The result of a finished game, by area.
fn final_count(game: &AnyGame) -> String {
    match game.outcome().and_then(Outcome::winner).zip(game.snapshot().score) {
        Some((winner, score)) => {
            // Rounded, since a komi such as 0.1 has no exact binary form.
            let margin = ((score[winner].0 - score[!winner].0) * 1e6).round() / 1e6;
            format!("{}+{margin}", colour(winner))
        }
        None => "0".to_owned(),
    }
}
