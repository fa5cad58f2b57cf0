//! The values of flags.

use arena_agents::{BuiltIn, SearchPlan, parse_duration, parse_option};
use arena_games::{AnyGame, Options};
use arena_results::stats::SprtBounds;
use arena_results::time_control::GameClock;

use super::{Parser, in_any_game};
use crate::cli::parse_parameter;
use crate::runner::tournament::Shard;

const BUILT_INS: [&str; 3] = ["minimax:depth=3,eval=discs", "max:time=100ms,nodes=5", "level3:random=10"];

pub fn parsers() -> Vec<Parser> {
    vec![
        Parser::new(
            "numbers",
            &["1m+1s", "250ms", "1h 2m", "0,5", "2/8", "rate=0.0..1.5", "a=-3..9"],
            numbers,
        ),
        Parser::new("option", &["size=13", "komi=-0.5", "handicap=9"], option),
        Parser::new("built-in", &BUILT_INS, built_in),
    ]
}

fn numbers(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    parse_duration(&text).is_ok()
        | text.parse::<GameClock>().is_ok()
        | text.parse::<SprtBounds>().is_ok()
        | text.parse::<Shard>().is_ok()
        | parse_parameter(&text).inspect(|own| assert!((own.low..=own.high).contains(&own.start))).is_ok()
}

fn option(text: &[u8]) -> bool {
    let options = Options::from_iter(parse_option(&String::from_utf8_lossy(text)));
    !options.is_empty() && in_any_game(|start| AnyGame::new(start.kind(), &options).is_ok())
}

fn built_in(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name);
    in_any_game(|start| BuiltIn::new(start.kind(), &name, 0).is_ok())
        | SearchPlan::read("nim", &name, true).is_ok()
}
