//! A game as the rules are asked about it, and the checks on their reply.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use arena_games::{Options, Score, Seat};
use arena_protocol::{Drawing, MAX_JSON_DEPTH, RankedBy, Seated, ViewFields, json_depth};
use arena_results::platform::quote;
use arena_results::record::{RulesLabel, Scene, check_action_name};
use arena_results::report::game_flags;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Failure, Rules};

const MAX_ACTIONS: usize = 20_000;

/// It never grows: later ones go under `arena`.
const SETUP_FIELDS: &str =
    "type player_id first_player room game options action_fields digest name opponent resume_key arena";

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
    /// The action that they have read from a message, and played.
    pub r#move: Option<String>,
    current_turn: Seat,
    valid_actions: Option<Arc<[String]>>,
    written_actions: Option<Arc<[Value]>>,
    payoffs: Option<Vec<Score>>,
    forfeit_scores: Option<Vec<Score>>,
    setup: Option<ViewFields>,
    #[serde(default)]
    view: ViewFields,
    seat_views: Option<Seated<ViewFields>>,
    #[serde(default)]
    drawing: Drawing,
}

/// What the rules say of a position beside its scene. A record keeps none of it but the last payoffs.
pub struct Prospect {
    /// Empty once the game is over.
    pub actions: Arc<[String]>,
    pub written_actions: Option<Arc<[Value]>>,
    pub payoffs: Option<Vec<Score>>,
    /// By seat, while a game that is ranked by score goes on. Otherwise it is empty.
    pub forfeit_scores: Vec<Score>,
    pub setup_fields: Option<ViewFields>,
}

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
        failure
            .details
            .push(format!("To repeat it: arena check-game{game} --seed {seed} --position {moves}"));
        failure
    }
}

impl StepReply {
    pub fn checked(self, rules: &RulesLabel) -> Result<(Scene, Prospect)> {
        let Self { current_turn, written_actions, payoffs, setup, view, seat_views, drawing, .. } = self;
        let actions = self.valid_actions.filter(|_| payoffs.is_none()).unwrap_or_default();
        let mut forfeit_scores = Vec::new();
        match &payoffs {
            Some(payoffs) => rules.check_payoffs("payoffs", payoffs)?,
            None => check_actions(&actions)?,
        }
        if payoffs.is_none() && rules.kind.ranked_by == RankedBy::Score {
            forfeit_scores =
                self.forfeit_scores.context("a game that is ranked by score needs forfeit_scores")?;
            rules.check_payoffs("forfeit_scores", &forfeit_scores)?;
        }
        for (name, value) in setup.iter().flat_map(|fields| fields.iter()) {
            ensure!(
                !SETUP_FIELDS.split(' ').any(|taken| taken == name),
                "setup_fields has a field {name:?}, but the protocol uses that name. Choose another"
            );
            ensure!(json_depth(value) <= MAX_JSON_DEPTH, "setup_fields is nested too deeply");
        }
        let prospect = Prospect { actions, written_actions, payoffs, forfeit_scores, setup_fields: setup };
        Ok((Scene { current_turn, view, seat_views, drawing }, prospect))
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
