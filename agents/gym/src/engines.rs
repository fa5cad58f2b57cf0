//! The built-in agents, the solvers and the openings of matches.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arena_agents::{Choice, Clock, Effort, Info, Solver};
use arena_games::{AnyGame, GameKind, Move};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;

use crate::action::Action;
use crate::interrupt;
use crate::position::Position;
use crate::values::{self, value_error, whole};

const MOST_THREADS: u64 = 256;

/// Solvers that are not at work, each with its game and threads. Their tables are slow to make and worth keeping.
static IDLE_SOLVERS: Mutex<Vec<((GameKind, NonZeroUsize), Solver)>> = Mutex::new(Vec::new());

/// A built-in agent, named as for `arena match`: `"random"`, `"hard"`, `"minimax:depth=3"`, `"max"`.
///
/// The same seed gives the same moves, unless time cuts a search short.
#[pyclass(frozen, module = "board_arena_gym")]
pub struct BuiltIn {
    game: GameKind,
    name: String,
    chooser: Mutex<arena_agents::BuiltIn>,
    /// A second agent, since a random move has no value, and since `evaluate` must not change a seed's moves.
    evaluator: Mutex<Option<arena_agents::BuiltIn>>,
    seed: u64,
}

impl BuiltIn {
    fn think(
        &self,
        py: Python,
        agent: &mut arena_agents::BuiltIn,
        position: &Position,
        seconds: Option<f64>,
    ) -> PyResult<(Move, Info)> {
        let (game, clock) = (&position.game, clock(seconds)?);
        if game.kind() != self.game {
            return Err(value_error(format!("this agent plays {}, not {}", self.game, game.kind())));
        } else if game.outcome().is_some() {
            return Err(value_error("the game is over"));
        }
        match interrupt::run(py, &clock, || agent.choose(game, &clock))? {
            Some(Choice::Play(mv, info)) => Ok((mv, info)),
            _ => Err(PyRuntimeError::new_err(format!("{} chose no move in {game}", self.name))),
        }
    }
}

fn idle<T>(agent: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    agent.try_lock().map_err(|_| {
        PyRuntimeError::new_err(
            "this agent is already choosing a move: give each thread a BuiltIn of its own",
        )
    })
}

#[pymethods]
impl BuiltIn {
    #[new]
    #[pyo3(signature = (game, name, *, seed=None))]
    fn new(py: Python, game: &str, name: &str, seed: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let (game, seed) = (game.parse().map_err(value_error)?, values::seed(seed)?);
        let agent = py.detach(|| arena_agents::BuiltIn::new(game, name, seed)).map_err(value_error)?;
        Ok(Self {
            game,
            name: name.to_owned(),
            chooser: Mutex::new(agent),
            evaluator: Mutex::default(),
            seed,
        })
    }

    /// The agent's action. With `seconds`, it is the best that was found in that time.
    #[pyo3(signature = (position, *, seconds=None))]
    fn choose(&self, py: Python, position: &Position, seconds: Option<f64>) -> PyResult<Action> {
        self.think(py, &mut *idle(&self.chooser)?, position, seconds).map(|(mv, _)| Action(mv))
    }

    /// What the agent's search says that the position is worth to the mover: the `eval` that it would report.
    #[pyo3(signature = (position, *, seconds=None))]
    fn evaluate(&self, py: Python, position: &Position, seconds: Option<f64>) -> PyResult<f64> {
        let evaluator = &mut *idle(&self.evaluator)?;
        let agent = match evaluator {
            Some(agent) => agent,
            None => {
                let agent = py.detach(|| arena_agents::BuiltIn::careful(self.game, &self.name, self.seed));
                evaluator.insert(agent.map_err(value_error)?)
            }
        };
        self.think(py, agent, position, seconds)?.1.eval.ok_or_else(|| {
            value_error(format!(
                "{} gave no value: use greedy, minimax, mcts or max, with enough time",
                self.name
            ))
        })
    }

    fn __repr__(&self) -> String {
        format!("BuiltIn({:?}, {:?})", self.game.name(), self.name)
    }
}

/// The mover's score, a best action and the number of positions searched.
#[pyfunction]
pub fn solve(
    py: Python,
    position: &Position,
    threads: &Bound<PyAny>,
    seconds: Option<f64>,
) -> PyResult<(i32, Option<Action>, u64)> {
    let (game, clock) = (&position.game, clock(seconds)?);
    let threads = NonZeroUsize::try_from(whole("threads", threads, 1..=MOST_THREADS)? as usize)?;
    let wanted = (game.kind(), threads);
    let idle = lock(&IDLE_SOLVERS).extract_if(.., |(made_for, _)| *made_for == wanted).next();
    let solver = idle.map(|(_, solver)| solver).or_else(|| py.detach(|| Solver::new(game.kind(), threads)));
    let mut solver = solver.ok_or_else(|| value_error(format!("{} is too large to solve", game.kind())))?;

    let effort = Effort::new(&clock);
    let solution = interrupt::run(py, &clock, || solver.solve(game, &effort));
    let mut idle = lock(&IDLE_SOLVERS);
    // One for each game is enough to keep, and bounds the memory.
    idle.retain(|((kind, _), _)| *kind != game.kind());
    idle.push((wanted, solver));
    drop(idle);

    let solution =
        solution?.ok_or_else(|| PyTimeoutError::new_err("the position was not solved in the time given"))?;
    Ok((solution.score, solution.best.map(Action), effort.nodes()))
}

/// The endless run of balanced openings that `arena match` plays.
#[pyclass(frozen, module = "board_arena_gym._native")]
pub struct Openings {
    start: Py<Position>,
    openings: Mutex<Box<dyn Iterator<Item = AnyGame> + Send>>,
}

#[pymethods]
impl Openings {
    #[new]
    fn new(py: Python, start: Py<Position>, seed: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let (game, seed) = (&start.get().game, values::seed(seed)?);
        let openings = py.detach(|| arena_agents::openings(game, seed));
        Ok(Self { start, openings: Mutex::new(Box::new(openings)) })
    }

    fn __next__(&self, py: Python) -> Option<Position> {
        py.detach(|| lock(&self.openings).next()).map(|game| self.start.get().with(game))
    }
}

fn clock(seconds: Option<f64>) -> PyResult<Clock> {
    match seconds {
        None => Ok(Clock::default()),
        Some(seconds) if seconds > 0.0 => {
            Ok(Clock::default().limited_to(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))
        }
        Some(seconds) => Err(value_error(format!("seconds must be above 0, not {seconds}"))),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
