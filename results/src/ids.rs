//! Names that the arena makes up.

use jiff::Timestamp;
use rand::seq::IndexedRandom;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// Crockford's base 32, which leaves out the letters that are misread.
const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

const NAMELESS: &str = "agent-";
const NAME_CHARS: usize = 4;

fn random(length: usize) -> String {
    DIGITS
        .choose_iter(&mut rand::rng())
        .into_iter()
        .flatten()
        .take(length)
        .map(|&digit| char::from(digit))
        .collect()
}

/// The lowest `length` digits of a number.
pub fn digits(number: u128, length: usize) -> String {
    (0..length).rev().map(|place| char::from(DIGITS[(number >> (5 * place)) as usize % 32])).collect()
}

/// The time comes first so that new ids go to the end of the store's index. The rest keeps stores that are
/// merged from clashing.
pub fn game(now: Timestamp) -> String {
    digits(now.as_second() as u128, 7) + &random(9)
}

pub fn room() -> String {
    random(6)
}

/// Its digits and letters take turns, as in `agent-7k2q`, so that it is no name that somebody would choose.
pub fn agent_name() -> String {
    let character = |place| char::from(*characters_at(place).choose(&mut rand::rng()).unwrap_or(&b'0'));
    NAMELESS.chars().chain((0..NAME_CHARS).map(character)).collect()
}

fn characters_at(place: usize) -> &'static [u8] {
    if place.is_multiple_of(2) { &DIGITS[..10] } else { &DIGITS[10..] }
}

/// Whether a name is missing, or is one that [`agent_name`] made up.
pub fn is_made_up(name: &str) -> bool {
    name.is_empty() || has_ending(name, characters_at)
}

/// Version 0.1 put any of the digits in any place, which also spells `agent-best`.
pub fn may_be_made_up_by_0_1(name: &str) -> bool {
    has_ending(name, |_| DIGITS)
}

fn has_ending(name: &str, allowed_at: fn(usize) -> &'static [u8]) -> bool {
    let ending = name.strip_prefix(NAMELESS).filter(|ending| ending.len() == NAME_CHARS);
    ending.is_some_and(|ending| {
        ending.bytes().enumerate().all(|(place, digit)| allowed_at(place).contains(&digit))
    })
}

/// 130 bits.
pub const SECRET_CHARS: usize = 26;

/// From a cryptographic generator.
pub fn secret() -> String {
    random(SECRET_CHARS)
}

pub fn event() -> String {
    random(8)
}

/// 128 bits that follow from these parts alone, on every machine and in every version.
pub fn hash(parts: impl Serialize) -> u128 {
    hash_bytes(&serde_json::to_vec(&parts).expect("the parts are plain data"))
}

/// Not generic, so that it is optimised also for the runner, which calls it for each game.
fn hash_bytes(bytes: &[u8]) -> u128 {
    let digest = Sha256::digest(bytes);
    u128::from_be_bytes(std::array::from_fn(|index| digest[index]))
}
