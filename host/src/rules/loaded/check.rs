//! Looks for faults in a game's rules, by playing random games.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_agents::Clock;
use arena_games::{BySeat, Seat};
use arena_results::record::{MAX_LOADED_PLIES, winner_by};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::failure::FailureKind;
use super::request::{GameSoFar, StepFlags};
use super::{Failure, LoadedAgent, Position, wait_for};
use crate::rules::{Decision, Step};

const CHECKING: StepFlags = StepFlags { unlisted: false, check: true };

const SPEED_TRIAL: Duration = Duration::from_secs(1);

const NOT_REPEATED: &str = "the same seed and moves give a different position the second time. All chance must come \
    from self.random, and anything that changes must be made in __init__, not in the class or the module";

const NEEDS_LOOKING: &str = "the moves give a different position when they are applied with no other call between them. \
    apply must not depend on anything that valid_actions, payoffs or view has stored";

/// What random play says of rules in which it has found no fault.
#[derive(Default)]
pub struct Figures {
    /// The number of moves in each game.
    pub lengths: Vec<usize>,
    /// The sum over all moves, and the most in one position.
    pub actions: (usize, usize),
    pub wins: BySeat<usize>,
    pub has_moved: BySeat<bool>,
    /// Those of each game, by seat.
    pub payoffs: BySeat<Vec<f64>>,
    /// Whether any seat ever saw something that spectators did not.
    pub has_private_view: bool,
}

/// A game that ends in a failure.
pub struct Finding {
    pub failure: Failure,
    pub moves: String,
    /// The last position that the rules could show.
    pub before: Option<Position>,
}

/// Plays games for as long as `goes_on` says, given how many it has played. It blocks.
pub fn random_games(
    start: &Position,
    seed: &str,
    mut goes_on: impl FnMut(usize) -> bool,
) -> Result<Figures, Box<Finding>> {
    let (mut figures, mut shortest) = (Figures::default(), None::<Box<Finding>>);
    for number in (0..).take_while(|&number| goes_on(number)) {
        let plies = |finding: &Finding| finding.moves.split_whitespace().count();
        let most_plies = shortest.as_deref().map_or(usize::MAX, |finding| plies(finding) - 1);
        match random_game(start, &format!("{seed}.{number}"), most_plies) {
            Ok(game) => figures.add(&game),
            // Nothing is shorter than the start, and a wait or a game without end is too slow to try again.
            Err(finding)
                if finding.failure.kind == FailureKind::Lost
                    || [0, MAX_LOADED_PLIES].contains(&plies(&finding)) =>
            {
                return Err(finding);
            }
            Err(finding) => shortest = Some(finding),
        }
    }
    shortest.map_or(Ok(figures), Err)
}

/// Plays these moves with every check, and returns the position after them. It blocks.
pub fn given_game(start: &Position, seed: &str, moves: &str) -> Result<Position, Box<Finding>> {
    let mut moves = moves.split_whitespace();
    let mut game = play(start, seed, |_| moves.next().map(str::to_owned))?;
    Ok(game.swap_remove(game.len() - 1))
}

/// How many playouts `mcts` makes in a second from the start; `None` if it cannot search this game here.
pub fn playouts_a_second(start: &Position) -> Option<f64> {
    let mut agent = LoadedAgent::new(&start.rules, "mcts:playouts=1000000", 0).ok()?;
    pollster::block_on(start.rules.warm_up(1)).ok()?;
    let began = Instant::now();
    let Decision::Play(_, info) =
        pollster::block_on(agent.choose(start, &Clock::default().limited_to(SPEED_TRIAL)))?
    else {
        return None;
    };
    Some(info.nodes? as f64 / began.elapsed().as_secs_f64())
}

fn random_game(start: &Position, seed: &str, most_plies: usize) -> Result<Vec<Position>, Box<Finding>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(arena_results::ids::hash(seed) as u64);
    play(start, seed, |position| {
        position.actions.choose(&mut rng).filter(|_| position.plies() < most_plies).cloned()
    })
}

/// Returns the game's positions. Only the last keeps its history, so that memory does not grow with the square.
fn play(
    start: &Position,
    seed: &str,
    mut choose: impl FnMut(&Position) -> Option<String>,
) -> Result<Vec<Position>, Box<Finding>> {
    let mut game = vec![begin(start, seed, CHECKING).map_err(|failure| Finding::after(None, "", failure))?];
    while let Some(last) = game.last_mut()
        && let Some(action) = choose(last)
    {
        let (position, name) = (last.clone(), action.clone());
        let next = wait_for(async move { position.after_moves(&name, CHECKING).await });
        let next = next.map_err(|failure| Finding::after(Some(last), &action, failure))?;
        last.history = Vec::new();
        game.push(next);
    }
    repeat(start, seed, &game)?;
    check_forfeit_scores(&game)?;
    Ok(game)
}

