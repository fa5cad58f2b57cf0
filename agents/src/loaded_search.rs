//! The built-in agents of a loaded game, by name. The searches themselves run beside its rules, in Python.

use serde::Serialize;

use crate::BuiltIn;
use crate::built_in::{MAX_DEPTH, MAX_NODES};
use crate::settings::Settings;

/// What `minimax` does unless it is given a depth or a number of nodes. Python takes about a second for them.
const USUAL_DEPTH: u64 = 4;
const USUAL_NODES: u64 = 10_000;

const USUAL_PLAYOUTS: u64 = 1000;

/// Each adds a node to the tree, so this bounds its memory.
const MAX_PLAYOUTS: u64 = 1_000_000;

/// For a game with an `evaluate`, which plays far better than playouts where there are many actions.
const EVALUATING_LADDER: [&str; 8] = [
    "greedy:random=70",
    "greedy:random=45",
    "greedy:random=20",
    "greedy",
    "minimax:nodes=300",
    "minimax:nodes=1500",
    "minimax:nodes=7000",
    "minimax:nodes=30000",
];

const PLAYOUT_LADDER: [&str; 8] = [
    "mcts:playouts=10,random=70",
    "mcts:playouts=10,random=30",
    "mcts:playouts=20",
    "mcts:playouts=60",
    "mcts:playouts=200",
    "mcts:playouts=600",
    "mcts:playouts=2000",
    "mcts:playouts=6000",
];

/// The steps, counted from 1, that `easy`, `medium` and `hard` stand for.
const FOR_PEOPLE: [usize; 3] = [3, 5, 7];

/// How a built-in agent chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchPlan {
    /// `None` for `random`.
    pub search: Option<Search>,
    /// How often it plays a random move instead.
    pub random_percent: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "algorithm", rename_all = "lowercase")]
pub enum Search {
    Minimax { depth: u64, nodes: Option<u64> },
    Mcts { playouts: u64 },
}

impl SearchPlan {
    pub const ALGORITHMS: [&str; 4] = ["random", "greedy", "minimax", "mcts"];

    /// The others would need to see what is hidden.
    pub const FOR_HIDDEN_GAMES: [&str; 2] = ["random", "mcts"];

    /// Reads a level, or an algorithm with its settings. `evaluates` is whether the game has an `evaluate`.
    pub fn read(game: &str, name: &str, evaluates: bool) -> Result<Self, String> {
        let name = name.to_lowercase();
        let (algorithm, settings) = name.split_once(':').unwrap_or((&name, ""));
        let algorithm = algorithm.trim();
        let known = [&BuiltIn::LEVELS[..], &BuiltIn::LADDER, &Self::ALGORITHMS].concat();
        if !known.contains(&algorithm) {
            return Err(format!("{game} has no built-in agent {algorithm:?}; it has {}", known.join(", ")));
        }
        let mut settings = Settings::read(algorithm, settings)?;
        let mut steps =
            BuiltIn::LADDER.into_iter().zip(1..).chain(BuiltIn::LEVELS.into_iter().zip(FOR_PEOPLE));
        let plan = match steps.find(|&(level, _)| level == algorithm) {
            Some((_, step)) => Self::read(
                game,
                if evaluates { EVALUATING_LADDER } else { PLAYOUT_LADDER }[step - 1],
                evaluates,
            )?,
            None => Self { search: Search::read(algorithm, &mut settings)?, random_percent: 0 },
        };
        let random_percent =
            settings.number("random", 100)?.map_or(plan.random_percent, |percent| percent as u32);
        settings.finish().map(|()| Self { random_percent, ..plan })
    }
}

impl Search {
    fn read(algorithm: &str, settings: &mut Settings) -> Result<Option<Self>, String> {
        Ok(match algorithm {
            "greedy" => Some(Self::Minimax { depth: 1, nodes: None }),
            "minimax" => {
                Some(match (settings.number("depth", MAX_DEPTH)?, settings.number("nodes", MAX_NODES)?) {
                    (None, None) => Self::Minimax { depth: USUAL_DEPTH, nodes: Some(USUAL_NODES) },
                    (depth, nodes) => Self::Minimax { depth: depth.unwrap_or(MAX_DEPTH), nodes },
                })
            }
            "mcts" => Some(Self::Mcts {
                playouts: settings.number("playouts", MAX_PLAYOUTS)?.unwrap_or(USUAL_PLAYOUTS),
            }),
            _ => None,
        })
    }
}
