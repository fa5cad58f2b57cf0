//! Other starts of a loaded game: with other options, or after an opening.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Context;
use arena_games::Options;
use arena_protocol::{ErrorCode, Fault};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde_json::Value;

use super::failure::{Failure, FailureKind};
use super::position::report;
use super::request::StepFlags;
use super::{Position, Source, in_background, wait_for};
use crate::rules::{Openings, Step, quoted};

/// A drawn opening is just long enough for there to be this many lines of play.
const LINES: usize = 2000;

/// It is also at most this part of a random game, so that the agents decide the game, and not the opening.
const SHARE_OF_GAME: usize = 3;

/// After this many draws in a row that will not do, the openings count as used up.
const PATIENCE: usize = 20;

/// If none of this many openings is already won, the game is taken to have too few of those to be worth the searches.
const TRIAL_SEARCHES: usize = 20;

/// A visitor's opening keeps the rules busy for each of its moves.
const MAX_VISITORS_PLIES: usize = 1000;

impl Position {
    /// The start that a visitor asks for. What they leave out is as it is here.
    pub async fn as_chosen(&self, chosen: &Options, opening: Option<&str>) -> Result<Self, Fault> {
        let mut options = self.options().clone();
        for (name, value) in chosen {
            options.insert(name.clone(), self.visitors_option(name, value)?);
        }
        if opening.is_some_and(|moves| moves.split_whitespace().nth(MAX_VISITORS_PLIES).is_some()) {
            return Err(ErrorCode::BadOpening
                .because(format!("an opening may have up to {MAX_VISITORS_PLIES} moves")));
        }
        if options == *self.options() && opening.is_none() {
            return Ok(self.clone());
        }
        let _turn = self.rules.visitors.lock().await;
        let (rules, seed) = (Arc::clone(&self.rules), Arc::clone(&self.so_far.seed));
        let opening = opening.unwrap_or_default().to_owned();
        let start = async {
            Self::start(rules, Arc::new(options), seed, StepFlags::default())
                .await?
                .with_opening(opening)
                .await
        };
        in_background(start).await.map_err(|failure| match failure.kind {
            FailureKind::BadOptions => ErrorCode::BadOptions.because(failure.message),
            FailureKind::Refused => {
                ErrorCode::BadOpening.because(format!("in the opening, {}", failure.message))
            }
            _ => ErrorCode::BadOptions.because(report(&failure)),
        })
    }

    /// The value as the rules write it. Any other option could make them use a file, or any amount of memory.
    fn visitors_option(&self, name: &str, value: &Value) -> Result<Value, Fault> {
        let (game, choices) = (&self.rules.game, self.rules.about.choices.get(name));
        let refusal = |cause: String| ErrorCode::BadOptions.because(cause);
        let present = self
            .options()
            .get(name)
            .ok_or_else(|| refusal(format!("{game} has no option {}", quoted(&name.into()))))?;
        let is_same = |own: &&Value| {
            *own == value
                || own.as_f64().is_some_and(|own| Some(own) == value.as_f64())
                || own.as_str().is_some_and(|own| own.parse::<Value>().is_ok_and(|own| own == *value))
        };
        choices.into_iter().flatten().chain([present]).find(is_same).cloned().ok_or_else(|| match choices {
            Some(choices) => {
                refusal(format!("{name} must be one of {}, not {}", Value::from(&choices[..]), quoted(value)))
            }
            None => {
                refusal(format!("{name} is {present} here, and only whoever starts the server can change it"))
            }
        })
    }

    pub(super) async fn with_opening(self, moves: String) -> Result<Self, Failure> {
        if let Some(reason) = self.rules.game.why_no_openings().filter(|_| !moves.trim().is_empty()) {
            return Err(Failure::new(
                FailureKind::Refused,
                format!("no moves can be given, since the game {reason}"),
            ));
        }
        let position = self.after_moves(&moves, StepFlags::default()).await?;
        match position.payoffs {
            Some(_) => Err(Failure::new(FailureKind::Refused, "the game is over after these moves")),
            None => Ok(position),
        }
    }

