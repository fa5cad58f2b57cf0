//! A level plays the same game on every machine and in every version, or marks could not be compared.
//!
//! A change that moves these digests changes the ladder. If it is meant, measure `ladder_elo` again.

use std::collections::BTreeMap;

use arena_agents::BuiltIn;
use arena_agents::games::GameKind;

use crate::{play_out, played};

/// For each level, a digest of its game against the level below, from the first seat.
const PINNED: &[(&str, [u16; 8])] = &[
    ("othello", [40513, 65473, 7489, 25281, 25985, 43777, 42689, 34689]),
    ("go", [37033, 46184, 64829, 17547, 50305, 10415, 28019, 10005]),
    ("connect-four", [28602, 26168, 53989, 45137, 56157, 35637, 54748, 51523]),
    ("tic-tac-toe", [35617, 13632, 64482, 39713, 65505, 20513, 8673, 28385]),
    ("ultimate-tic-tac-toe", [19805, 44176, 7280, 53627, 7016, 14964, 63718, 1234]),
];

fn digest(game: &str, step: usize) -> u16 {
    let below = step.checked_sub(1).map_or("random", |below| BuiltIn::LADDER[below]);
    let end = play_out(&played(game, ""), [BuiltIn::LADDER[step], below], step as u64);
    let fields = end.moves().iter().flat_map(|(_, mv)| mv.fields());
    fields.fold(1, |digest, &field| digest.wrapping_mul(31).wrapping_add(field.into()))
}

#[test]
fn each_level_plays_its_pinned_game() {
    let games = GameKind::ALL.iter().map(|game| game.name());
    let played: BTreeMap<_, _> =
        games.map(|game| (game, std::array::from_fn(|step| digest(game, step)))).collect();
    assert_eq!(played, PINNED.iter().copied().collect());
}
