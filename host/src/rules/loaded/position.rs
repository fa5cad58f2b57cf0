//! A position of a loaded game, as the referee needs it.

use std::ffi::OsStr;
use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use arena_games::{Options, Score, Seat};
use arena_protocol::{Actions, ErrorCode, NAMED_ACTION_FIELDS, Seated, ViewFields};
use arena_results::event::RulesPlan;
use arena_results::record::{
    GameName, MAX_LOADED_PLIES, Mover, Record, Scene, SceneText, Shown, check_action_name,
};
use arena_results::report::clipped;
use serde_json::{Map, Value, json};
use tracing::error;

use super::failure::{Failure, FailureKind};
use super::request::{GameSoFar, Prospect, StepFlags, StepReply};
use super::{Rules, Source, in_background, wait_for};
use crate::rules::{Action, Mistake, Openings, Reply, Seed, Step, View, Viewer, bad, quoted};

const MOVE_SHAPE: &str = r#"{"action":"move","move":NAME}"#;
const EXAMPLE_ACTIONS: usize = 5;

/// The seed of the position that is shown before any game begins.
const NO_SEED: &str = "0";

#[derive(Clone)]
pub struct Position {
    pub rules: Arc<Rules>,
    pub(super) so_far: GameSoFar,
    /// The start and each later position, up to this one, each with its mover.
    pub(super) history: Vec<(Seat, SceneText)>,
    scene: Scene,
    /// Empty once the game is over.
    pub actions: Arc<[String]>,
    written_actions: Option<Arc<[Value]>>,
    pub(super) payoffs: Option<Vec<Score>>,
    pub(super) forfeit_scores: Vec<Score>,
    setup_fields: Option<ViewFields>,
}

impl Position {
    pub(super) async fn first(rules: Arc<Rules>) -> Result<Self, Failure> {
        let options = Arc::new(rules.about.options.clone());
        Self::start(rules, options, NO_SEED.into(), StepFlags::default()).await
    }

    pub(super) async fn start(
        rules: Arc<Rules>,
        options: Arc<Options>,
        seed: Arc<str>,
        flags: StepFlags,
    ) -> Result<Self, Failure> {
        Self::ask(rules, GameSoFar::new(options, seed, String::new()), Vec::new(), flags).await
    }

    /// The position after an action, which must be listed unless the flags say otherwise.
    pub(super) fn after(
        &self,
        action: &str,
        flags: StepFlags,
    ) -> impl Future<Output = Result<Self, Failure>> + use<> {
        let mut so_far = self.so_far.clone();
        so_far.push(action);
        let next = Self::ask(Arc::clone(&self.rules), so_far, self.history.clone(), flags);
        let setup_fields = self.setup_fields.clone();
        async move { Ok(Self { setup_fields, ..next.await? }) }
    }

    /// The position after the action that the rules read from an agent's message.
    async fn after_message(mut self, message: Map<String, Value>) -> Result<Self, Failure> {
        let request = json!({ "message": message });
        let reply = self.rules.ask_referee(&self.so_far.request("step", request)).await;
        let reply = reply.and_then(|reply: StepReply| {
            let action = reply
                .r#move
                .as_deref()
                .ok_or_else(|| Failure::fault("the answer to a message has no move"))?;
            self.flags_for(action).map_err(|_| Failure::refusal(Some(action)))?;
            self.so_far.push(action);
            Ok(reply)
        });
        Self::read(self.rules, self.so_far, self.history, reply)
    }

    /// `history` has the positions before this one.
    pub(super) async fn ask(
        rules: Arc<Rules>,
        so_far: GameSoFar,
        history: Vec<(Seat, SceneText)>,
        flags: StepFlags,
    ) -> Result<Self, Failure> {
        let reply = rules.ask_referee(&so_far.request("step", flags)).await;
        Self::read(rules, so_far, history, reply)
    }

    pub(super) fn read(
        rules: Arc<Rules>,
        so_far: GameSoFar,
        mut history: Vec<(Seat, SceneText)>,
        reply: Result<StepReply, Failure>,
    ) -> Result<Self, Failure> {
        let read = reply.and_then(|reply| {
            let (scene, prospect) = reply.checked(&rules.plan.label)?;
            let mut bytes = history.iter().map(|(_, text)| text.get().len()).sum();
            let (scene, text) = scene.checked(&rules.plan.label, &mut bytes)?;
            match (history.len(), &prospect.payoffs) {
                (0, Some(_)) => Err(Failure::fault(
                    "payoffs must be None at the start, so that there is a game to play. Is some state kept in the class, and not made in __init__?",
                )),
                (MAX_LOADED_PLIES.., None) => Err(Failure::fault(format!(
                    "the game has not ended after {MAX_LOADED_PLIES} moves. Count the moves, and end it at a limit"
                ))),
                _ => Ok((scene, text, prospect)),
            }
        });
        let (scene, text, prospect) = read.map_err(|failure| match failure.kind {
            FailureKind::BadOptions if history.is_empty() => failure,
            _ => so_far.explain(failure, &rules),
        })?;
        history.push((scene.current_turn, text));
        let Prospect { actions, written_actions, payoffs, forfeit_scores, setup_fields } = prospect;
        Ok(Self {
            rules,
            so_far,
            history,
            scene,
            actions,
            written_actions,
            payoffs,
            forfeit_scores,
            setup_fields,
        })
    }