    /// Plays moves that a user has written.
    pub(super) async fn after_moves(mut self, moves: &str, flags: StepFlags) -> Result<Self, Failure> {
        for (name, number) in moves.split_whitespace().zip(1..) {
            let refusal = |cause: &str| {
                Failure::new(FailureKind::Refused, format!("move {number} is illegal: {cause}"))
            };
            if self.payoffs.is_some() {
                return Err(refusal("the game is over"));
            }
            let unlisted = self.flags_for(name).map_err(|mistake| refusal(&mistake.fault.message))?.unlisted;
            self =
                self.after(name, StepFlags { unlisted, ..flags }).await.map_err(|failure| {
                    match failure.kind {
                        FailureKind::Refused => refusal(&failure.message),
                        _ => failure,
                    }
                })?;
        }
        Ok(self)
    }

    /// The unfinished positions of one random game after another; none if the game has no openings. It blocks.
    pub fn random_positions(&self, count: usize) -> Result<Vec<Self>, Failure> {
        let (mut drawer, mut found) = (Drawer::new(Arc::new(self.clone()), 1), Vec::new());
        while found.len() < count && self.rules.game.why_no_openings().is_none() {
            drawer.random_play(count - found.len(), |position| found.push(position.clone()))?;
        }
        Ok(found)
    }

    /// Openings of random moves, without those that are already won. Each is played once from each seat.
    pub(super) fn random_openings(self: Arc<Self>, seed: u64) -> Openings {
        let mut drawer = Drawer::new(self, seed);
        Box::new(std::iter::repeat_with(move || {
            Ok(Arc::new(drawer.next().context("the rules failed")?) as Arc<dyn Step>)
        }))
    }
}

struct Drawer {
    start: Arc<Position>,
    /// A named generator, so that a seed gives the same openings in every version.
    rng: Xoshiro256PlusPlus,
    /// The length of each opening, once it is known.
    plies: Option<usize>,
    seen: HashSet<String>,
    /// How many openings have been searched, and whether any of them was decided.
    searched: (usize, bool),
}

impl Drawer {
    fn new(start: Arc<Position>, seed: u64) -> Self {
        Self {
            start,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            plies: None,
            seen: HashSet::new(),
            searched: (0, false),
        }
    }

    fn next(&mut self) -> Result<Position, Failure> {
        let plies = self.plies.map_or_else(|| self.find_length(), Ok)?;
        self.plies = Some(plies);
        if let Some(opening) = self.new_opening(plies)? {
            return Ok(opening);
        }
        self.seen.clear();
        Ok(self.new_opening(plies)?.unwrap_or_else(|| Position::clone(&self.start)))
    }

    /// One that has not been drawn before, and that nobody has won yet.
    fn new_opening(&mut self, plies: usize) -> Result<Option<Position>, Failure> {
        for _ in 0..PATIENCE {
            let position = self.random_play(plies, |_| {})?;
            if position.payoffs.is_none()
                && self.seen.insert(position.so_far.moves.clone())
                && !self.is_decided(&position)?
            {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Rules in another language are not searched, so that their openings are the same with and without Python.
    fn is_decided(&mut self, opening: &Position) -> Result<bool, Failure> {
        let (count, has_found) = self.searched;
        if matches!(opening.rules.source, Source::Command(_)) || count >= TRIAL_SEARCHES && !has_found {
            return Ok(false);
        }
        let is_decided = opening.is_decided()?;
        self.searched = (count + 1, has_found || is_decided);
        Ok(is_decided)
    }

    fn find_length(&mut self) -> Result<usize, Failure> {
        const MOST_PLIES: usize = 10;
        const SAMPLES: usize = 3;
        let mut lengths = Vec::new();
        for _ in 0..SAMPLES {
            let (mut lines, mut enough) = (1, 0);
            let count = |position: &Position| {
                if lines < LINES {
                    (lines, enough) = (lines * position.actions.len(), enough + 1);
                }
            };
            let played = self.random_play(SHARE_OF_GAME * MOST_PLIES, count)?.plies();
            lengths.push(enough.min(played / SHARE_OF_GAME));
        }
        Ok(lengths.into_iter().max().unwrap_or(0))
    }

    /// `seen` is shown each position in which a move is played.
    fn random_play(&mut self, plies: usize, mut seen: impl FnMut(&Position)) -> Result<Position, Failure> {
        let mut position = Position::clone(&self.start);
        for _ in 0..plies {
            let Some(action) = position.actions.choose(&mut self.rng) else { break };
            seen(&position);
            position = wait_for(position.after(action, StepFlags::default()))?;
        }
        Ok(position)
    }
}
