use std::any::Any;

use crate::set_up::check_shape;
use crate::{Board, Details, Game, Illegal, Move, Outcome, Seat, Snapshot};

/// The part of [`Game`] that works through a pointer.
pub(crate) trait Position: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn Position>;
    fn with_board(&self, board: &Board, turn: Seat, details: &Details) -> Result<Box<dyn Position>, String>;
    fn key(&self) -> u64;
    fn turn(&self) -> Seat;
    fn outcome(&self) -> Option<Outcome>;
    fn must_pass(&self) -> bool;
    fn check(&self, mv: Move) -> Result<(), Illegal>;
    fn play_unchecked(&mut self, mv: Move);
    fn reopen(&mut self);
    fn landing(&self, mv: Move) -> [u8; 2];
    fn notation(&self, mv: Move) -> String;
    fn read_move(&self, text: &str) -> Option<Move>;
    fn snapshot(&self) -> Snapshot;
}

impl Clone for Box<dyn Position> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

impl<G: Game> Position for G {
    fn boxed(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn with_board(&self, board: &Board, turn: Seat, details: &Details) -> Result<Box<dyn Position>, String> {
        check_shape(board, &self.board())?;
        Ok(Box::new(Game::with_board(self, board, turn, details)?))
    }

    fn key(&self) -> u64 {
        Game::key(self)
    }

    fn turn(&self) -> Seat {
        Game::turn(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        Game::outcome(self)
    }

    fn must_pass(&self) -> bool {
        self.legal_moves().next() == Some(Move::PASS)
    }

    fn check(&self, mv: Move) -> Result<(), Illegal> {
        Game::check(self, mv)
    }

    fn play_unchecked(&mut self, mv: Move) {
        Game::play_unchecked(self, mv);
    }

    fn reopen(&mut self) {
        Game::reopen(self);
    }

    fn landing(&self, mv: Move) -> [u8; 2] {
        Game::landing(self, mv)
    }

    fn notation(&self, mv: Move) -> String {
        Game::notation(self, mv)
    }

    fn read_move(&self, text: &str) -> Option<Move> {
        Game::read_move(self, text)
    }

    fn snapshot(&self) -> Snapshot {
        let mut valid_actions: Vec<Move> = self.legal_moves().collect();
        valid_actions.pop_if(|mv| mv.is_pass());
        Snapshot {
            board: self.board(),
            current_turn: Game::turn(self),
            valid_actions,
            last_move: None,
            skipped: None,
            score: self.score(),
            details: self.details(),
        }
    }
}
