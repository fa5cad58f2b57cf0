//! What is stored of a match or a tournament beside its games: only what it takes to go on with it.

use std::path::PathBuf;
use std::time::Duration;

use arena_games::{GameKind, Options};
use serde::{Deserialize, Serialize};

use crate::referee::TimeControl;
use crate::stats::SprtBounds;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Plan {
    Match(MatchPlan),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchPlan {
    pub agents: [AgentPlan; 2],
    pub game: GameKind,
    pub options: Options,
    pub seed: u64,
    /// `None` where the SPRT alone ends the match.
    pub pairs: Option<u32>,
    pub sprt: Option<SprtBounds>,
    pub openings: Openings,
    pub time: TimeControl,
    pub start_time: Duration,
    pub restart: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentPlan {
    pub name: String,
    /// As it was named on the command line.
    pub agent: String,
    /// The folder that it runs in, as an absolute path.
    pub dir: PathBuf,
    /// That folder as `--dir-a` or `--dir-b` named it, if one did.
    pub dir_as_given: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Openings {
    /// Drawn from the seed.
    Auto,
    None,
    /// Kept whole, so that the event can go on without the file.
    File {
        path: PathBuf,
        lines: Vec<String>,
    },
}

impl Plan {
    pub fn into_match(self) -> Option<MatchPlan> {
        match self {
            Self::Match(plan) => Some(plan),
        }
    }
}