    /// How to ask the rules about an action, or why it is illegal without asking.
    pub(super) fn flags_for(&self, action: &str) -> Result<StepFlags, Mistake> {
        let unlisted = !self.actions.iter().any(|listed| listed == action);
        if unlisted
            && (!self.rules.about.allows || self.payoffs.is_some() || check_action_name(action).is_err())
        {
            return Err(self.illegal(action));
        }
        Ok(StepFlags { unlisted, check: false })
    }

    fn illegal(&self, action: &str) -> Mistake {
        let examples = self.actions[..self.actions.len().min(EXAMPLE_ACTIONS)].join(" ");
        let more = if self.actions.len() > EXAMPLE_ACTIONS { " ..." } else { "" };
        let cause = format!("{:?} is not one of the valid actions ({examples}{more})", clipped(action, 80));
        ErrorCode::IllegalMove.because(cause).into()
    }

    /// As the mover sees it.
    pub fn diagram(&self) -> String {
        self.scene.clone().diagram(Some(self.mover()))
    }

    /// Whether any seat sees something that spectators do not.
    pub(super) fn has_private_view(&self) -> bool {
        self.scene.seat_views.is_some()
    }
}

impl Step for Position {
    fn game(&self) -> GameName {
        self.rules.game.clone()
    }

    fn options(&self) -> &Options {
        &self.so_far.options
    }

    fn action_fields(&self) -> &[&str] {
        &NAMED_ACTION_FIELDS
    }

    fn has_one_view(&self) -> bool {
        false
    }

    fn mover(&self) -> Seat {
        self.scene.current_turn
    }

    fn payoffs(&self) -> Option<Vec<Score>> {
        self.payoffs.clone()
    }

    fn plies(&self) -> usize {
        self.history.len() - 1
    }

    fn moves(&self) -> &str {
        &self.so_far.moves
    }

    fn view(&self, viewer: Viewer) -> View {
        let (scene, is_hidden) = (self.scene.clone(), self.rules.game.is_hidden());
        let (scene, knows_actions, written) = match viewer {
            Viewer::Spectator(shown) => (scene.for_spectators(shown), shown == Shown::Everything, None),
            // In any other game, a person's page draws what spectators get.
            Viewer::Player { seat, is_person, .. } => (
                scene.for_seat(seat, is_person && is_hidden),
                !is_hidden || seat == self.mover(),
                self.written_actions.clone(),
            ),
        };
        let mut position = scene.position(self.plies());
        if knows_actions {
            let names = Arc::clone(&self.actions);
            (position.valid_actions, position.arena.actions) = match written {
                Some(written) => (Actions::Written(written), Some(names)),
                None => (Actions::Names(names), None),
            };
        }
        View::Loaded(position)
    }

    fn record(&self, id: String, players: Seated<String>) -> Record {
        let movers = self.history[..self.plies()].iter().map(|&(seat, _)| Mover { seat, was_forced: false });
        Record {
            options: self.options().clone(),
            moves: self.so_far.moves.clone(),
            movers: movers.collect(),
            score: self.scene.score(),
            payoffs: self.payoffs.clone(),
            scenes: self.history.iter().map(|(_, text)| Arc::clone(text)).collect(),
            ..Record::empty(id, players, self.game())
        }
    }

    fn begin(self: Arc<Self>, seed: Seed) -> Reply {
        let (options, seed) = (Arc::clone(&self.so_far.options), seed.to_string().into());
        if self.rules.game.has_chance() {
            return later(Self::start(Arc::clone(&self.rules), options, seed, StepFlags::default()), |_| {
                None
            });
        }
        let so_far = GameSoFar::new(options, seed, self.so_far.moves.clone());
        Reply::Next(Arc::new(Self { so_far, ..Self::clone(&self) }))
    }

    fn play(&self, action: &Action) -> Reply {
        let name = read_name(action);
        if let Action::Sent(fields) = action
            && self.rules.about.reads_actions
            && !name.as_ref().is_ok_and(|name| self.actions.contains(name))
        {
            return later(self.clone().after_message(fields.to_map()), mistake_in_message);
        }
        match name.and_then(|name| Ok((self.flags_for(&name)?, name))) {
            Ok((flags, name)) => {
                let refusal = flags.unlisted.then(|| self.illegal(&name));
                later(self.after(&name, flags), |failure| {
                    refusal.filter(|_| failure.kind == FailureKind::Refused)
                })
            }
            Err(mistake) => Reply::Refused(mistake),
        }
    }

