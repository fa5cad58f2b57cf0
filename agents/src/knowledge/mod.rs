//! What the engines know about each game beyond its rules. A game that is not listed here gets
//! [`Knowledge::GENERAL`].

mod connect_four;
mod go;
mod othello;
mod tic_tac_toe;
mod ultimate;

use std::any::Any;

use arena_games::{Game, Move, Outcome};

pub(crate) use self::connect_four::ODD_ROWS;
use crate::Rng;

const REGISTRY: &[&dyn Any] = &[
    &othello::KNOWLEDGE,
    &connect_four::KNOWLEDGE,
    &tic_tac_toe::KNOWLEDGE,
    &ultimate::KNOWLEDGE,
    &go::KNOWLEDGE,
];

/// A name, and a function that values a position for its mover, in hundredths of about one piece or point.
type Evaluation<G> = (&'static str, fn(&G) -> i32);

#[derive(Clone)]
pub(crate) struct Knowledge<G: 'static> {
    /// The first is the default.
    evaluations: &'static [Evaluation<G>],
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
