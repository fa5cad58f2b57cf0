//! A game as the rules are asked about it, and the checks on their reply.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use arena_games::{BySeat, Options, Score, Seat};
use arena_protocol::{Drawing, ViewFields};
use arena_results::platform::quote;
use arena_results::record::{Scene, check_action_name};
use arena_results::report::game_flags;
use serde::{Deserialize, Serialize};

use super::{Failure, Rules};

const MAX_ACTIONS: usize = 20_000;

static NEXT_GAME: AtomicU64 = AtomicU64::new(1);

/// All that gives a position. Every request has these fields.
#[derive(Clone, Debug, Serialize)]
pub struct GameSoFar {
    /// Lets a process continue a game that it has kept, instead of playing all the moves again.
    game: u64,
    pub options: Arc<Options>,
    pub seed: Arc<str>,
    pub moves: String,
}

#[derive(Serialize)]
struct Request<'a, T> {
    r#type: &'static str,
    #[serde(flatten)]
    game: &'a GameSoFar,
    #[serde(flatten)]
    more: T,
}

/// The further fields of a `step`.
#[derive(Clone, Copy, Default, Serialize)]
pub struct StepFlags {
    /// The last move is not one of the valid actions, so the rules may refuse it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unlisted: bool,
    /// The rules may test themselves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub check: bool,
}

#[derive(Deserialize)]
pub struct StepReply {
    current_turn: Seat,
    valid_actions: Option<Arc<[String]>>,
    payoffs: Option<Vec<Score>>,
    #[serde(default)]
    view: ViewFields,
    seat_views: Option<BySeat<ViewFields>>,
    #[serde(default)]
    drawing: Drawing,
}

/// The actions, of which a finished game has none, and its payoffs.
pub type Prospect = (Arc<[String]>, Option<Vec<Score>>);

impl GameSoFar {
    pub fn new(options: Arc<Options>, seed: Arc<str>, moves: String) -> Self {
        Self { game: NEXT_GAME.fetch_add(1, Ordering::Relaxed), options, seed, moves }
    }

    pub fn push(&mut self, action: &str) {
        if !self.moves.is_empty() {
            self.moves.push(' ');
        }
        self.moves.push_str(action);
    }

    pub fn request(&self, r#type: &'static str, more: impl Serialize) -> impl Serialize {
        Request { r#type, game: self, more }
    }

    /// Adds to a failure the command that plays these moves again.
    pub fn explain(&self, mut failure: Failure, rules: &Rules) -> Failure {
        // A visitor may have chosen other options, but never a path.
        let chosen =
            self.options.iter().filter(|&(name, value)| rules.about.options.get(name) != Some(value));
        let options =
            rules.plan.options.iter().chain(chosen).map(|(name, value)| (name.clone(), value.clone()));
        let flags = game_flags(&rules.plan.as_from_here(), &options.collect());
        let (game, seed, moves) =
            (flags.trim_start_matches(" --game"), quote(&self.seed), quote(&self.moves));
        failure.details.push(format!("To repeat it: arena check-game{game} --seed {seed} --moves={moves}"));
        failure
    }
}

impl StepReply {
    pub fn checked(self) -> Result<(Scene, Prospect)> {
        let Self { current_turn, valid_actions, payoffs, view, seat_views, drawing } = self;
        let actions = valid_actions.filter(|_| payoffs.is_none()).unwrap_or_default();
        match &payoffs {
            Some(payoffs) => {
                ensure!(
                    payoffs.len() == 2,
                    "payoffs must have a number for each of the two seats, but it has {}",
                    payoffs.len()
                );
            }
            None => check_actions(&actions)?,
        }
        Ok((Scene { current_turn, view, seat_views, drawing }, (actions, payoffs)))
    }
}

fn check_actions(actions: &[String]) -> Result<()> {
    ensure!(
        !actions.is_empty(),
        "valid_actions is empty, but payoffs says that the game goes on. End the game, or offer an action such as pass"
    );
    ensure!(
        actions.len() <= MAX_ACTIONS,
        "valid_actions has {} actions, and the limit is {MAX_ACTIONS}",
        actions.len()
    );
    let mut seen = HashSet::with_capacity(actions.len());
    for action in actions {
        check_action_name(action)?;
        ensure!(seen.insert(action), "valid_actions has {action:?} more than once");
    }
    Ok(())
}
