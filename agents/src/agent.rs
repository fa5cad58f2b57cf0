use std::collections::BTreeMap;

use arena_games::{AnyGame, Game, Move, Visitor};
use arena_protocol::LoadedPosition;
use serde::Serialize;

use crate::Clock;

/// An agent for one game.
pub trait Agent<G: Game> {
    /// Called on each of the agent's turns, in which there is always a legal move.
    fn choose(&mut self, turn: &Turn<G>) -> Choice;
}

/// An agent for whichever game it is asked to play.
pub trait Generalist {
    /// Called on each of the agent's turns, in which there is always a legal move.
    fn choose<G: Game>(&mut self, turn: &Turn<G>) -> Choice;

    /// The same in a loaded game, whose rules the agent does not have. `None` if it cannot play such games.
    #[doc(hidden)]
    fn choose_named(&mut self, _turn: &NamedTurn) -> Option<NamedChoice> {
        None
    }
}

/// A turn in a loaded game.
pub struct NamedTurn<'a> {
    pub position: &'a LoadedPosition,
    pub moves: &'a str,
    pub clock: &'a Clock,
}

pub enum NamedChoice {
    Play(String),
    Resign,
    Leave,
}

/// What an agent is given in order to move.
#[non_exhaustive]
pub struct Turn<'a, G> {
    /// It goes by seats, so the agent is `position.turn()`.
    pub position: &'a G,
    /// The same game with its history.
    pub game: &'a AnyGame,
    pub clock: &'a Clock,
}

impl<'a, G: Game> Turn<'a, G> {
    /// `None` where the game is not a `G`, or is over.
    pub fn new(game: &'a AnyGame, clock: &'a Clock) -> Option<Self> {
        let position = game.position::<G>().filter(|position| position.outcome().is_none())?;
        Some(Self { position, game, clock })
    }
}

/// An agent's answer. A [`Move`] converts into one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Choice {
    Play(Move, Info),
    Resign,
    /// Resign, and play no more.
    Leave,
}

impl From<Move> for Choice {
    fn from(mv: Move) -> Self {
        Self::Play(mv, Info::default())
    }
}

/// What an agent was thinking, which is stored with its move and shown in the viewer. Its fields are final:
/// other keys go in `more`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Info {
    /// How good the position is for the mover; 0 is even.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eval: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// A value for each move considered, by its [notation](Game::notation).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, f64>,
    /// Anything else worth storing.
    #[serde(flatten)]
    pub more: serde_json::Map<String, serde_json::Value>,
}

impl Info {
    /// The JSON object that goes with a move; `None` where there is nothing to say. One that the referee would refuse,
    /// and the move with it, gives way to a note.
    #[doc(hidden)]
    pub fn to_json(&self) -> Option<serde_json::Map<String, serde_json::Value>> {
        let info = serde_json::to_value(self).ok().filter(|_| *self != Self::default())?;
        match arena_protocol::read_info(&info) {
            Ok(_) => serde_json::from_value(info).ok(),
            Err(fault) => {
                Self { note: Some(format!("The report was not sent: {}", fault.message)), ..Self::default() }
                    .to_json()
            }
        }
    }
}

/// Asks a generalist for its move in a game of any kind; `None` where the game is over.
pub(crate) fn ask(agent: &mut impl Generalist, game: &AnyGame, clock: &Clock) -> Option<Choice> {
    struct Ask<'a, A>(&'a mut A, &'a AnyGame, &'a Clock);

    impl<A: Generalist> Visitor for Ask<'_, A> {
        type Output = Option<Choice>;

        fn visit<G: Game>(self) -> Option<Choice> {
            Some(self.0.choose(&Turn::<G>::new(self.1, self.2)?))
        }
    }

    game.kind().visit(Ask(agent, game, clock))
}
