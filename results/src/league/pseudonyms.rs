//! Public names that say nothing of a team.

use rand::seq::SliceRandom;

/// It leaves pseudonyms for teams that are renamed.
pub const MAX_TEAMS: usize = 500;

const QUALITIES: &str = "Amber Azure Bold Brave Bright Calm Clever Coral Cosmic Eager Gentle Golden Happy Ivory Jade \
    Keen Lively Lucky Lunar Merry Misty Noble Olive Polar Quick Quiet Ruby Silver Solar Sunny Swift Violet";
const ANIMALS: &str = "Badger Beaver Bison Crane Dolphin Eagle Falcon Finch Fox Gecko Hare Heron Ibis Jaguar Koala \
    Lemur Lynx Marten Moose Orca Otter Owl Panda Puffin Raven Robin Salmon Seal Tiger Turtle Whale Zebra";

/// All of them in a random order, and then again with a number. It never ends.
pub fn pseudonyms() -> impl Iterator<Item = String> {
    let with_quality = |quality| ANIMALS.split_whitespace().map(move |animal| format!("{quality} {animal}"));
    let mut names: Vec<_> = QUALITIES.split_whitespace().flat_map(with_quality).collect();
    names.shuffle(&mut rand::rng());
    (1_u32..).flat_map(move |round| {
        names.clone().into_iter().map(move |name| if round == 1 { name } else { format!("{name} {round}") })
    })
}
