//! Many games of one kind, stepped in one call.

use arena_games::{AnyGame, Game, Move, Outcome, Passing, Seat, Visitor};
use numpy::{PyArray1, PyArray2, PyArray4, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::encoding::{Encoding, PLANES, observe};
use crate::position::Position;
use crate::values::{self, value_error, whole};

/// Of all boards together. It keeps a batch within about a gigabyte.
const MOST_CELLS: usize = 1 << 24;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// The fields of Python's `Step`.
type Arrays<'py> = (
    Bound<'py, PyArray4<i8>>,
    Bound<'py, PyArray2<bool>>,
    Vector<'py, i8>,
    Vector<'py, f32>,
    Vector<'py, bool>,
);

#[pyclass(module = "board_arena_gym._native")]
pub struct Batch {
    games: Box<dyn Games>,
    encoding: Encoding,
    rng: Xoshiro256PlusPlus,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(start: &Position, num_envs: &Bound<PyAny>, seed: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let encoding = Encoding::of(&start.game);
        let count = whole("num_envs", num_envs, 1..=(MOST_CELLS / encoding.cells()) as u64)? as usize;
        if start.game.outcome().is_some() {
            return Err(value_error("the game is over before it begins"));
        }
        let games = start.game.kind().visit(Begin { start: &start.game, count, encoding });
        Ok(Self { games, encoding, rng: Xoshiro256PlusPlus::seed_from_u64(values::seed(seed)?) })
    }

    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        py.detach(|| self.games.reset()).into_arrays(py, &self.encoding)
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray1<i64>) -> PyResult<Arrays<'py>> {
        // A copy, since another thread may change the array once the GIL is released.
        let actions = actions.as_array().to_vec();
        py.detach(|| self.games.step(&actions)).map_err(value_error)?.into_arrays(py, &self.encoding)
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Vector<'py, i64> {
        PyArray1::from_vec(py, py.detach(|| self.games.random_actions(&mut self.rng)))
    }
}

/// What a step shows, game after game.
struct Step {
    observations: Vec<[i8; PLANES]>,
    action_masks: Vec<bool>,
    current_turn: Vec<i8>,
    rewards: Vec<f32>,
    done: Vec<bool>,
}

impl Step {
    fn new(count: usize, encoding: &Encoding) -> Self {
        Self {
            observations: Vec::with_capacity(count * encoding.cells()),
            action_masks: vec![false; count * encoding.actions()],
            current_turn: Vec::with_capacity(count),
            rewards: Vec::with_capacity(count),
            done: Vec::with_capacity(count),
        }
    }

    /// `ending` is the reward of a move that ended a game, after which `table` holds the next.
    fn push<G: Game>(&mut self, table: &Table<G>, ending: Option<f32>, encoding: &Encoding) {
        let Table { position, just_passed } = table;
        let mask = &mut self.action_masks[self.done.len() * encoding.actions()..];
        position.legal_moves().for_each(|mv| mask[encoding.index(mv)] = true);
        observe(&position.board(), position.turn(), *just_passed, &mut self.observations);
        self.current_turn.push(u8::from(position.turn()) as i8);
        self.rewards.push(ending.unwrap_or(0.0));
        self.done.push(ending.is_some());
    }

    fn into_arrays<'py>(self, py: Python<'py>, encoding: &Encoding) -> PyResult<Arrays<'py>> {
        let (count, [height, width, planes]) = (self.done.len(), encoding.shape());
        Ok((
            PyArray1::from_vec(py, self.observations.into_flattened())
                .reshape([count, height, width, planes])?,
            PyArray1::from_vec(py, self.action_masks).reshape([count, encoding.actions()])?,
            PyArray1::from_vec(py, self.current_turn),
            PyArray1::from_vec(py, self.rewards),
            PyArray1::from_vec(py, self.done),
        ))
    }
}

/// One game. Unlike an [`AnyGame`], it keeps no moves.
#[derive(Clone)]
struct Table<G> {
    position: G,
    just_passed: bool,
}

impl<G: Game> Table<G> {
    /// Plays a legal move and the passes that it forces. If that ends the game, it returns the mover's reward.
    fn play(&mut self, mv: Move) -> Option<f32> {
        let mover = self.position.turn();
        let mut next = Some(mv);
        while let Some(mv) = next {
            self.position.play_unchecked(mv);
            self.just_passed = mv.is_pass() && G::ABOUT.passing == Passing::Freely;
            next = self.position.legal_moves().next().filter(|first| first.is_pass());
        }
        self.position.outcome().map(|outcome| reward(outcome, mover))
    }
}

fn reward(outcome: Outcome, seat: Seat) -> f32 {
    outcome.winner().map_or(0.0, |winner| if winner == seat { 1.0 } else { -1.0 })
}

/// [`Tables`] of any game. The type is erased here, once for a batch, so that the loops over it are compiled for it.
trait Games: Send + Sync {
    fn reset(&mut self) -> Step;
    fn step(&mut self, actions: &[i64]) -> Result<Step, String>;
    fn random_actions(&self, rng: &mut Xoshiro256PlusPlus) -> Vec<i64>;
}

struct Tables<G> {
    start: Table<G>,
    tables: Vec<Table<G>>,
    encoding: Encoding,
}

impl<G: Game> Tables<G> {
    fn legal_moves(&self, actions: &[i64]) -> Result<Vec<Move>, String> {
        if actions.len() != self.tables.len() {
            return Err(format!("there are {} games, but {} actions", self.tables.len(), actions.len()));
        }
        let legal = |(nth, (table, &index)): (usize, (&Table<G>, &i64))| {
            let mv = usize::try_from(index).ok().and_then(|index| self.encoding.move_at(index));
            let last = self.encoding.actions() - 1;
            let mv = mv.ok_or_else(|| format!("actions[{nth}] must be from 0 to {last}, not {index}"))?;
            table
                .position
                .check(mv)
                .map(|()| mv)
                .map_err(|reason| format!("actions[{nth}] ({index}) is illegal: {reason}"))
        };
        self.tables.iter().zip(actions).enumerate().map(legal).collect()
    }
}

impl<G: Game> Games for Tables<G> {
    fn reset(&mut self) -> Step {
        self.tables.fill(self.start.clone());
        let mut step = Step::new(self.tables.len(), &self.encoding);
        self.tables.iter().for_each(|table| step.push(table, None, &self.encoding));
        step
    }

    fn step(&mut self, actions: &[i64]) -> Result<Step, String> {
        let moves = self.legal_moves(actions)?;
        let mut step = Step::new(self.tables.len(), &self.encoding);
        for (table, mv) in self.tables.iter_mut().zip(moves) {
            let ending = table.play(mv);
            if ending.is_some() {
                table.clone_from(&self.start);
            }
            step.push(table, ending, &self.encoding);
        }
        Ok(step)
    }

    fn random_actions(&self, rng: &mut Xoshiro256PlusPlus) -> Vec<i64> {
        let random =
            |table: &Table<G>| table.position.random_move(rng).expect("a game that ends begins again");
        self.tables.iter().map(random).map(|mv| self.encoding.index(mv) as i64).collect()
    }
}

struct Begin<'a> {
    start: &'a AnyGame,
    count: usize,
    encoding: Encoding,
}

impl Visitor for Begin<'_> {
    type Output = Box<dyn Games>;

    fn visit<G: Game>(self) -> Box<dyn Games> {
        let position = self.start.position::<G>().expect("a game is of its own kind").clone();
        let start = Table { position, just_passed: Position::just_passed(self.start) };
        Box::new(Tables { tables: vec![start.clone(); self.count], start, encoding: self.encoding })
    }
}