    fn check_form(&self, action: &Action) -> Result<(), Mistake> {
        if self.rules.about.reads_actions { Ok(()) } else { read_name(action).map(drop) }
    }

    fn forfeit_score(&self, seat: Seat) -> Option<Score> {
        self.forfeit_scores.get(seat as usize).copied()
    }

    fn setup_fields(&self) -> Option<ViewFields> {
        self.setup_fields.clone()
    }

    fn take_back(&self, seat: Option<Seat>, kept: usize) -> Result<Reply, &'static str> {
        if self.rules.game.why_no_openings().is_some() {
            return Err("a game with chance or secrets has no take-backs");
        }
        let is_own = |&ply: &usize| seat.is_none_or(|seat| self.history[ply].0 == seat);
        let ply = (kept..self.plies()).rfind(is_own).ok_or(crate::rules::NO_MOVE_TO_TAKE_BACK)?;
        let mut so_far = self.so_far.clone();
        so_far.moves = so_far.moves.split(' ').take(ply).collect::<Vec<_>>().join(" ");
        let history = self.history[..ply].to_vec();
        Ok(later(Self::ask(Arc::clone(&self.rules), so_far, history, StepFlags::default()), |_| None))
    }

    fn after_opening(&self, moves: &str) -> Result<Arc<dyn Step>> {
        Ok(Arc::new(wait_for(self.clone().with_opening(moves.to_owned()))?))
    }

    fn perft(&self, depth: u32) -> Result<u64> {
        self.count_sequences(depth)
    }

    fn draw_openings(self: Arc<Self>, seed: u64) -> Option<Openings> {
        let game = &self.rules.game;
        (game.why_no_openings().is_none() && !game.is_solo()).then(|| self.random_openings(seed))
    }

    fn rules_plan(&self) -> Option<&RulesPlan> {
        Some(&self.rules.plan)
    }

    fn rules_file(&self) -> Option<(&OsStr, &[u8])> {
        let Source::File { path, code } = &self.rules.source else { return None };
        Some((path.file_name()?, code))
    }

    fn loaded(&self) -> Option<&Self> {
        Some(self)
    }
}

/// `as_mistake` tells a failure that is the player's mistake from one of the rules.
fn later(
    next: impl Future<Output = Result<Position, Failure>> + Send + 'static,
    as_mistake: impl FnOnce(&Failure) -> Option<Mistake> + Send + 'static,
) -> Reply {
    let next = in_background(next);
    Reply::Later(Box::pin(async move {
        match next.await {
            Ok(next) => Reply::Next(Arc::new(next)),
            Err(failure) => {
                as_mistake(&failure).map_or_else(|| Reply::Failed(report(&failure)), Reply::Refused)
            }
        }
    }))
}

/// The mistake in a message that the rules have read.
fn mistake_in_message(failure: &Failure) -> Option<Mistake> {
    match failure.kind {
        FailureKind::Refused => Some(ErrorCode::IllegalMove.because(&failure.message).into()),
        FailureKind::BadMessage => Some(bad(&failure.message).into()),
        _ => None,
    }
}

/// Logs a failure in full for the author, and returns what the players are told.
pub(super) fn report(failure: &Failure) -> String {
    let brief = format!("the rules failed: {}", failure.message);
    error!(details = %failure.details.join("\n"), "{brief}");
    brief
}

fn read_name(action: &Action) -> Result<String, Mistake> {
    let fields = match action {
        Action::Sent(fields) => fields,
        Action::Named(name) => return Ok(name.clone()),
        Action::Chosen(_) => return Err(bad("that is a move of a native game").into()),
    };
    match (fields.get("action").and_then(Value::as_str), fields.get("move")) {
        (Some("move"), Some(Value::String(name))) => Ok(name.clone()),
        (Some("move"), Some(Value::Number(name))) => Ok(name.to_string()),
        (Some("move"), Some(other)) => {
            Err(bad(format!("\"move\" must be a string, not {}", quoted(other))).into())
        }
        (Some("move"), None) => {
            Err(bad(format!("\"move\" is missing; in this game, a move is {MOVE_SHAPE}")).into())
        }
        (Some("pass"), _) => Ok("pass".to_owned()),
        _ => Err(bad(format!("\"action\" is missing or unknown; a move is {MOVE_SHAPE}")).into()),
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rules.game)?;
        if !self.options().is_empty() {
            write!(f, " {}", Value::from(self.options().clone()))?;
        }
        if self.so_far.moves.is_empty() { Ok(()) } else { write!(f, " after {}", self.so_far.moves) }
    }
}
