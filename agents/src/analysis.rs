//! What each position of a played game was worth, by the game's strongest engine.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use arena_games::{AnyGame, Game, Move, Seat, Visitor};

use crate::engines::{Engine, Value};
use crate::lineup::Lineup;
use crate::{Clock, Effort, Turn};

const SEED: u64 = 0;

/// Where a move seems to lower the result by this much, the better one is searched as it was.
const SUSPECT: f64 = 0.2;

/// Where what followed belies a search by this much, it missed something, and gets so many times the nodes.
const SURPRISE: f64 = 0.5;
const SECOND_LOOK: u64 = 8;

/// What a position is worth to seat 1, and its best move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraisal {
    /// The move that was played, where no other is known to be better. `None` where the game is over.
    pub best: Option<Move>,
    /// The result to expect, from -1 for a sure loss to 1 for a sure win.
    pub result: f64,
    /// In the units of the game's [solver](crate::Solution::score), where the engine has such a figure.
    pub score: Option<f64>,
    /// Whether the result, and the score if there is one, are proven.
    pub exact: bool,
}

/// How to analyse a game. It counts nodes and never time, so it gives the same on every machine.
///
/// ```
/// use arena_agents::games::{AnyGame, Options};
/// use arena_agents::{Analyst, Clock};
///
/// let mut game = AnyGame::new("connect-four".parse()?, &Options::new())?;
/// game.play_text("1212123")?;
/// let positions = Analyst::new(0.01).appraise(&game, &Clock::default(), &Default::default()).unwrap();
/// assert_eq!(game.notation(positions[6].best.unwrap()), "1");
/// assert_eq!([positions[6].result, positions[7].result], [1.0, -1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Analyst {
    effort: f64,
    passes_end: bool,
}

impl Analyst {
    /// Raise it when an engine gets better, so that stored analyses are made again.
    pub const VERSION: u32 = 1;

    /// An effort of 1 is about a tenth of a second for each position.
    pub fn new(effort: f64) -> Self {
        Self { effort, passes_end: true }
    }

    /// For a record from where two passes do not settle a game, as in Go where dead stones are agreed on.
    #[must_use]
    pub fn playing_on(self) -> Self {
        Self { passes_end: false, ..self }
    }

    /// The start, and the position after each written move; `None` where the clock was stopped. Each position that
    /// is done adds 1 to `progress`.
    pub fn appraise(self, game: &AnyGame, clock: &Clock, progress: &AtomicUsize) -> Option<Vec<Appraisal>> {
        game.kind().visit(Appraise { analyst: self, game, first_ply: 0, clock, progress })
    }

    /// Only the position that the game has reached.
    pub fn appraise_last(self, game: &AnyGame, clock: &Clock) -> Option<Appraisal> {
        let (first_ply, progress) = (game.moves().len(), &AtomicUsize::new(0));
        game.kind().visit(Appraise { analyst: self, game, first_ply, clock, progress })?.pop()
    }
}

struct Appraise<'a> {
    analyst: Analyst,
    game: &'a AnyGame,
    first_ply: usize,
    clock: &'a Clock,
    progress: &'a AtomicUsize,
}

impl Visitor for Appraise<'_> {
    type Output = Option<Vec<Appraisal>>;

    fn visit<G: Game>(self) -> Self::Output {
        let Self { analyst: Analyst { effort, passes_end }, game, first_ply, clock, progress } = self;
        let lineup = Lineup::<G>::get();
        let nodes = ((lineup.analysis_nodes as f64 * effort) as u64).max(1);
        Review { engine: (lineup.engine)(SEED), nodes, passes_end, clock }.of(game, first_ply, progress)
    }
}

/// One game's analysis. Each has an engine of its own, so none depends on those before it.
struct Review<'a, G> {
    engine: Box<dyn Engine<G>>,
    nodes: u64,
    passes_end: bool,
    clock: &'a Clock,
}

