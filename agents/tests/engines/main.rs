//! The built-in agents, as their users meet them: by name, with a seed.

mod analysis;
mod clock;
mod go;
mod ladder;
mod names;
mod solvers;
mod strength;
mod tactics;

use arena_agents::games::{AnyGame, GameKind, Move, Options, Seat};
use arena_agents::{BuiltIn, Choice, Clock, Info};

/// Every agent that looks ahead.
const SEARCHERS: [&str; 5] = ["hard", "minimax:depth=1,eval=none", "minimax", "mcts", "max:nodes=2000"];

/// The start of a game, with Go on a small board.
fn small(kind: GameKind) -> AnyGame {
    let size = (kind.name() == "go").then(|| ("size".into(), 5.into()));
    AnyGame::new(kind, &Options::from_iter(size)).unwrap()
}

fn played(game: &str, moves: &str) -> AnyGame {
    let mut game = AnyGame::new(game.parse().unwrap(), &Options::new()).unwrap();
    game.play_text(moves).unwrap();
    game
}

fn after(game: &AnyGame, mv: Move) -> AnyGame {
    let mut next = game.clone();
    next.play(mv).unwrap();
    next
}

fn agent(game: &AnyGame, name: &str, seed: u64) -> BuiltIn {
    BuiltIn::new(game.kind(), name, seed).unwrap()
}

/// The agent's move, which must be legal.
fn think(agent: &mut BuiltIn, game: &AnyGame, clock: &Clock) -> (Move, Info) {
    let Some(Choice::Play(mv, info)) = agent.choose(game, clock) else { panic!("no move in {game}") };
    assert_eq!(game.check(mv), Ok(()), "{mv:?} in {game}");
    (mv, info)
}

fn choice(game: &AnyGame, name: &str, seed: u64) -> Move {
    think(&mut agent(game, name, seed), game, &Clock::default()).0
}

fn choice_text(game: &AnyGame, name: &str, seed: u64) -> String {
    game.notation(choice(game, name, seed))
}

/// Plays to the end, with the first name in seat 1.
fn play_out(start: &AnyGame, names: [&str; 2], seed: u64) -> AnyGame {
    let mut agents = [0, 1].map(|nth| agent(start, names[nth], 2 * seed + nth as u64));
    let mut game = start.clone();
    while game.outcome().is_none() {
        let mover = &mut agents[usize::from(game.turn() == Seat::Two)];
        game.play(think(mover, &game, &Clock::default()).0).unwrap();
    }
    game
}

fn winner(game: &AnyGame) -> Option<Seat> {
    game.outcome()?.winner()
}
