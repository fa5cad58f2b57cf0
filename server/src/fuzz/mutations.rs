//! A short, seeded run of every parser, with no guidance by coverage.

use std::panic::catch_unwind;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Parser, parsers};

const MUTATIONS: usize = 1000;

/// What parsers tend to trip over.
#[rustfmt::skip]
const SPLINTERS: [&str; 40] = [
    "0", "-1", "1.5", "1e999", "255", "256", "4294967296", "18446744073709551616", "NaN", "null", "true", "\"", "\\",
    "[", "]", "{", "}", "(", ")", ";", ",", ":", "=", "+", "#", "%", " ", "\t", "\n", "\r", "\0", "é", "İ", "碁",
    "\u{feff}", "\u{a0}", "pass", "[tt]", "[aa:zz]", "9999999999h",
];

fn mutated(examples: &[Vec<u8>], rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut bytes = examples.choose(rng).unwrap().clone();
    for _ in 0..1 << rng.random_range(0..3) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + [0, 1, 1, 2, 8, 1000].choose(rng).unwrap());
        let donor = examples.choose(rng).unwrap();
        let graft = match rng.random_range(0..6) {
            0 => Vec::new(),
            1 => vec![rng.random()],
            2 => bytes[start..end].repeat(rng.random_range(2..200)),
            3 => donor
                .iter()
                .skip(rng.random_range(0..donor.len()))
                .take(rng.random_range(1..20))
                .copied()
                .collect(),
            _ => SPLINTERS.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, graft);
        bytes.truncate(1 << 17);
    }
    bytes
}

#[test]
fn no_parser_panics() {
    for Parser { name, examples, accepts } in parsers() {
        examples
            .iter()
            .for_each(|example| assert!(accepts(example), "{name} refuses {}", example.escape_ascii()));
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let accepted =
            std::iter::repeat_with(|| mutated(&examples, &mut rng)).take(MUTATIONS).filter(|input| {
                catch_unwind(|| accepts(input))
                    .unwrap_or_else(|_| panic!("{name}, on {}", input.escape_ascii()))
            });
        // Otherwise the mutations do not reach far.
        assert!((1..MUTATIONS).contains(&accepted.count()), "{name} accepts all or none");
    }
}
