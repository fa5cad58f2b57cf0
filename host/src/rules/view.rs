//! Who looks at a game, and what they see.

use arena_games::{BySeat, Score, Seat, Snapshot};
use arena_protocol::LoadedPosition;
use arena_results::record::{GameName, Shown};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Spectator(Shown),
    /// `id` is the `player_id` under which it knows itself.
    Player {
        seat: Seat,
        id: Seat,
        is_person: bool,
    },
}

impl Viewer {
    /// A spectator of a game that has not ended.
    fn onlooker(game: &GameName) -> Self {
        Self::Spectator(if game.is_hidden() { Shown::Public } else { Shown::Everything })
    }

    /// A spectator of the position at which games start. In a solo event, it may be one of those that are graded.
    pub fn of_start(game: &GameName, is_in_event: bool) -> Self {
        match is_in_event && game.is_solo() {
            true => Self::Spectator(Shown::in_solo_tournament(game)),
            false => Self::onlooker(game),
        }
    }

    pub fn may_know_moves(self, game: &GameName) -> bool {
        match self {
            Self::Spectator(shown) => shown == Shown::Everything,
            Self::Player { .. } => !game.is_hidden(),
        }
    }

    /// Whether it knows each seat under the other's number.
    pub fn is_exchanged(self) -> bool {
        matches!(self, Self::Player { seat, id, .. } if seat != id)
    }

    /// The id under which it knows a seat.
    pub fn id_of(self, seat: Seat) -> Seat {
        if self.is_exchanged() { !seat } else { seat }
    }
}

/// The fields that a position adds to a message.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum View {
    Native(Snapshot),
    Loaded(LoadedPosition),
}

impl View {
    /// For a game in which nobody is to move.
    pub fn clear_actions(&mut self) {
        match self {
            Self::Native(position) => position.valid_actions.clear(),
            Self::Loaded(position) => (position.valid_actions, position.arena.actions) = Default::default(),
        }
    }

    /// For a game that is over. Only a loaded game's position has its payoffs.
    pub fn end_with(&mut self, payoffs: Option<Vec<Score>>) {
        self.clear_actions();
        if let Self::Loaded(position) = self {
            position.arena.payoffs = payoffs;
        }
    }

    pub fn score(&self) -> Option<BySeat<Score>> {
        match self {
            Self::Native(position) => position.score,
            Self::Loaded(position) => position.score(),
        }
    }

    /// SI2's pages show this, and they know only native games.
    pub fn disc_counts(&self) -> BySeat<u32> {
        match self {
            Self::Native(position) => BySeat::from_fn(|seat| position.board.count(seat)),
            Self::Loaded(_) => BySeat(0, 0),
        }
    }
}