/// Plays a game twice more: move by move, and then with all its moves at once, as searches and take-backs do.
fn repeat(start: &Position, seed: &str, game: &[Position]) -> Result<(), Box<Finding>> {
    let Some(end) = game.last() else { return Ok(()) };
    let is_at = |again: &Position, ply: usize| {
        let scene = again.history.last().map(|(_, text)| text.get());
        scene == Some(end.history[ply].1.get())
            && again.actions == game[ply].actions
            && again.payoffs == game[ply].payoffs
    };
    let differs = |cause: &str, at: &Position| at.so_far.explain(Failure::fault(cause), &at.rules);
    let same = |again: Position, ply, cause| {
        if is_at(&again, ply) { Ok(again) } else { Err(differs(cause, &again)) }
    };

    let first = begin(start, seed, StepFlags::default()).and_then(|again| same(again, 0, NOT_REPEATED));
    let mut again = first.map_err(|failure| Finding::after(None, "", failure))?;
    for (action, ply) in end.so_far.moves.split_whitespace().zip(1..) {
        let next = wait_for(again.after(action, StepFlags::default()))
            .and_then(|next| same(next, ply, NOT_REPEATED));
        again = next.map_err(|failure| Finding::after(Some(&again), action, failure))?;
    }

    let so_far = GameSoFar::new(Arc::clone(&end.so_far.options), seed.into(), end.so_far.moves.clone());
    let history = end.history[..end.plies()].to_vec();
    let at_once = wait_for(Position::ask(Arc::clone(&end.rules), so_far, history, StepFlags::default()));
    let at_once = at_once.map_err(|failure| match failure.kind {
        FailureKind::Lost => {
            Failure { message: format!("with all the moves at once, {}", failure.message), ..failure }
        }
        _ => Failure { message: NEEDS_LOOKING.to_owned(), ..failure },
    });
    let at_once = at_once.and_then(|at_once| same(at_once, end.plies(), NEEDS_LOOKING));
    at_once
        .map(drop)
        .map_err(|failure| Box::new(Finding { failure, moves: end.so_far.moves.clone(), before: None }))
}

fn check_forfeit_scores(game: &[Position]) -> Result<(), Box<Finding>> {
    let Some(end @ Position { payoffs: Some(payoffs), .. }) = game.last() else { return Ok(()) };
    for (ply, position) in game.iter().enumerate() {
        let mut scores = Seat::BOTH.into_iter().zip(position.forfeit_scores.iter().zip(payoffs));
        if let Some((seat, (forfeit, payoff))) = scores.find(|(_, (forfeit, payoff))| forfeit > payoff) {
            let cause = format!(
                "quitting pays: after {ply} moves, forfeit_score({seat}) is {forfeit}, but playing on gives {payoff}. \
                 It must be at most the worst that playing on could give"
            );
            let failure = end.so_far.explain(Failure::fault(cause), &end.rules);
            return Err(Box::new(Finding { failure, moves: end.so_far.moves.clone(), before: None }));
        }
    }
    Ok(())
}

fn begin(start: &Position, seed: &str, flags: StepFlags) -> Result<Position, Failure> {
    wait_for(Position::start(Arc::clone(&start.rules), Arc::clone(&start.so_far.options), seed.into(), flags))
}

impl Finding {
    fn after(before: Option<&Position>, action: &str, failure: Failure) -> Box<Self> {
        let earlier = before.map_or("", |position| &position.so_far.moves);
        Box::new(Self {
            failure,
            moves: format!("{earlier} {action}").trim().to_owned(),
            before: before.cloned(),
        })
    }
}

impl Figures {
    fn add(&mut self, game: &[Position]) {
        self.lengths.push(game.len() - 1);
        for count in game.iter().map(|position| position.actions.len()) {
            self.actions = (self.actions.0 + count, self.actions.1.max(count));
        }
        game.iter()
            .filter(|position| position.payoffs.is_none())
            .for_each(|position| self.has_moved[position.mover()] = true);
        self.has_private_view |= game.iter().any(Position::has_private_view);
        let payoffs = game.last().and_then(|end| end.payoffs.as_deref()).unwrap_or_default();
        winner_by(payoffs).into_iter().for_each(|winner| self.wins[winner] += 1);
        Seat::BOTH.into_iter().zip(payoffs).for_each(|(seat, payoff)| self.payoffs[seat].push(payoff.0));
    }
}
