//! The seam between the arena and the rules of a game. The referee, the tables and the runner know only [`Step`].

mod built_in;
mod fields;
pub mod loaded;
mod mistake;
mod naming;
mod native;
mod native_action;
#[cfg(test)]
pub mod test_game;
mod view;

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use anyhow::{Context, Result, bail};
use arena_agents::Clock;
use arena_games::{AnyGame, Move, Options, Score, Seat};
use arena_protocol::{Seated, ViewFields};
use arena_results::analysis::{self, Analysis};
use arena_results::event::RulesPlan;
use arena_results::record::{GameName, Record};
use futures_util::future::BoxFuture;

pub use self::built_in::{BuiltInAgent, Decision};
pub use self::fields::{Fields, whole_number};
pub use self::mistake::{Mistake, bad, excerpt, quoted};
pub use self::naming::{BadChoice, native_kind, start_of, start_of_event};
pub use self::native::native;
pub use self::view::{View, Viewer};

const NO_MOVE_TO_TAKE_BACK: &str = "you have no move to take back";

/// The starts of one pair of games after another, without end.
pub type Openings = Box<dyn Iterator<Item = Result<Arc<dyn Step>>>>;

/// A game as it stands after some moves. It never changes: a move gives the next step.
///
/// Each method that the referee uses returns at once. Rules that need time, such as those in another process, return [`Reply::Later`].
pub trait Step: Display + Send + Sync {
    fn game(&self) -> GameName;

    /// In their normal form, with defaults filled in.
    fn options(&self) -> &Options;

    /// The fields of a `move` message.
    fn action_fields(&self) -> &[&str];

    /// Whether everybody sees the same. An agent then keeps one id in all its games, and its view exchanges the
    /// players if that id is not its seat. Otherwise its id is its seat.
    fn has_one_view(&self) -> bool;

    fn mover(&self) -> Seat;

    /// Once the game is over: a number for each seat. The higher one wins.
    fn payoffs(&self) -> Option<Vec<Score>>;

    /// How many moves its record has.
    fn plies(&self) -> usize;

    /// In text notation. Not every viewer may know them.
    fn moves(&self) -> &str;

    /// The position as this viewer may see it, with `current_turn` and the mover's `valid_actions`.
    fn view(&self, viewer: Viewer) -> View;

    /// A record with the moves so far, and no result.
    fn record(&self, id: String, players: Seated<String>) -> Record;

    /// Adds what is stored only once the game is over.
    fn finish_record(&self, record: Record, seed: Seed, payoffs: Option<Vec<Score>>) -> Record {
        Record { seed: Some(seed.to_string()), payoffs, ..record }
    }

    /// The first step of a new game that starts here. Any number of games may start from one step.
    fn begin(self: Arc<Self>, seed: Seed) -> Reply;

    /// Plays an action for the mover. Once the rules have accepted one, this step is given no other.
    fn play(&self, action: &Action) -> Reply;

    /// Whether an action that came out of turn is well formed, as far as that can be told at once.
    fn check_form(&self, _action: &Action) -> Result<(), Mistake> {
        Ok(())
    }

    // The rest is what a game may offer.

    /// In a game that is ranked by score: the payoff of a seat that forfeits now.
    fn forfeit_score(&self, _seat: Seat) -> Option<Score> {
        None
    }

    /// What a game that starts here adds to `setup`.
    fn setup_fields(&self) -> Option<ViewFields> {
        None
    }

    /// Undoes the last move of this seat, or of either, and all later moves, but none of the first `kept`
    /// ones. An error says why it cannot.
    fn take_back(&self, _seat: Option<Seat>, _kept: usize) -> Result<Reply, &'static str> {
        Err("this game has no take-backs")
    }

    /// The start of a game that begins with these moves. They must leave something to play. It may block.
    fn after_opening(&self, _moves: &str) -> Result<Arc<dyn Step>> {
        bail!("{} has no openings", self.game())
    }

    /// The same for moves that may end the game, where the rules allow that.
    fn after_moves(&self, moves: &str) -> Result<Arc<dyn Step>> {
        self.after_opening(moves)
    }

    /// How many sequences of this many moves there are from here. It blocks.
    fn perft(&self, _depth: u32) -> Result<u64> {
        bail!("{} has no perft", self.game())
    }

    /// Fair openings without end, the same ones for the same seed. Drawing each may be slow.
    fn draw_openings(self: Arc<Self>, _seed: u64) -> Option<Openings> {
        None
    }

    /// How to load its rules again.
    fn rules_plan(&self) -> Option<&RulesPlan> {
        None
    }

    /// The name and the content of its Python file, if the user has named one.
    fn rules_file(&self) -> Option<(&OsStr, &[u8])> {
        None
    }

    /// The game as the native engines, the solvers and GTP need it.
    fn native(&self) -> Option<&AnyGame> {
        None
    }

    /// The game as the searches of a loaded game need it.
    fn loaded(&self) -> Option<&loaded::Position> {
        None
    }
}

impl dyn Step + '_ {
    /// Whether games that start from the two are the same game, with the same options and opening.
    pub fn starts_like(&self, other: &dyn Step) -> bool {
        self.game() == other.game() && self.options() == other.options() && self.moves() == other.moves()
    }
}

/// Analyses a stored game, which needs its `rules` unless it is native. `None` where the clock was stopped. Each
/// position that is done adds 1 to `progress`. It blocks.
pub fn analyze(
    record: &Record,
    rules: Option<&Arc<loaded::Rules>>,
    effort: f64,
    clock: &Clock,
    progress: &Arc<AtomicUsize>,
) -> Result<Option<Analysis>> {
    match rules {
        Some(rules) => rules.analyze(record, effort, clock, progress),
        None => Analysis::of(record, effort, clock, progress),
    }
}

/// Searches the position after a move, or else the position itself. It blocks, until the clock is stopped at most.
pub fn appraise(
    position: &dyn Step,
    mv: Option<&str>,
    effort: f64,
    clock: &Clock,
) -> Result<analysis::Position> {
    let found = match (position.native().cloned(), position.loaded()) {
        (Some(mut game), _) => {
            game.play_text(mv.unwrap_or_default())?;
            analysis::Position::of(&game, effort, clock)
        }
        (_, Some(position)) => position.appraise(mv, effort, clock)?,
        (None, None) => bail!("{} has no analysis", position.game()),
    };
    found.context("interrupted")
}

/// Decides a game's chance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seed {
    /// For what is drawn before the first move. The two games of a pair share it.
    pub setup: u64,
    pub moves: u64,
}

impl Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}-{:016x}", self.setup, self.moves)
    }
}

/// What a player wants to play.
#[derive(Debug)]
pub enum Action<'a> {
    /// A client's message, which the rules read.
    Sent(Fields<'a>),
    /// The move of a native engine.
    Chosen(Move),
    /// That of a built-in agent in a loaded game.
    Named(String),
}

/// What the rules say.
pub enum Reply {
    Next(Arc<dyn Step>),
    /// The action is not valid, which is the player's mistake.
    Refused(Mistake),
    /// The rules themselves went wrong, which is no player's mistake.
    Failed(String),
    /// The reply is on its way. The rules must limit how long it takes, since no clock runs meanwhile.
    Later(BoxFuture<'static, Reply>),
}
