//! The referee's game as messages.

use std::borrow::Cow;
use std::time::Instant;

use arena_games::{BySeat, Seat};
use arena_protocol::{GameOver, Reason, TimeLeft};
use arena_results::record::GameName;

use super::Referee;
use crate::rules::{Step, View, Viewer};

/// The protocol's messages, for a game of any kind.
pub type Message<'a> = arena_protocol::Message<'a, GameName, View>;
pub type State<'a> = arena_protocol::State<'a, GameName, View>;

fn state(step: &dyn Step, viewer: Viewer, turn_id: u64, time: TimeLeft) -> State<'_> {
    State {
        game: step.game(),
        options: Cow::Borrowed(step.options()),
        first_player: viewer.id_of(Seat::One),
        turn_id,
        moves: Cow::Borrowed(step.moves(viewer)),
        time,
        position: step.view(viewer),
    }
}

/// A game that nobody is playing, for spectators.
pub fn idle_state(step: &dyn Step) -> State<'_> {
    let mut state = state(step, Viewer::Spectator, 0, TimeLeft::default());
    state.position.clear_actions();
    state
}

impl Referee {
    pub fn state(&self, viewer: Viewer, now: Instant) -> State<'_> {
        state(&*self.step, viewer, self.turn.id, self.time_left(self.step.mover(), now))
    }

    /// `None` while the game goes on. `wins` are the series', by seats.
    pub fn game_over(&self, viewer: Viewer, wins: BySeat<u32>) -> Option<GameOver<View>> {
        let verdict = self.verdict()?;
        let mut position = self.step.view(viewer);
        position.clear_actions();
        let winner = verdict.winner.map(|seat| viewer.id_of(seat));
        let detail = verdict.detail.as_deref().unwrap_or("no reason given");
        let score = position.score().map(|BySeat(one, two)| format!(" ({one}-{two})")).unwrap_or_default();
        let message = match (winner, verdict.reason) {
            (None, Reason::Aborted) => format!("Game aborted: {detail}."),
            (None, _) if self.step.seats().len() == 1 => "Game over.".to_owned(),
            (None, _) => format!("Draw{score}!"),
            (Some(winner), Reason::Finished) => format!("Player {winner} Wins{score}!"),
            (Some(winner), Reason::Resign) => format!("Player {winner} Wins! Player {} resigned.", !winner),
            (Some(winner), _) => format!("Player {winner} Wins! Player {} forfeits: {detail}.", !winner),
        };
        Some(GameOver {
            message,
            winner,
            reason: verdict.reason,
            scores: BySeat::from_fn(|id| wins[viewer.id_of(id)]).into(),
            game_id: self.heading.id.clone(),
            position,
        })
    }
}
