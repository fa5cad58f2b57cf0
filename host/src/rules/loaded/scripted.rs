//! A game whose rules' lines are given in advance.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::line::Line;
use super::request::GameSoFar;
use super::{Failure, Position, Rules, Source};

/// The first line answers `load`, and each later one a `step` with the first valid action. It gives each position, up
/// to the first line that fails.
pub fn scripted(lines: &[u8]) -> Vec<Position> {
    let (mut lines, mut positions) = (lines.split(|&byte| byte == b'\n'), Vec::new());
    let load = |about| {
        Rules::new(Source::Shipped("scripted"), "scripted".into(), ".".into(), Default::default(), about)
    };
    let Ok(rules) = next_reply(&mut lines).and_then(load).map(Arc::new) else { return positions };
    let mut so_far = GameSoFar::new(Arc::new(rules.about.options.clone()), "0".into(), String::new());
    let mut history = Vec::new();
    while let Ok(position) =
        Position::read(Arc::clone(&rules), so_far.clone(), history, next_reply(&mut lines))
    {
        history = position.history.clone();
        let action = position.actions.first().cloned();
        positions.push(position);
        let Some(action) = action else { break };
        so_far.push(&action);
    }
    positions
}

fn next_reply<'a, T: DeserializeOwned>(lines: &mut impl Iterator<Item = &'a [u8]>) -> Result<T, Failure> {
    let reply =
        lines.find_map(|line| if let Line::Reply(reply) = Line::read(line) { Some(reply) } else { None });
    reply.unwrap_or_else(|| Err(Failure::fault("there are no more lines")))
}
