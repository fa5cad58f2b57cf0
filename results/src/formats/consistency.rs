//! What every imported record must satisfy, so that the rest of the arena can trust the store.

use anyhow::{Context, Error, Result, anyhow, ensure};
use arena_games::{AnyGame, Outcome, Seat};
use arena_protocol::{Reason, Seated, read_info};
use serde_json::json;
use serde_json::value::RawValue;

use crate::record::{Info, Mover, Record, checked_name};

/// Over three times the longest game that the referee allows.
const MAX_PLIES: usize = 5000;
const MAX_MOVES_BYTES: usize = 64 << 10;
const MAX_ID_CHARS: usize = 128;
const MAX_DETAIL_BYTES: usize = 64 << 10;

/// Plays a record's moves from `game`'s start.
pub fn played(mut game: AnyGame, moves: &str) -> Result<AnyGame> {
    let too_long = || anyhow!("a game may have up to {MAX_PLIES} moves");
    ensure!(moves.len() <= MAX_MOVES_BYTES, too_long());
    game.replay_text(moves, |_| {})?;
    ensure!(game.moves().len() <= MAX_PLIES, too_long());
    Ok(game)
}

/// Checks a record against the game that its moves make, and puts it in the form that the referee writes.
pub fn checked(record: Record, game: &AnyGame) -> Result<Record> {
    check_position(&record, game)?;
    let record = Record {
        options: game.options().clone(),
        moves: game.moves_text().to_owned(),
        movers: Mover::of_each_move(game),
        // Format 1 does not have these, so they are ignored like any unknown field.
        rules: None,
        seed: None,
        payoffs: None,
        scenes: Vec::new(),
        ..record
    };
    checked_in_any_game(record, game.outcome().map(Outcome::winner))
}

/// The record must have its movers. `winner` is by the rules, and `None` if by them the game is not over.
pub fn checked_in_any_game(record: Record, winner: Option<Option<Seat>>) -> Result<Record> {
    check_id(&record.id).context("id")?;
    record.event.as_deref().map(check_id).transpose().context("event")?;
    record.detail.as_deref().map(check_detail).transpose().context("detail")?;
    check_seats(&record)?;
    for seat in record.seats() {
        record.digests.as_ref().map(|digests| check_id(&digests[seat])).transpose().context("digests")?;
        record.output.as_ref().map(|output| check_detail(&output[seat])).transpose().context("output")?;
    }
    check_lengths(&record)?;
    check_result(&record, winner)?;
    let mut players = record.players.clone();
    for seat in record.seats() {
        players[seat] = checked_name(&players[seat]).map_err(Error::msg).context("players")?;
    }
    let info = record.info.into_iter().zip(1..).map(|(info, number)| {
        info.as_deref().map(checked_info).transpose().with_context(|| format!("move {number}"))
    });
    Ok(Record { players, info: info.collect::<Result<_>>()?, ..record })
}

fn check_seats(record: &Record) -> Result<()> {
    let seats = record.game.seats();
    let lists = [
        ("players", Some(record.players.seats())),
        ("humans", record.humans.iter().any(|&is_human| is_human).then(|| record.humans.seats())),
        ("built_in", record.built_in.as_ref().map(Seated::seats)),
        ("digests", record.digests.as_ref().map(Seated::seats)),
        ("output", record.output.as_ref().map(Seated::seats)),
    ];
    for (list, own) in lists {
        ensure!(own.is_none_or(|own| own == seats), "{list} must have an item for each of the game's seats");
    }
    Ok(())
}

/// Ids go into URLs, file names and command lines as they are.
fn check_id(id: &str) -> Result<()> {
    ensure!(
        id.len() <= MAX_ID_CHARS
            && id.starts_with(|c: char| c.is_ascii_alphanumeric())
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)),
        "it must be 1 to {MAX_ID_CHARS} ASCII letters, digits, `-`, `_` and `.`, the first a letter or a digit"
    );
    Ok(())
}

fn check_detail(detail: &str) -> Result<()> {
    ensure!(detail.len() <= MAX_DETAIL_BYTES, "it may be at most {} KiB", MAX_DETAIL_BYTES >> 10);
    ensure!(
        !detail.contains(|c: char| c.is_control() && !"\n\t".contains(c)),
        "it contains a control character"
    );
    Ok(())
}

fn checked_info(info: &RawValue) -> Result<Info> {
    read_info(&serde_json::from_str(info.get())?).map_err(|fault| anyhow!(fault.message))
}

fn check_position(record: &Record, game: &AnyGame) -> Result<()> {
    let position = game.snapshot();
    ensure!(record.board == Some(position.board), "board is not what the moves lead to");
    ensure!(
        record.score == position.score,
        "score is {}, but the moves lead to {}",
        json!(record.score),
        json!(position.score)
    );
    Ok(())
}

fn check_lengths(record: &Record) -> Result<()> {
    let plies = record.movers.len();
    ensure!(
        record.opening_plies <= plies,
        "opening_plies is {}, but there are {plies} moves",
        record.opening_plies
    );
    for (field, length) in
        [("times_ms", record.times_ms.len()), ("cpu_ms", record.cpu_ms.len()), ("info", record.info.len())]
    {
        ensure!(length == plies || length == 0, "{field} has {length} entries for {plies} moves");
    }
    Ok(())
}

fn check_result(record: &Record, by_rules: Option<Option<Seat>>) -> Result<()> {
    let Record { winner, reason, .. } = *record;
    let is_solo = record.game.is_solo();
    ensure!(!is_solo || winner.is_none(), "a solo game has no winner");
    ensure!(
        !record.game.is_ranked_by_score() || !record.has_result() || record.payoffs.is_some(),
        "a game that is ranked by score needs payoffs"
    );
    match reason {
        Reason::Finished => {
            let by_rules = by_rules.context("reason is finished, but the game is not over")?;
            ensure!(
                winner == by_rules,
                "winner is {}, but by the rules it is {}",
                json!(winner),
                json!(by_rules)
            );
        }
        Reason::Aborted => ensure!(winner.is_none(), "an aborted game has no winner"),
        Reason::Resign | Reason::IllegalMove if !is_solo => {
            ensure!(winner.is_some(), "a game that ends by {reason} needs a winner");
        }
        // Both agents may fail at once, and a file may name a winner but not how it won.
        _ => {}
    }
    Ok(())
}
