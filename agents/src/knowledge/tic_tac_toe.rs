use arena_games::Game;
use arena_games::tic_tac_toe::{LINES, TicTacToe};

use super::Knowledge;

pub(super) const KNOWLEDGE: Knowledge<TicTacToe> =
    Knowledge { evaluations: &[("lines", lines)], ..Knowledge::GENERAL };

/// How many lines that are not `blocked` hold exactly `count` of these marks.
pub(super) fn open_lines(marks: u16, blocked: u16, count: u32) -> i32 {
    LINES.iter().filter(|&line| line & blocked == 0 && (line & marks).count_ones() == count).count() as i32
}

/// How near these marks are to making a line.
pub(super) fn promise(marks: u16, blocked: u16) -> i32 {
    open_lines(marks, blocked, 1) + 3 * open_lines(marks, blocked, 2)
}

fn lines(position: &TicTacToe) -> i32 {
    let (own, opposing) = (position.marks(position.turn()), position.marks(!position.turn()));
    if open_lines(own, opposing, 2) > 0 {
        2000
    } else {
        50 * (promise(own, opposing) - promise(opposing, own))
    }
}
