//! The referee's game as messages: the one place where the players are exchanged.

use std::borrow::Cow;
use std::time::Instant;

use arena_games::{AnyGame, BySeat, Seat, Snapshot};
use arena_protocol::{GameOver, Reason, State, TimeLeft};

use super::Referee;

/// How a client sees the two seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    BySeats,
    /// For an agent whose id is not its seat.
    Exchanged,
}

impl View {
    pub fn of(id: Seat, seat: Seat) -> Self {
        if id == seat { Self::BySeats } else { Self::Exchanged }
    }

    /// The id under which this view knows a seat.
    pub fn id(self, seat: Seat) -> Seat {
        if self == Self::BySeats { seat } else { !seat }
    }

    fn position(self, game: &AnyGame) -> Snapshot {
        let mut position = game.snapshot();
        if self == Self::Exchanged {
            position.exchange();
        }
        position
    }

    fn state(self, game: &AnyGame, turn_id: u64, time: TimeLeft) -> State<'_> {
        State {
            game: game.kind(),
            options: Cow::Borrowed(game.options()),
            first_player: self.id(Seat::One),
            turn_id,
            moves: Cow::Borrowed(game.moves_text()),
            time,
            position: self.position(game),
        }
    }
}

/// A game that nobody is playing, for spectators.
pub fn idle_state(game: &AnyGame) -> State<'_> {
    let mut state = View::BySeats.state(game, 0, TimeLeft::default());
    state.position.valid_actions.clear();
    state
}

impl Referee {
    pub fn state(&self, view: View, now: Instant) -> State<'_> {
        view.state(&self.game, self.turn_id, self.time_left(self.game.turn(), now))
    }

    /// `None` while the game goes on. `wins` are the series', by seats.
    pub fn game_over(&self, view: View, wins: BySeat<u32>) -> Option<GameOver> {
        let verdict = self.verdict()?;
        let mut position = view.position(&self.game);
        position.valid_actions.clear();
        let winner = verdict.winner.map(|seat| view.id(seat));
        let detail = verdict.detail.as_deref().unwrap_or("no reason given");
        let score = position.score.map(|BySeat(one, two)| format!(" ({one}-{two})")).unwrap_or_default();
        let message = match (winner, verdict.reason) {
            (None, Reason::Aborted) => format!("Game aborted: {detail}."),
            (None, _) => format!("Draw{score}!"),
            (Some(winner), Reason::Finished) => format!("Player {winner} Wins{score}!"),
            (Some(winner), Reason::Resign) => format!("Player {winner} Wins! Player {} resigned.", !winner),
            (Some(winner), _) => format!("Player {winner} Wins! Player {} forfeits: {detail}.", !winner),
        };
        Some(GameOver {
            message,
            winner,
            reason: verdict.reason,
            scores: BySeat::from_fn(|id| wins[view.id(id)]).into(),
            game_id: self.heading.id.clone(),
            position,
        })
    }
}
