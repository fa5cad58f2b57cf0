//! The rules and notation of Board Arena's games, with no I/O.
//!
//! Each game is a module with a type that implements [`Game`]. Engines are generic over that trait;
//! code that learns the game only at run time holds an [`AnyGame`].
//!
//! ```
//! use arena_games::{Game, Move, Seat, othello::Othello};
//!
//! let mut position = Othello::default();
//! assert_eq!(position.legal_moves().count(), 4);
//! position.play(Move::at(5, 4))?;
//! assert_eq!(position.turn(), Seat::Two);
//! assert_eq!(position.discs(Seat::One).count_ones(), 4);
//! # Ok::<(), arena_games::Illegal>(())
//! ```

pub mod connect_four;
pub mod go;
pub mod othello;
pub mod tic_tac_toe;
pub mod ultimate;

mod any_game;
mod bits;
mod board;
mod diagram;
mod erased;
mod game;
mod moves;
mod options;
mod perft;
mod registry;
mod seat;
mod set_up;
mod snapshot;

pub use any_game::{AnyGame, MoveError};
pub use board::{Board, Cell};
pub use diagram::MARKS;
pub use game::{About, Game, Illegal, NoOptions, Outcome, Passing};
pub use moves::Move;
pub use options::{Options, OptionsError};
pub use perft::perft;
/// The version whose generators [`Game::random_move`] takes.
pub use rand;
pub use registry::{GameKind, UnknownGame, Visitor};
pub use seat::{BySeat, Seat};
pub use set_up::SetUpError;
pub use snapshot::{Detail, Details, Score, Snapshot};
