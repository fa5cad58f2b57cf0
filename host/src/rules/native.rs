//! The games whose rules are compiled in. They answer at once, and offer everything.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, ensure};
use arena_games::{AnyGame, Game, Options, Score, Seat, Visitor, perft};
use arena_protocol::Seated;
use arena_results::record::{GameName, Record};

use super::native_action::{illegal, read_move};
use super::{Action, Mistake, NO_MOVE_TO_TAKE_BACK, Openings, Reply, Seed, Step, View, Viewer};

struct Native(AnyGame);

pub fn native(game: AnyGame) -> Arc<dyn Step> {
    Arc::new(Native(game))
}

impl Step for Native {
    fn game(&self) -> GameName {
        self.0.kind().into()
    }

    fn options(&self) -> &Options {
        self.0.options()
    }

    fn action_fields(&self) -> &[&str] {
        self.0.kind().about().action_fields
    }

    fn has_one_view(&self) -> bool {
        true
    }

    fn mover(&self) -> Seat {
        self.0.turn()
    }

    fn payoffs(&self) -> Option<Vec<Score>> {
        let winner = self.0.outcome()?.winner();
        Some(Seat::BOTH.map(|seat| Score(f64::from(winner == Some(seat)))).into())
    }

    fn plies(&self) -> usize {
        self.0.moves().len()
    }

    fn moves(&self) -> &str {
        self.0.moves_text()
    }

    fn view(&self, viewer: Viewer) -> View {
        let mut position = self.0.snapshot();
        if viewer.is_exchanged() {
            position.exchange();
        }
        View::Native(position)
    }

    fn record(&self, id: String, players: Seated<String>) -> Record {
        Record::new(id, players, &self.0)
    }

    /// The moves alone give the game and its result.
    fn finish_record(&self, record: Record, _: Seed, _: Option<Vec<Score>>) -> Record {
        record
    }

    fn begin(self: Arc<Self>, _: Seed) -> Reply {
        Reply::Next(self)
    }

    fn play(&self, action: &Action) -> Reply {
        let play = |mv| self.0.after(mv).map_err(|reason| illegal(&self.0, mv, reason));
        read_move(action, self.0.kind())
            .and_then(play)
            .map_or_else(Reply::Refused, |next| Reply::Next(native(next)))
    }

    fn check_form(&self, action: &Action) -> Result<(), Mistake> {
        read_move(action, self.0.kind()).map(drop)
    }

    fn take_back(&self, seat: Option<Seat>, kept: usize) -> Result<Reply, &'static str> {
        let moves = self.0.moves();
        let mut own_plies =
            (kept..moves.len()).rev().filter(|&ply| seat.is_none_or(|seat| moves[ply].0 == seat));
        // Rewinding to just before a forced pass would only play it again.
        let ply = own_plies.find(|&ply| !self.0.was_forced(ply)).ok_or(NO_MOVE_TO_TAKE_BACK)?;
        Ok(Reply::Next(native(self.0.rewound(ply))))
    }

    fn after_opening(&self, moves: &str) -> Result<Arc<dyn Step>> {
        let next = self.after_moves(moves)?;
        ensure!(next.payoffs().is_none(), "the game is over after these moves");
        Ok(next)
    }

    fn after_moves(&self, moves: &str) -> Result<Arc<dyn Step>> {
        let mut game = self.0.clone();
        game.play_text(moves)?;
        Ok(native(game))
    }

    fn perft(&self, depth: u32) -> Result<u64> {
        Ok(self.0.kind().visit(Count(&self.0, depth)))
    }

    fn draw_openings(self: Arc<Self>, seed: u64) -> Option<Openings> {
        Some(Box::new(arena_agents::openings(&self.0, seed).map(native).map(Ok)))
    }

    fn native(&self) -> Option<&AnyGame> {
        Some(&self.0)
    }
}

impl fmt::Display for Native {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

struct Count<'a>(&'a AnyGame, u32);

impl Visitor for Count<'_> {
    type Output = u64;

    fn visit<G: Game>(self) -> u64 {
        self.0.position::<G>().map_or(0, |position| perft(position, self.1))
    }
}
