//! Names that the arena makes up.

use jiff::Timestamp;
use rand::seq::IndexedRandom;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// Crockford's base 32, which leaves out the letters that are misread.
const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

const NAMELESS: &str = "agent-";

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

pub fn agent_name() -> String {
    format!("{NAMELESS}{}", random(4))
}

/// Whether a name is missing, or is one that [`agent_name`] made up.
pub fn is_nameless(name: &str) -> bool {
    name.is_empty()
        || name
            .strip_prefix(NAMELESS)
            .is_some_and(|rest| rest.len() == 4 && rest.bytes().all(|digit| DIGITS.contains(&digit)))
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
    let digest = Sha256::digest(serde_json::to_vec(&parts).expect("the parts are plain data"));
    u128::from_be_bytes(std::array::from_fn(|index| digest[index]))
}
