//! The referee's game as messages.

use std::borrow::Cow;
use std::time::Instant;

use arena_games::{BySeat, Seat};
use arena_protocol::{GameOver, Reason, TimeLeft};
use arena_results::record::{GameName, figure};

use super::Referee;
use crate::rules::{Step, View, Viewer};

/// The protocol's messages, for a game of any kind.
pub type Message<'a> = arena_protocol::Message<'a, GameName, View>;
pub type State<'a> = arena_protocol::State<'a, GameName, View>;

fn state(step: &dyn Step, viewer: Viewer, turn_id: u64, time: TimeLeft) -> State<'_> {
    let game = step.game();
    State {
        moves: viewer.may_know_moves(&game).then(|| step.moves().into()),
        game,
        options: Cow::Borrowed(step.options()),
        first_player: viewer.id_of(Seat::One),
        turn_id,
        time,
        position: step.view(viewer),
    }
}

/// A game that nobody is playing, for spectators.
pub fn idle_state(step: &dyn Step, is_in_event: bool) -> State<'_> {
    let mut state = state(step, Viewer::of_start(&step.game(), is_in_event), 0, TimeLeft::default());
    state.position.clear_actions();
    state
}

impl Referee {
    pub fn state(&self, viewer: Viewer, now: Instant) -> State<'_> {
        let mut state = state(&*self.step, viewer, self.turn.id, self.time_left(self.step.mover(), now));
        if self.verdict().is_some() {
            state.position.end_with(self.payoffs());
        }
        state
    }

    /// What the player of a solo game gets before `game_over`. SI2's agents would answer it unless the rules have ended
    /// the game, so there is none after a forfeit.
    pub fn last_state(&self, viewer: Viewer, now: Instant) -> Option<State<'_>> {
        self.verdict().filter(|verdict| verdict.reason == Reason::Finished && self.step.game().is_solo())?;
        // It keeps any actions that the rules still write, since those agents think about it too.
        let mut state = state(&*self.step, viewer, self.turn.id, self.time_left(Seat::One, now));
        if let View::Loaded(position) = &mut state.position {
            (position.current_turn, position.arena.payoffs) = (None, self.payoffs());
        }
        Some(state)
    }

    /// `None` while the game goes on. `wins` are the series', by seats. The detail may quote the loser.
    pub fn game_over(&self, viewer: Viewer, wins: BySeat<u32>, has_detail: bool) -> Option<GameOver<View>> {
        let verdict = self.verdict()?;
        let mut position = self.step.view(viewer);
        position.end_with(self.payoffs());
        let winner = verdict.winner.map(|seat| viewer.id_of(seat));
        let detail = verdict.detail.as_deref().filter(|_| has_detail).unwrap_or("no reason given");
        let (game, payoffs) = (self.step.game(), self.payoffs().unwrap_or_default());
        let payoffs = payoffs.iter().map(|payoff| figure(payoff.0)).collect::<Vec<_>>().join(" to ");
        let score = match position.score() {
            _ if game.is_ranked_by_score() => format!(" ({payoffs})"),
            score => score.map(|BySeat(one, two)| format!(" ({one}-{two})")).unwrap_or_default(),
        };
        let message = match (winner, verdict.reason) {
            (None, Reason::Aborted) => format!("Game aborted: {detail}."),
            (None, Reason::Finished) if game.is_solo() => format!("Game over. The score is {payoffs}."),
            (None, Reason::Resign) if game.is_solo() => {
                format!("The player resigned. The score is {payoffs}.")
            }
            (None, _) if game.is_solo() => format!("The player forfeits: {detail}. The score is {payoffs}."),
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
