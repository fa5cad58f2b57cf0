//! What the engines know about each game beyond its rules. A game that is not listed here still gets every
//! engine, with [`Knowledge::GENERAL`].

mod connect_four;
mod go;
mod othello;
mod tic_tac_toe;
mod ultimate;

use std::any::Any;
use std::num::NonZeroUsize;

use arena_games::{Game, Move, Outcome};

use crate::engines::Engine;
use crate::solver::Solve;
use crate::{Agent, Mcts, Rng};

const REGISTRY: &[&dyn Any] = &[
    &othello::KNOWLEDGE,
    &connect_four::KNOWLEDGE,
    &tic_tac_toe::KNOWLEDGE,
    &ultimate::KNOWLEDGE,
    &go::KNOWLEDGE,
];

/// A name, and a function that values a position for its mover, in hundredths of about one piece or point.
type Evaluation<G> = (&'static str, fn(&G) -> i32);

/// The name of an agent that plays only this game, and what makes one.
type Specialist<G> = (&'static str, fn(Rng) -> Box<dyn Agent<G> + Send>);

#[derive(Clone)]
pub(crate) struct Knowledge<G: 'static> {
    /// The first is the default.
    evaluations: &'static [Evaluation<G>],
    /// `minimax`'s, unless set.
    pub depth: u32,
    /// The agents that `level1` to `level8` stand for.
    pub ladder: [&'static str; 8],
    /// Each level's measured Elo above `random`. It never falls, and levels that play alike have one figure.
    pub ladder_elo: [u16; 8],
    /// The levels, counted from 1, that `easy`, `medium` and `hard` stand for.
    pub for_people: [usize; 3],
    /// Makes the strongest engine, from a seed.
    pub engine: fn(u64) -> Box<dyn Engine<G>>,
    /// The nodes that an analysis gives that engine for each position: about a tenth of a second's worth.
    pub analysis_nodes: u64,
    /// Makes an exact solver that uses this many threads.
    pub solver: Option<fn(NonZeroUsize) -> Solve<G>>,
    pub specialists: &'static [Specialist<G>],
    /// The legal moves that are worth a thought, the likeliest first. Empty only when the game is over.
    pub candidates: fn(&G) -> Vec<Move>,
    /// How much a candidate catches the eye, given the move that was just made. It is for games too wide for
    /// `mcts` to try every move.
    pub appeal: Option<fn(&G, Move, Move) -> i32>,
    /// The moves that win on the spot.
    pub winning_moves: fn(&G) -> Vec<Move>,
    /// Whether the mover, who may pass, has nothing more to gain.
    pub should_pass: fn(&G, &mut Rng) -> bool,
    /// Plays quickly to the end, given the move that was just made.
    pub playout: fn(&mut G, Move, &mut Rng),
}

impl<G: Game> Knowledge<G> {
    const GENERAL: Self = Self {
        evaluations: &[("score", |position| (100.0 * lead(position)) as i32)],
        depth: 4,
        ladder: [
            "mcts:playouts=10,random=70",
            "mcts:playouts=10,random=30",
            "mcts:playouts=20",
            "mcts:playouts=100",
            "mcts:playouts=500",
            "mcts:playouts=2000",
            "mcts:playouts=10000",
            "mcts:playouts=50000",
        ],
        // A guess, since it cannot be measured without the game.
        ladder_elo: [220, 440, 660, 880, 1100, 1320, 1540, 1760],
        for_people: [3, 5, 7],
        engine: |seed| Box::new(Mcts::new(Mcts::MOST_PLAYOUTS, seed)),
        analysis_nodes: 10_000,
        solver: None,
        specialists: &[],
        candidates: |position| position.legal_moves().collect(),
        appeal: None,
        winning_moves,
        should_pass: |_, _| false,
        playout: |position, _, rng| {
            while let Some(mv) = position.random_move(rng) {
                position.play_unchecked(mv);
            }
        },
    };

    pub fn get() -> Self {
        REGISTRY.iter().copied().find_map(<dyn Any>::downcast_ref).cloned().unwrap_or(Self::GENERAL)
    }

    /// The game's own, and `none`, which leaves a search with only wins and losses to go by.
    pub fn evaluations(&self) -> impl Iterator<Item = Evaluation<G>> {
        let none: Evaluation<G> = ("none", |_| 0);
        self.evaluations.iter().copied().chain([none])
    }
}

/// Found by trying every move.
fn winning_moves<G: Game>(position: &G) -> Vec<Move> {
    let win = Some(Outcome::Win(position.turn()));
    position.legal_moves().filter(|&mv| position.after(mv).outcome() == win).collect()
}

/// By how many points the mover leads; 0 in a game that counts none.
pub(crate) fn lead<G: Game>(position: &G) -> f64 {
    position.score().map_or(0.0, |score| score[position.turn()].0 - score[!position.turn()].0)
}

/// A guess at how good an unfinished position is for its mover, in hundredths of about one piece or point. It
/// stays within ±1,000,000.
pub fn evaluate<G: Game>(position: &G) -> i32 {
    Knowledge::<G>::get().evaluations[0].1(position)
}

/// The legal moves that are worth a thought, the likeliest first. In most games that is all of them; in Go it
/// leaves out filling one's own eyes, and passing too early. Empty only when the game is over.
pub fn candidate_moves<G: Game>(position: &G) -> Vec<Move> {
    (Knowledge::<G>::get().candidates)(position)
}
