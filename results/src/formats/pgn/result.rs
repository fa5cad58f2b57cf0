//! A game's result: Black's and White's discs, or their points.

use anyhow::Result;
use arena_games::{AnyGame, BySeat, Outcome, Seat};
use arena_protocol::{Reason, Verdict};

use crate::formats::foreign;
use crate::record::Record;

const SQUARES: u32 = 64;

/// From the `Result` tag, or else from the word that closes the moves. Either may be empty.
pub fn read(game: &AnyGame, tag: &str, closing: &str, warnings: &mut Vec<String>) -> Verdict {
    let mut given = [tag, closing].into_iter().filter(|result| !["", "*", "?"].contains(result));
    let Some(written) = given.next() else { return foreign::by_rules(game) };
    let Some(points) = points(written) else {
        warnings.push(format!(
            "the result {written:.32} cannot be read and is left out; write it as 37-27 or 1-0"
        ));
        return foreign::by_rules(game);
    };
    if let Some(other) = given.find(|other| winner(other) != winner(written)) {
        warnings.push(foreign::repeat_warning("the result", written, other));
    }
    let (ours, total) = (final_count(game), points.0.saturating_add(points.1));
    let verdict = foreign::by_count(game, winner(written), written, &ours);
    // Some programs give the empty squares to nobody.
    let discs = BySeat::from_fn(|seat| game.snapshot().board.count(seat));
    let has_other_discs = total > 2 && points != discs && Some(points) != self::points(&ours);
    if game.outcome().is_some() && (verdict.reason != Reason::Finished || has_other_discs) {
        warnings.push(format!("the result {written:.32} is kept, though the moves end in {ours}"));
    } else if total == 0 || total > SQUARES {
        warnings.push(format!("the result {written:.32} is kept, though no game of Othello can end with it"));
    }
    verdict
}

pub fn is_result(word: &str) -> bool {
    word == "*" || points(word).is_some()
}

/// Black's and White's, from `37-27` or `1-0`. `1/2-1/2` is given as one each.
fn points(result: &str) -> Option<BySeat<u32>> {
    let (black, white) = result.split_once(['-', '–'])?;
    let sides = [black.trim(), white.trim()];
    if sides.iter().all(|side| ["1/2", "½", "0.5"].contains(side)) {
        return Some(BySeat(1, 1));
    }
    Some(BySeat(sides[0].parse().ok()?, sides[1].parse().ok()?))
}

fn winner(result: &str) -> Option<Seat> {
    Outcome::by_points(points(result)?).winner()
}

pub fn write(record: &Record) -> Result<String> {
    // A jsonl record can bring any `detail`, which must not change the winner.
    let recorded =
        record.recorded_result().filter(|&result| is_result(result) && winner(result) == record.winner);
    Ok(match (recorded, record.reason, record.winner) {
        (Some(recorded), ..) => recorded.to_owned(),
        (_, Reason::Finished, _) => final_count(&record.replay(|_| {})?),
        (.., Some(Seat::One)) => "1-0".to_owned(),
        (.., Some(Seat::Two)) => "0-1".to_owned(),
        (.., None) => "*".to_owned(),
    })
}

/// The discs of a finished game, with the empty squares going to the winner, as tournaments count them.
fn final_count(game: &AnyGame) -> String {
    let board = game.snapshot().board;
    let black = match game.outcome().and_then(Outcome::winner) {
        Some(Seat::One) => 64 - board.count(Seat::Two),
        Some(Seat::Two) => board.count(Seat::One),
        None => 32,
    };
    format!("{black}-{}", 64 - black)
}
