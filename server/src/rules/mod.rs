//! The seam between the arena and the rules of a game. The referee, the tables and the runner know only [`Step`].

mod fields;
mod mistake;
mod native;
mod native_action;
#[cfg(test)]
pub mod test_game;
mod view;

use std::fmt::Display;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use arena_agents::BuiltIn;
use arena_games::{AnyGame, BySeat, Move, Options, Seat};
use arena_results::record::{GameName, Record};
use futures_util::future::BoxFuture;

pub use self::fields::{Fields, whole_number};
pub use self::mistake::{Mistake, bad, excerpt, quoted};
pub use self::native::native;
pub use self::view::{View, Viewer};

/// A game as it stands after some moves. It never changes: a move gives the next step.
///
/// Each method returns at once. Rules that need time, such as those in another process, return [`Reply::Later`].
pub trait Step: Display + Send + Sync {
    fn game(&self) -> GameName;

    /// In their normal form, with defaults filled in.
    fn options(&self) -> &Options;

    /// The fields of a `move` message.
    fn action_fields(&self) -> &[&str];

    /// Both, or in a solo game only the first.
    fn seats(&self) -> &[Seat];

    /// Whether everybody sees the same. An agent then keeps one id in all its games, and its view exchanges the
    /// players if that id is not its seat. Otherwise its id is its seat.
    fn has_one_view(&self) -> bool;

    fn mover(&self) -> Seat;

    /// Once the game is over: a number for each seat. The higher one wins.
    fn payoffs(&self) -> Option<Vec<f64>>;

    /// How many moves its record has.
    fn plies(&self) -> usize;

    /// The moves that this viewer may know, in text notation.
    fn moves(&self, viewer: Viewer) -> &str;

    /// The position as this viewer may see it, with `current_turn` and the mover's `valid_actions`.
    fn view(&self, viewer: Viewer) -> View;

    /// A record with the moves so far, and no result.
    fn record(&self, id: String, players: BySeat<String>) -> Record;

    /// The first step of a new game that starts here. Any number of games may start from one step.
    fn begin(self: Arc<Self>) -> Reply;

    /// Plays an action for the mover. Once the rules have accepted one, this step is given no other.
    fn play(&self, action: &Action) -> Reply;

    /// Whether an action that came out of turn is well formed, as far as that can be told at once.
    fn check_form(&self, _action: &Action) -> Result<(), Mistake> {
        Ok(())
    }

    // The rest is what a game may offer.

    /// Undoes the last move of this seat, or of either, and all later moves. `None` if there is no such move after
    /// the first `kept` ones.
    fn take_back(&self, _seat: Option<Seat>, _kept: usize) -> Option<Reply> {
        None
    }

    /// The start of a game that begins with these moves. They must leave something to play. Rules that need
    /// time play them in [`Self::begin`].
    fn after_opening(&self, _moves: &str) -> Result<Arc<dyn Step>> {
        bail!("{} has no openings", self.game())
    }

    /// Fair openings without end, the same ones for the same seed. Drawing each may be slow.
    fn draw_openings(self: Arc<Self>, _seed: u64) -> Option<Box<dyn Iterator<Item = Arc<dyn Step>>>> {
        None
    }

    /// The game as the native engines, the solvers and GTP need it.
    fn native(&self) -> Option<&AnyGame> {
        None
    }
}

impl dyn Step + '_ {
    /// A native engine for this game, by its name and settings.
    pub fn built_in(&self, name: &str, seed: u64) -> Result<BuiltIn> {
        let game = self.native().with_context(|| format!("{} has no built-in agents", self.game()))?;
        Ok(BuiltIn::new(game.kind(), name, seed)?)
    }

    /// Whether games that start from the two are the same game, with the same options and opening.
    pub fn starts_like(&self, other: &dyn Step) -> bool {
        self.game() == other.game()
            && self.options() == other.options()
            && self.moves(Viewer::Spectator) == other.moves(Viewer::Spectator)
    }
}

/// What a player wants to play.
#[derive(Debug)]
pub enum Action<'a> {
    /// A client's message, which the rules read.
    Sent(Fields<'a>),
    /// The move of a native engine.
    Chosen(Move),
}

/// What the rules say.
#[cfg_attr(not(test), expect(dead_code, reason = "native rules answer at once, and never fail"))]
pub enum Reply {
    Next(Arc<dyn Step>),
    /// The action is not valid, which is the player's mistake.
    Refused(Mistake),
    /// The rules themselves went wrong, which is no player's mistake.
    Failed(String),
    /// The reply is on its way. The rules must limit how long it takes, since no clock runs meanwhile.
    Later(BoxFuture<'static, Reply>),
}
