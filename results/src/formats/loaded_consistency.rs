//! What an imported record of a loaded game must satisfy. Its rules are never run, so its moves are taken on trust.

use anyhow::{Context, Result, ensure};
use arena_protocol::{MAX_JSON_DEPTH, json_depth};

use super::consistency;
use crate::record::{MAX_LOADED_PLIES, Mover, Record, Scene, check_action_name, winner_by};

const MAX_SEED_BYTES: usize = 128;
const MAX_OPTIONS_BYTES: usize = 64 << 10;

/// Also puts it in the form that the referee writes.
pub fn checked(record: Record) -> Result<Record> {
    let label = record.rules.as_ref().context("a record of format 2 needs rules")?;
    label.check(record.game.as_str())?;
    let moves: Vec<_> = record.moves.split_whitespace().take(MAX_LOADED_PLIES + 1).collect();
    ensure!(moves.len() <= MAX_LOADED_PLIES, "a game may have up to {MAX_LOADED_PLIES} moves");
    moves.iter().try_for_each(|name| check_action_name(name))?;
    ensure!(
        record.scenes.len() == moves.len() + 1,
        "scenes has {} entries for {} moves, but needs one more than there are moves",
        record.scenes.len(),
        moves.len()
    );
    check_fields(&record)?;
    record.payoffs.as_ref().map(|payoffs| label.check_payoffs("payoffs", payoffs)).transpose()?;

    let (mut scenes, mut movers, mut score, mut bytes) = (Vec::new(), Vec::new(), None, 0);
    for (index, text) in record.scenes.iter().enumerate() {
        let checked = Scene::read(text).and_then(|scene| scene.checked(label, &mut bytes));
        let (scene, text) = checked.with_context(|| format!("scenes[{index}]"))?;
        movers.push(Mover { seat: scene.current_turn, was_forced: false });
        score = scene.score();
        scenes.push(text);
    }
    movers.pop();
    ensure!(record.score == score, "score is not that of the last scene");

    let (game, moves) = (record.game.clone().labelled(Some(label)), moves.join(" "));
    let by_payoffs = record.payoffs.as_deref().map(winner_by);
    consistency::checked_in_any_game(Record { game, moves, movers, scenes, ..record }, by_payoffs)
}

fn check_fields(record: &Record) -> Result<()> {
    ensure!(record.board.is_none(), "board must be null, since the scenes have the boards");
    ensure!(
        record
            .seed
            .as_ref()
            .is_none_or(|seed| seed.len() <= MAX_SEED_BYTES && !seed.contains(char::is_control)),
        "seed must be one line of up to {MAX_SEED_BYTES} bytes"
    );
    let options = serde_json::to_value(&record.options)?;
    let is_plain = |text: &str| !text.contains(char::is_control);
    ensure!(
        json_depth(&options) <= MAX_JSON_DEPTH
            && options.to_string().len() <= MAX_OPTIONS_BYTES
            && record
                .options
                .iter()
                .all(|(name, value)| is_plain(name) && value.as_str().is_none_or(is_plain)),
        "options is too large, or contains a control character"
    );
    Ok(())
}
