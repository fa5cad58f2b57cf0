use std::any::Any;

use crate::set_up::check_shape;
use crate::{Board, BySeat, Details, Game, Illegal, Move, Outcome, Score, Seat, Snapshot};

/// The part of [`Game`] that works through a pointer.
pub(crate) trait Position: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn Position>;
    fn with_board(&self, board: &Board, turn: Seat, details: &Details) -> Result<Box<dyn Position>, String>;
    fn key(&self) -> u64;
    fn turn(&self) -> Seat;
    fn outcome(&self) -> Option<Outcome>;
    fn board(&self) -> Board;
    fn score(&self) -> Option<BySeat<Score>>;
    fn placements(&self) -> Vec<Move>;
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
        check_shape(board, &Game::board(self))?;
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

    fn board(&self) -> Board {
        Game::board(self)
    }

    fn score(&self) -> Option<BySeat<Score>> {
        Game::score(self)
    }

    fn placements(&self) -> Vec<Move> {
        let mut moves: Vec<Move> = self.legal_moves().collect();
        moves.pop_if(|mv| mv.is_pass());
        moves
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
        Snapshot {
            board: Game::board(self),
            current_turn: Game::turn(self),
            valid_actions: self.placements(),
            last_move: None,
            skipped: None,
            score: Game::score(self),
            details: self.details(),
        }
    }
}