impl<G: Game> Review<'_, G> {
    /// It goes from the end, since what the engine learns there helps with the positions before.
    fn of(mut self, game: &AnyGame, first_ply: usize, progress: &AtomicUsize) -> Option<Vec<Appraisal>> {
        let mut after = self.search(game, !self.passes_end, self.nodes)?;
        let mut appraisals = vec![after];
        progress.fetch_add(1, Ordering::Relaxed);
        for (ply, &(_, played)) in game.moves().iter().enumerate().skip(first_ply).rev() {
            let (before, as_played) = (game.rewound(ply), Appraisal { best: Some(played), ..after });
            // Rewinding plays on through a forced pass.
            let is_forced = before.moves().len() > ply || before.position::<G>()?.legal_moves().count() == 1;
            after = if is_forced { as_played } else { self.compare(&before, as_played)? };
            appraisals.push(after);
            progress.fetch_add(1, Ordering::Relaxed);
        }
        appraisals.reverse();
        Some(appraisals)
    }

    /// Appraises a position, given the move that was played in it and what that led to.
    fn compare(&mut self, game: &AnyGame, played: Appraisal) -> Option<Appraisal> {
        let (mover, reopens) = (game.turn(), !self.passes_end || game.outcome().is_some());
        let fall = |found: Appraisal| found.of(mover).0 - played.of(mover).0;
        let mut found = self.search(game, reopens, self.nodes)?;
        if !found.exact && (fall(found) <= -SURPRISE || fall(found) >= SURPRISE && found.best == played.best)
        {
            found = self.search(game, reopens, SECOND_LOOK * self.nodes)?;
        }
        // A search that starts a move later sees further, and that alone would make many moves look like mistakes.
        if !found.exact && found.best != played.best && fall(found) >= SUSPECT {
            let mut line = game.clone();
            if line.play(found.best?).is_ok() {
                found = Appraisal { best: found.best, ..self.search(&line, !self.passes_end, self.nodes)? }
                    .as_bound(mover);
            }
        }
        // A move with no score is not known to equal one that has a score.
        let is_as_good = match (played.score, found.score) {
            (None, Some(_)) => fall(found) < 0.0,
            _ => played.of(mover) >= found.of(mover),
        };
        Some(match (is_as_good, found.exact, played.exact) {
            (false, ..) | (true, true, false) => found,
            (true, false, true) => played.as_bound(mover),
            (true, ..) => Appraisal { best: played.best, ..found },
        })
    }

    /// `None` where the clock was stopped.
    fn search(&mut self, game: &AnyGame, reopens: bool, nodes: u64) -> Option<Appraisal> {
        let mut position = game.position::<G>()?.clone();
        if reopens {
            position.reopen();
        }
        let effort = Effort::of_nodes(nodes, self.clock);
        let (best, value) = if position.outcome().is_some() {
            (None, final_value(&position))
        } else {
            let finding = self.engine.search(&Turn { position: &position, game, clock: self.clock }, &effort);
            (Some(finding.best), finding.value)
        };
        let of_seat_1 = |figure: f64| (100.0 * figure * sign(position.turn())).round() / 100.0 + 0.0;
        let (result, score) = (of_seat_1(value.result), value.score.map(of_seat_1));
        (!self.clock.is_time_to_move()).then_some(Appraisal { best, result, score, exact: value.exact })
    }
}

impl Appraisal {
    /// What a seat would have as high as can be: the result, and then the score.
    fn of(self, seat: Seat) -> (f64, f64) {
        (self.result * sign(seat), self.score.unwrap_or(0.0) * sign(seat))
    }

    /// One move's value, taken for the position's. Another move might do better, so of an exact one only a win stays so.
    fn as_bound(self, mover: Seat) -> Self {
        if self.exact { Self { exact: self.of(mover).0 == 1.0, score: None, ..self } } else { self }
    }
}

fn sign(seat: Seat) -> f64 {
    if seat == Seat::One { 1.0 } else { -1.0 }
}

/// What a finished game is worth to the side that would move, with a score where the game's solver gives one.
fn final_value<G: Game>(position: &G) -> Value {
    let solver = Lineup::<G>::get().solver;
    let solution = solver.and_then(|new| new(NonZeroUsize::MIN)(position, &Effort::new(&Clock::default())));
    let winner = position.outcome().and_then(|outcome| outcome.winner());
    let result = winner.map_or(0.0, |winner| sign(winner) * sign(position.turn()));
    Value { result, score: solution.map(|solution| solution.score.into()), exact: true }
}
